"""What the review screen shows, read at one moment."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from gitproj import text
from gitproj.cli import output
from gitproj.memory.checkout import Checkout
from gitproj.memory.requests import with_requests
from gitproj.sharing import outgoing, overview, publish
from gitproj.sharing.overview import SessionSummary
from gitproj.store.entry import Entry


class State(StrEnum):
    """How far this text of an entry has travelled."""

    PRIVATE = "private"
    # git has an earlier text.
    EDITED = "edited"
    STAGED = "staged"
    UNPUSHED = "unpushed"
    PUSHED = "pushed"


class Item(NamedTuple):
    entry: Entry
    state: State
    # Whether publishing would commit it.
    due: bool = False
    # The memory no longer has this text, and yet a push would send it.
    stale: bool = False


class Contents(NamedTuple):
    # Newest first.
    items: list[Item]
    sessions: dict[str, SessionSummary]

    def matching(self, query: str) -> list[Item]:
        """The items that have every word somewhere, in their session's name included."""
        words = text.key(query).split()
        return [item for item in self.items if not words or self._has_all(item, words)]

    def _has_all(self, item: Item, words: list[str]) -> bool:
        entry = item.entry
        parts = [entry.id, output.kind_of(entry), output.said(entry, whole=True), entry.description, entry.reply]
        parts += [entry.branch, *entry.paths]
        if session := self.sessions.get(entry.session):
            parts += [session.session, session.who, session.request]
        everything = text.key(" ".join(parts))
        # A state's name is a whole word, or `pushed` would find what is `unpushed`.
        return all(word == item.state or word in everything for word in words)


def tally(items: Iterable[Item]) -> str:
    counts = Counter(item.state for item in items)
    return ", ".join(f"{counts[state]:,} {state}" for state in State if counts[state])


def _version(entry: Entry) -> tuple[object, ...]:
    return entry.id, entry.text, entry.why, entry.description, entry.paths


def read(checkout: Checkout) -> Contents:
    memory = checkout.load()
    entries = with_requests(checkout, outgoing.readable(memory, memory.everything()))
    due = {entry.id for entry in publish.unpublished(checkout, memory).due}
    tracked: set[str] = set()
    edited: set[str] = set()
    sent: dict[tuple[object, ...], Item] = {}
    if checkout.repo:
        tracked = checkout.index.tracked()
        edited = checkout.index.modified()
        going = outgoing.outgoing(checkout, memory)
        for state, versions in ((State.STAGED, going.staged), (State.UNPUSHED, going.unpushed)):
            sent |= {_version(entry): Item(entry, state, stale=True) for entry in versions}

    items = []
    for entry in entries:
        if on_its_way := sent.pop(_version(entry), None):
            state = on_its_way.state
        elif entry.file in edited:
            state = State.EDITED
        elif entry.file in tracked:
            state = State.PUSHED
        else:
            state = State.PRIVATE
        is_due = entry.id in due or state == State.STAGED or entry.file in edited
        items.append(Item(entry._replace(held=entry.id in memory.held), state, is_due))
    items += sent.values()
    sessions = {summary.session: summary for summary in overview.summaries(checkout, entries)}
    return Contents(items[::-1], sessions)
