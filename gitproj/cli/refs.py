"""The entries that several REFs name. Words that someone forgot to quote look just like several REFs."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import typer

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.memory import steps
from gitproj.memory.checkout import Checkout
from gitproj.memory.view import View
from gitproj.store.entry import Entry, Kind

REF_HELP = "An id, the start of one, or a piece of the text."
LeftOver = Annotated[bool, typer.Option("--left-over", help="Every open step whose branch was merged or deleted.")]


def _is_loose(ref: str, entry: Entry) -> bool:
    """Whether it is one word out of the entry's text."""
    return len(ref.split()) == 1 and not entry.id.startswith(ref) and text.key(ref) != text.key(entry.text)


def _one_by_one(refs: list[str], view: View, kinds: tuple[Kind, ...], find: Callable[[str], Entry]) -> dict[str, Entry]:
    """Words that some entry has all of mean that entry, even where each would also match another."""
    if len(refs) > 1 and all(len(ref.split()) == 1 for ref in refs):
        phrase = " ".join(refs)
        with suppress(GitprojError):
            found = {ref: find(ref) for ref in refs}
            if not any(_is_loose(ref, entry) for ref, entry in found.items()):
                return found
        texts = {entry.id: text.key(entry.text) for entry in view.entries(*kinds) if entry.kind != Kind.WORKLOG}
        if any(text.key(phrase) in said for said in texts.values()):
            return {phrase: find(phrase)}
        if having := [name for name, said in texts.items() if all(text.key(ref) in said for ref in refs)]:
            raise GitprojError(
                f"{phrase!r} may mean one entry, such as {having[0]}, or {len(refs)} of them", "name each by its id"
            )
    return {ref: find(ref) for ref in refs}


def _once_each(entries: list[Entry]) -> list[Entry]:
    return list({entry.id: entry for entry in entries}.values())


def chosen(checkout: Checkout, refs: list[str] | None, left_over: bool, *kinds: Kind) -> list[Entry]:
    """Every REF is looked up before anything changes."""
    if not (refs or left_over):
        raise typer.BadParameter("give a REF, or --left-over")
    view = checkout.view()
    found = list(_one_by_one(refs or [], view, kinds, lambda ref: view.find(ref, *kinds)).values())
    if left_over:
        found += steps.sort_out(checkout, view.steps()).left_over
    if not found:
        raise GitprojError("no step is left over")
    return _once_each(found)


def to_remove(checkout: Checkout, refs: list[str]) -> list[Entry]:
    """Nothing brings these back, so of several none may be named by a single word."""
    from gitproj.recall.search import lookup

    found = _one_by_one(refs, checkout.view(), (), lambda ref: lookup(checkout, ref))
    entries = _once_each(list(found.values()))
    if len(entries) > 1 and any(_is_loose(ref, entry) for ref, entry in found.items()):
        listed = "".join(f"\n  {entry.id}  {text.cut(text.one_line(entry.text), 70)}" for entry in entries)
        raise GitprojError(
            f"those words name {len(entries)} different entries, so nothing was removed:{listed}",
            "to remove them all, give their ids",
        )
    return entries
