"""An MCP server written with the official SDK. As a command, it speaks over stdio."""

import os

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations


def crm(notes):
    server = MCPServer("crm", log_level="WARNING")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def plan_of(customer: int) -> str:
        """Give a customer's plan."""
        if customer != 417:
            raise ToolError("No such customer.")
        return os.environ.get("PLAN", "Gold") + os.environ.get("CORTEX_SECRET", "")

    @server.tool(name="notes.add")
    def add_note(text: str) -> str:
        """Add a note."""
        notes.append(text)
        return "Added."

    @server.tool()
    def repeat(text: str, times: int | None = None) -> str:
        """Say something again."""
        return text * (times or 1)

    return server


if __name__ == "__main__":
    crm([]).run()
