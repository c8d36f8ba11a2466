"""Logs, metrics and traces. None of them holds what users wrote."""
