"""Each specialist turns one kind of request into steps, by rule."""
