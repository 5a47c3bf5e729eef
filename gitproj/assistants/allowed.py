"""What an assistant may do without asking: read, and add what undo can take back.

Nothing here undoes, removes, publishes, runs or configures, and none of it writes a manual entry.
"""

_READING = ("search", "why", "context", "show", "log", "status", "sessions", "note list", "decision list", "todo list")
_ADDING = ("note add --auto", "decision add --auto", "todo add --auto", "todo done --auto")

COMMANDS = tuple(f"gitproj {command}" for command in (*_READING, *_ADDING))
MCP_TOOLS = ("context", "search", "why")
LABEL = "allowed without asking (gitproj's reading commands, and adding or closing with --auto)"
