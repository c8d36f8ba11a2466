"""Stored conversations, and the turns that the engine runs for them."""
