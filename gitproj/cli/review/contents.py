"""What the review screen shows, read at one moment."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from gitproj import text
from gitproj.cli import output
from gitproj.cli.outgoing import old_logs_notice
from gitproj.memory.checkout import Checkout
from gitproj.memory.requests import with_requests
from gitproj.memory.rules import oldest_first
from gitproj.sharing import outgoing, overview
from gitproj.sharing.outgoing import Outgoing
from gitproj.sharing.overview import SessionSummary
from gitproj.store.entry import Entry
from gitproj.store.folder import NAME

# Beside undone, removed and edited: an earlier version that no command took back.
_CHANGED = "changed"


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
    # Set if the memory no longer has this text, and yet a push would send it: how it left the memory.
    stale: str = ""

    @property
    def is_taken_back(self) -> bool:
        """Whether rewriting the unpushed commits would take it out."""
        return self.stale not in ("", _CHANGED)


class Contents(NamedTuple):
    # Newest first.
    items: list[Item]
    sessions: dict[str, SessionSummary]
    # What else a push would send.
    notices: list[str]
    # Of published entries, and not committed yet. Publishing always takes them.
    removals: int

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


def read(checkout: Checkout) -> Contents:
    memory = checkout.load()
    going = outgoing.outgoing(checkout, memory)
    if checkout.for_assistant:  # some give their shell a terminal
        memory = memory.without_held()
    tracked: set[str] = set()
    edited: set[str] = set()
    removals = 0
    if checkout.repo:
        tracked = checkout.git_index.tracked()
        edited = checkout.git_index.modified()
        removals = _removals(checkout, edited)
    due = {entry.id for entry in going.private + going.staged}
    staged = {entry.id for entry in going.staged}
    unpushed = {entry.id for entry in going.unpushed}

    def state(entry: Entry) -> State:
        if entry.id in staged:
            return State.STAGED
        if entry.id in unpushed:
            return State.UNPUSHED
        if entry.file in edited:
            return State.EDITED
        return State.PUSHED if entry.file in tracked else State.PRIVATE

    # A push also sends the log lines that have grown too old for `log/`.
    by_id = {
        entry.id: entry for entry in going.unpushed + going.staged + outgoing.readable(memory, memory.everything())
    }
    entries = with_requests(checkout, oldest_first(by_id.values()))
    entries = [entry._replace(held=True) if entry.id in memory.held else entry for entry in entries]
    items = [Item(entry, state(entry), entry.id in due) for entry in entries]
    items += [Item(one.entry, State(one.state), stale=one.fate or _CHANGED) for one in going.leftovers]
    sessions = {summary.session: summary for summary in overview.summaries(checkout, entries)}
    return Contents(items[::-1], sessions, _notices(going, removals), removals)


def _removals(checkout: Checkout, edited: set[str]) -> int:
    """Log files also go when they are folded, so a removed line is counted by the record that hides it."""
    staged = checkout.git_index.differing_from(checkout.head().commit)
    gone = {name for name in staged | edited if not name.startswith("log/") and not checkout.store.exists(name)}
    return len(gone) + sum(name.startswith("undone/") for name in staged - gone)


def _notices(going: Outgoing, removals: int) -> list[str]:
    notices = [f"A push also publishes {NAME}/{name}, which is not an entry." for name in going.other_files]
    if going.old_logs:
        notices.append(old_logs_notice(going.old_logs))
    for name, entries in going.other_remotes:
        more = text.count(len(entries), "more entry")
        notices.append(f"A push to {name} would publish {more}; `gitproj outgoing --remote {name}` lists them.")
    if removals:
        notices.append(f"{text.count(removals, 'removal')} of published entries will go with the next p.")
    return notices
