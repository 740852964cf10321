"""What all commands and MCP tools share: opening a workspace, options, and printing."""
