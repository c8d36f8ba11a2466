"""A canvas's public chat: its settings, its visitors' routes, and its page."""
