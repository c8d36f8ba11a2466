"""Conversations, for canvases and the assistant: earlier turns, and a summary of the oldest."""
