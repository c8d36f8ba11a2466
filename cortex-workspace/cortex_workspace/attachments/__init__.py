"""Files that agents are given. Each is read once, when it is uploaded."""
