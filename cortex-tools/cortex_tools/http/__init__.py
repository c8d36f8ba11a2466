"""Calling a team's own API."""
