"""What assistants and other programs call: hooks, `turn`, `run` and MCP, and their installers."""
