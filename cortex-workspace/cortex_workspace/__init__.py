"""People and what they own: accounts, canvases and pools."""
