"""Reading, adding, moving and cancelling events."""
