"""One module for each assistant: its payloads, its replies, its environment, and what is installed for it."""
