"""Postgres: connecting, migrating and listening."""
