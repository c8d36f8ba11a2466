"""Runs graphs of agents durably, and records what happens as events."""
