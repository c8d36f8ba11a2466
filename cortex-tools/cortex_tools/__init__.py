"""The tools of canvases and the assistant, each beside the client that it works through."""
