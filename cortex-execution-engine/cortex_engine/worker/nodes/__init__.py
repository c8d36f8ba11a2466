"""What each kind of node does. A node settles itself, or returns False to wait."""
