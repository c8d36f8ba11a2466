"""Cortex as an MCP server."""
