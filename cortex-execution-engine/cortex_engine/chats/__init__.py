"""A canvas's public chat, and its visitors."""
