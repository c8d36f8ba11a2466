"""People and what they own: accounts and canvases."""
