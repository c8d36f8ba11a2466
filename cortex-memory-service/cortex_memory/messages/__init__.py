"""Messages: what was said, stored word for word."""
