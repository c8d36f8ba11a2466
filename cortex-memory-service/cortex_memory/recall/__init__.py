"""Finding memories by meaning and by keyword."""
