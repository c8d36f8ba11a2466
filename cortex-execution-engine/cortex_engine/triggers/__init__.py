"""Runs that nobody starts by hand: from a webhook, or on a schedule."""
