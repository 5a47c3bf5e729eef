"""A view: the memory as a person or an assistant is shown it, answered from the index."""

import json
from collections.abc import Iterable

from gitproj.errors import GitprojError
from gitproj.memory import threads
from gitproj.memory.checklist import matching_key
from gitproj.memory.index import rows
from gitproj.memory.index.indexer import Indexer
from gitproj.memory.index.rows import Need
from gitproj.memory.location import Location
from gitproj.memory.rules import LOG_LINES, SHOWN_KINDS, find, oldest_first
from gitproj.state.database import AMONG
from gitproj.state.index import State
from gitproj.state.turns import PastTurn
from gitproj.store.entry import Entry, Kind, unpack

_TURNS_BEHIND = 8


def is_closed(entry: Entry) -> bool:
    """Of an entry as a view gives it: whether it is done, or no longer stands."""
    return bool(entry.done or entry.replaced_by or entry.withdrawn)


class View:
    """It has the private entries of the project's other worktrees too.

    A `safe` view, which is all that an assistant ever reads, has neither held-back entries nor their effects.
    """

    def __init__(self, location: Location, indexer: Indexer, *, safe: bool, complete: bool = True) -> None:
        self.location = location
        self.index = location.memory_index
        self.safe = safe
        # False while a large store is still being read.
        self.complete = complete
        self._indexer = indexer
        self._state = "safe_state" if safe else "state"
        self._shown = f"{self._state} IN ({State.STANDING}, {State.CLOSED})"
        self._standing = f"{self._state} = {State.STANDING}"

    def _select(self, condition: str, *values: object) -> dict[int, Entry]:
        found = self.index.rows(
            f"SELECT key, {self._state}, held, replaced_by, data FROM entries WHERE {condition}", *values
        )
        packed = json.loads(f"[{','.join([data for *_, data in found])}]")
        entries = {}
        for (key, state, held, replaced_by, _), fields in zip(found, packed, strict=True):
            if state == State.CLOSED and fields["kind"] == Kind.TODO:
                fields["done"] = True
            if held or replaced_by:
                fields.update(held=bool(held), replaced_by=replaced_by)
            entries[key] = unpack(fields)
        return entries

    def _list(self, condition: str, *values: object) -> list[Entry]:
        return list(self._select(condition, *values).values())

    def entries(self, *kinds: Kind) -> list[Entry]:
        """Oldest first, with those that are done or replaced."""
        listed = json.dumps(kinds or SHOWN_KINDS)
        return oldest_first(self._list(f"kind IN {AMONG} AND {self._shown} ORDER BY key", listed))

    def standing(self, kind: Kind) -> list[Entry]:
        """Oldest first: the notes, the open todos, or the decisions that hold."""
        return oldest_first(self._list(f"kind = ? AND {self._standing} ORDER BY key", kind))

    def log(self) -> list[Entry]:
        return self.entries(Kind.WORKLOG)[-LOG_LINES:]

    def most_needed(self, kind: Kind, first: Need, last: Need, limit: int) -> list[Entry]:
        """Standing entries by need; then in their source's order if imported, and otherwise newest first."""
        order = "ORDER BY need, position, at DESC LIMIT ?"
        return self._list(f"kind = ? AND {self._standing} AND need BETWEEN ? AND ? {order}", kind, first, last, limit)

    def steps(self) -> list[Entry]:
        """The open ones, of every branch, oldest first."""
        return self.most_needed(Kind.TODO, Need.STEP, Need.STEP, -1)[::-1]

    def latest_lines(self, branches: Iterable[str], limit: int) -> list[Entry]:
        """The log lines that were recorded under these names, newest first."""
        condition = f"kind = ? AND {self._standing} AND branch IN {AMONG} ORDER BY at DESC LIMIT ?"
        return self._list(condition, Kind.WORKLOG, json.dumps(list(branches)), limit)

    def count(self, kind: Kind, first: Need = Need.PINNED, last: Need = Need.PRIORITY_4) -> int:
        """Of the standing entries."""
        sql = f"SELECT count(*) FROM entries WHERE kind = ? AND {self._standing} AND need BETWEEN ? AND ?"
        return int(self.index.value(sql, kind, first, last))

    def held_count(self) -> int:
        sql = f"SELECT count(*) FROM entries INDEXED BY entries_held WHERE held AND state AND kind IN {AMONG}"
        return int(self.index.value(sql, json.dumps(SHOWN_KINDS)))

    def sessions(self) -> list[str]:
        return self.index.column(f"SELECT DISTINCT session FROM entries WHERE session != '' AND {self._shown}")

    def by_keys(self, keys: Iterable[int]) -> dict[int, Entry]:
        return self._select(f"key IN {AMONG} AND {self._shown}", json.dumps(list(keys)))

    def by_ids(self, ids: Iterable[str]) -> dict[str, Entry]:
        found = self._list(f"id IN {AMONG} AND {self._shown}", json.dumps(list(ids)))
        return {entry.id: entry for entry in found if entry.kind in SHOWN_KINDS}

    def undone_among(self, ids: Iterable[str]) -> set[str]:
        """Which of these were undone or removed, here or for everyone, whether or not a file still holds them."""
        listed = json.dumps(list(ids))
        here = self.index.column(f"SELECT id FROM undone WHERE id IN {AMONG}", listed)
        sql = (
            f"SELECT target FROM links JOIN entries USING (key) WHERE target IN {AMONG} AND +kind = ? AND {self._shown}"
        )
        removed = self.location.ledger.column(f"SELECT id FROM removed WHERE id IN {AMONG}", listed)
        return {*here, *removed, *self.index.column(sql, listed, Kind.UNDONE)}

    def standing_turns(self, turns: list[PastTurn]) -> list[PastTurn]:
        """Without the turns that another user of this clone, or a teammate, has undone."""
        gone = self.undone_among(turn.line for turn in turns if turn.line)
        gone -= self.by_ids(gone).keys()
        return [turn for turn in turns if turn.line not in gone]

    def request_behind(self, turn: PastTurn) -> str:
        """What "go on" or "yes" referred to. Empty for a prompt that speaks for itself."""
        if not turn.prompt or not threads.is_short(turn.prompt):
            return ""
        return threads.answered_by(turn, self.standing_turns(self.location.turns.before(turn, _TURNS_BEHIND)))

    def with_text(self, kind: Kind, text: str) -> list[Entry]:
        """The standing entries that a checklist item of this text stands for, oldest first."""
        found = self._list(f"text_key = ? AND +kind = ? AND {self._standing}", rows.text_key(text), kind)
        return oldest_first(entry for entry in found if matching_key(entry.text) == matching_key(text))

    def written_by(self, session: str, turn: str) -> list[Entry]:
        """Also what was undone."""
        condition = "session = ? AND session != '' AND place = '' AND data ->> 'turn' = ?"
        return self._list(condition, session, turn)

    def arrived_since(self, at: str, limit: int) -> list[Entry]:
        """What was added, edited, closed or replaced after that time, newest first."""
        condition = (
            f"arrived != '' AND arrived > ? AND {self._shown} AND +kind IN {AMONG} ORDER BY arrived DESC LIMIT ?"
        )
        return self._list(condition, at, json.dumps(SHOWN_KINDS), limit)

    def closers_of(self, todo: Entry) -> list[Entry]:
        condition = f"key IN (SELECT key FROM links WHERE target = ?) AND +kind = ? AND {self._shown}"
        return self._list(condition, todo.id, Kind.CLOSING)

    def replacement_of(self, entry: Entry) -> Entry | None:
        """What stands in a closed entry's place, if anything does."""
        seen = set()
        while entry.replaced_by and entry.id not in seen:
            seen.add(entry.id)
            entry = self.by_ids([entry.replaced_by]).get(entry.replaced_by, entry)
        return None if is_closed(entry) else entry

    def find(self, ref: str, *kinds: Kind, closed: bool = False) -> Entry:
        """The entry that a REF names. Of several, the one that is standing, or with `closed` the one that is not."""
        if (exact := self.by_ids([ref]).get(ref)) and exact.kind in (kinds or SHOWN_KINDS):
            return exact
        entries = self.entries(*kinds)
        if kinds:
            likely = [entry for entry in entries if closed == is_closed(entry)]
        else:  # log lines repeat the words of other entries in their paths
            likely = [entry for entry in entries if entry.kind != Kind.WORKLOG]
        return find(ref, entries, kinds[0] if len(kinds) == 1 else "entry", likely=likely)

    def is_stale(self, entries: list[Entry]) -> bool:
        """Check the files of entries that are about to be shown. If one was edited, the view has changed: ask again."""
        try:
            return self._indexer.recheck(entries)
        except GitprojError:
            return False
