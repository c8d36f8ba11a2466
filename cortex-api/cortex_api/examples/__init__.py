"""Ready-made canvases. Each is a JSON file here, with its sample files under `files/`."""
