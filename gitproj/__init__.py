"""Project memory for AI assistants, kept as YAML in the repository."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitproj.api import (
        Detection,
        Entry,
        GitprojError,
        Project,
        Source,
        TurnResult,
        Undone,
        Why,
        detect_project,
        maintain_turn,
        undo,
    )

__all__ = [
    "Detection",
    "Entry",
    "GitprojError",
    "Project",
    "Source",
    "TurnResult",
    "Undone",
    "Why",
    "detect_project",
    "maintain_turn",
    "undo",
]


def __getattr__(name: str) -> object:
    """Every hook imports this package, and none needs the API, so it loads on first use."""
    if name not in __all__:
        raise AttributeError(f"module 'gitproj' has no attribute {name!r}")
    from gitproj import api

    return getattr(api, name)
