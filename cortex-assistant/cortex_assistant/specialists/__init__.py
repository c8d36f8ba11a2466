"""Each specialist turns what was read of one request into steps."""
