"""Other people's MCP servers, whose tools join the registry."""
