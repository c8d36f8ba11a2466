"""Mem0's hosted API, with a pool as the project."""
