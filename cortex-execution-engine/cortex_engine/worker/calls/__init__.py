"""A node's calls to models and tools."""
