"""Cortex's speed and memory beside its peers'. docs/performance.md gives the method."""
