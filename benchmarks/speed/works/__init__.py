"""A file for each kind of work. Its `measure` returns the figures."""
