"""Programs that run in the peers' own environments: JSON in the argument, JSON on the last line."""
