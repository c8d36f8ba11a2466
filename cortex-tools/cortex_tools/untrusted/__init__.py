"""Text that other people wrote, made fit for a model to read."""
