"""Executions as they are stored: starting, cancelling, writing and reading their events."""
