"""HTTP routes and sockets. Each parses its input, checks access and calls one service."""
