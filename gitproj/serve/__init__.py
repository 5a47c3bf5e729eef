"""What programs call: hooks, `turn`, git's hooks, `run` and MCP."""
