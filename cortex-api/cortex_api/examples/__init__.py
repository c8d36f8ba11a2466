"""Ready-made canvases. Each is one JSON file in this folder."""
