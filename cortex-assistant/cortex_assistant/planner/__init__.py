"""From a message to a plan that is running."""
