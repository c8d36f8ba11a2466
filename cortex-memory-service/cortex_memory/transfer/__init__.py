"""Moving memories into and out of a pool."""
