"""The one event into which each assistant's hook payloads are translated."""

from enum import StrEnum

from gitproj.light_typing import Any, NamedTuple


class Moment(StrEnum):
    START = "start"
    PROMPT = "prompt"
    TOOL = "tool"
    END = "end"
    CLOSE = "close"
    # The assistant has lost its context, and can be given the brief now.
    COMPACTED = "compacted"
    # It has lost its context, and can be given the brief only with the next prompt.
    FORGOT = "forgot"
    # A call to gitproj's own MCP server is about to be made.
    MCP_CALL = "mcp-call"


class TaskChange(NamedTuple):
    """A change to one checklist item. An empty text or status stays as it was."""

    id: str
    text: str
    status: str
    is_new: bool = False


class Event(NamedTuple):
    kind: Moment
    turn: str = ""
    prompt: str = ""
    reply: str = ""
    outcome: str = "done"
    # What was said in the turn, from an assistant that keeps no transcript file.
    journal: str = ""
    # The whole checklist, as (content, status).
    checklist: tuple[tuple[str, str], ...] | None = None
    task: TaskChange | None = None
    # Paths that an edit tool changed.
    edited: tuple[str, ...] = ()
    # Paths that a tool read. From a shell line, any word that may be a path.
    read: tuple[str, ...] = ()
    # The tool could have changed files without saying which, as a shell call can.
    ran: bool = False
    # The id of the subagent that ran the tool. It has a context of its own, and may have a folder of its own.
    subagent: str = ""
    # Work goes on in the background after this end.
    background: bool = False
    # At a start: the assistant still has its earlier context. At an end: the turn had ended before, and went on.
    resumed: bool = False
    # The folder that the assistant was started in, where its working folder can wander from that.
    home: str = ""
    # If its shell is in a sandbox that may keep `.ankita/` read-only: the variable that names the session there.
    sandbox: str = ""
    # The assistant's name in the registry, which the hook fills in.
    host: str = ""
    session: str = ""
    cwd: str = ""
    transcript: str = ""


class Reply(NamedTuple):
    # For the model.
    context: str = ""
    # For the person.
    message: str = ""


class Said(NamedTuple):
    """A message in a transcript. A later one with the same id replaces it."""

    id: str
    speaker: str
    text: str


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    """Empty where a payload has nothing there, or something that is neither text nor a whole number."""
    found = dig(value, *keys)
    return str(found) if type(found) in (str, int) else ""


def list_at(value: Any, *keys: str) -> list[Any]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def checklist_at(tool_input: Any, key: str, text_key: str) -> tuple[tuple[str, str], ...] | None:
    items = dig(tool_input, key)
    if not isinstance(items, list):
        return None
    return tuple((text_at(item, text_key), text_at(item, "status")) for item in items)


def message_text(content: Any) -> str:
    """The text of a message that is a string or a list of blocks, without tool calls and their results."""
    blocks = content if isinstance(content, list) else [{"text": content}]
    return "\n".join(text for block in blocks if not dig(block, "thought") and (text := text_at(block, "text")))
