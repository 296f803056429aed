"""The MCP surface: one set of tools, over stdio and over HTTP."""
