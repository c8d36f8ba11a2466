"""One run for each file or row."""
