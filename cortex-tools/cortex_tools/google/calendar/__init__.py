"""Reading and adding events."""
