"""What the shell offers at Tab. Give one of these to a parameter as its `autocompletion`."""

import os
from collections.abc import Callable, Iterable

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.memory.checkout import Checkout
from gitproj.state.registry import Registry
from gitproj.store.entry import Entry, Kind

_HELP_WIDTH = 60
_MOST = 200

# The word, and what zsh, fish and PowerShell show beside it.
type Offer = tuple[str, str]


def entries(ctx: typer.Context, incomplete: str) -> list[Offer]:
    return _offer(incomplete, lambda: _ids(_checkout(ctx).view().entries()))


def open_todos(ctx: typer.Context, incomplete: str) -> list[Offer]:
    return _offer(incomplete, lambda: _ids(_checkout(ctx).view().standing(Kind.TODO)))


def closed_todos(ctx: typer.Context, incomplete: str) -> list[Offer]:
    return _offer(incomplete, lambda: _ids([entry for entry in _checkout(ctx).view().entries(Kind.TODO) if entry.done]))


def decisions(ctx: typer.Context, incomplete: str) -> list[Offer]:
    return _offer(incomplete, lambda: _ids(_checkout(ctx).view().standing(Kind.DECISION)))


def sessions(ctx: typer.Context, incomplete: str) -> list[Offer]:
    return _offer(incomplete, lambda: _sessions(_checkout(ctx)))


def entries_and_sessions(ctx: typer.Context, incomplete: str) -> list[Offer]:
    def find() -> Iterable[Offer]:
        checkout = _checkout(ctx)
        return [*_ids(checkout.view().entries()), *_sessions(checkout)]

    return _offer(incomplete, find)


def projects(incomplete: str) -> list[Offer]:
    return _offer(incomplete, lambda: [(project.name, project.root) for project in Registry().projects])


def _checkout(ctx: typer.Context) -> Checkout:
    common.chosen.project = ctx.params.get("project") or ctx.find_root().params.get("project")
    return common.checkout()


def _ids(oldest_first: list[Entry]) -> Iterable[Offer]:
    return ((entry.id, output.said(entry, box=False)) for entry in reversed(oldest_first))


def _sessions(checkout: Checkout) -> Iterable[Offer]:
    from gitproj.sharing import overview

    return ((one.session, one.request) for one in reversed(overview.sessions(checkout, checkout.load())))


def _offer(incomplete: str, find: Callable[[], Iterable[Offer]]) -> list[Offer]:
    try:
        matches = [(word, about) for word, about in find() if word.startswith(incomplete) and _is_inert(word)]
    except Exception:  # whatever went wrong, its traceback would land in the line that the user is typing
        matches = []
    return [(word, _as_help(about)) for word, about in matches[:_MOST]] or _nothing(incomplete)


def _is_inert(word: str) -> bool:
    """A teammate chooses ids, and bash puts an offer on the command line as it is."""
    return all(letter.isalnum() or letter in "-_.+@/" for letter in word)


def _as_help(about: str) -> str:
    """typer reads this as markup, and zsh's script passes it to `eval`."""
    plain = "".join(letter if letter.isalnum() or letter in "-_.,/·—…" else " " for letter in about)
    return text.cut(" ".join(plain.split()), _HELP_WIDTH)


def _nothing(incomplete: str) -> list[Offer]:
    """Offered nothing, a shell falls back on file names. So offer what is typed, or in bash a blank."""
    if incomplete:
        return [(incomplete, "")]
    return [(" ", "")] if os.environ.get("_GITPROJ_COMPLETE") == "complete_bash" else []
