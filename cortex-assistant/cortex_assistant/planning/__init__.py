"""From a message to a plan, and from a plan to a graph."""
