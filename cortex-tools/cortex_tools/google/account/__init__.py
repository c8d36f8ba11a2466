"""A person's connection to Google."""
