"""Memories in Postgres. Functions here block, and take the connection they work on."""
