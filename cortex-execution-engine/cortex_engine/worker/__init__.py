"""Doing the work of an execution."""
