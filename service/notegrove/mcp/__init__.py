"""The Model Context Protocol: one set of tools, over stdio and over HTTP."""
