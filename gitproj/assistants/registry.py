"""The assistants that gitproj knows. To add one, write a module that fits `Assistant`, and list it here."""

from gitproj.errors import GitprojError
from gitproj.light_typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from gitproj.assistants.protocol import Assistant

# Named, not imported, so that a hook loads only its own assistant.
MODULES = {
    "claude": "gitproj.assistants.claude",
    "codex": "gitproj.assistants.codex",
    "gemini": "gitproj.assistants.gemini",
    "opencode": "gitproj.assistants.opencode",
    "copilot": "gitproj.assistants.copilot",
    "pi": "gitproj.assistants.pi",
}


class Shell(NamedTuple):
    """An assistant in whose shell this process runs. `session` is empty if it gives its shell no id."""

    host: str
    session: str


def names() -> tuple[str, ...]:
    return tuple(MODULES)


def get(name: str) -> Assistant:
    if name not in MODULES:
        raise GitprojError(f"no assistant is called {name!r}", f"name one of {', '.join(MODULES)}")
    assistant: Assistant = __import__(MODULES[name], fromlist=["event"])
    return assistant


def title(name: str) -> str:
    return get(name).TITLE


def shells() -> list[Shell]:
    """There are several when one assistant runs inside another."""
    return [Shell(name, session) for name in MODULES if (session := get(name).shell_session()) is not None]
