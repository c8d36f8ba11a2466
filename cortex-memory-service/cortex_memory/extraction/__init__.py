"""Turning an exchange into short facts that stand alone."""
