"""Keeping the index true: reading the files, judging where they came from, and working out each entry's state."""

import json
import math
import time
from contextlib import suppress
from itertools import batched

from gitproj import clock
from gitproj.errors import GitprojError, StateError
from gitproj.memory import trust
from gitproj.memory.index import rows, turn_words
from gitproj.memory.index.rows import Reading
from gitproj.memory.index.scanning import Scanner
from gitproj.memory.location import Location
from gitproj.memory.rules import Memory, Scan
from gitproj.state import fulltext
from gitproj.state.database import AMONG
from gitproj.state.homes import state_path
from gitproj.state.index import Origin, State
from gitproj.store import stamps
from gitproj.store.entry import Entry
from gitproj.store.render import File

# Entries whose state is worked out at a time, which bounds the memory that a large import takes.
_BATCH = 2_000


class Indexer:
    def __init__(self, location: Location) -> None:
        self.location = location
        self.index = location.memory_index
        self.own = Scanner(self.index, location, "")

    def refresh(self, *, thorough: bool, seconds: float = math.inf) -> bool:
        """Returns False if the time ran out with files unread. A detached process then reads the rest.

        A `thorough` refresh checks every file. Otherwise only folders that have changed, and recent files, are.
        """
        self.index.refill = lambda: self.refresh(thorough=thorough, seconds=seconds)
        if seconds < math.inf and self.index.is_handed_over():
            return False
        deadline = time.monotonic() + seconds
        try:
            return self._refresh(thorough, deadline)
        except StateError as error:
            self.index.work_in_memory(error)
            return self._refresh(thorough, deadline)

    def _refresh(self, thorough: bool, deadline: float) -> bool:
        self.own = Scanner(self.index, self.location, "")
        complete = self.own.scan(thorough=thorough, deadline=deadline)
        places = [""]
        for root in self.location.other_roots():
            places.append(root)
            with suppress(OSError, GitprojError):  # one worktree's trouble is not another's
                complete &= self.scanner(root).scan(thorough=thorough, deadline=deadline)
        complete &= turn_words.catch_up(self.location, deadline)
        self._forget_places_but(places)
        self._judge(again=thorough)
        self.resolve()
        if complete:
            self.index.set_fact("built", 1)
            self.index.set_fact("handed over", 0)
        elif not self.index.is_in_memory:
            self._hand_over()
        return complete

    def _hand_over(self) -> None:
        from gitproj.installation import own_command
        from gitproj.process import start_detached

        with suppress(OSError), self.index.change():
            self.index.set_fact("handed over", int(time.time()))
            start_detached([*own_command(), "index", self.location.root], state_path())

    def scanner(self, place: str) -> Scanner:
        if not place:
            return self.own
        source = Location(self.location.project, place)
        source.git.deadline = self.location.git.deadline
        return Scanner(self.index, source, place)

    def _forget_places_but(self, places: list[str]) -> None:
        index = self.index
        for place in set(json.loads(str(index.fact("places") or "[]"))) - set(places):
            with index.change():
                rows.drop_files(index, place, index.column("SELECT name FROM files WHERE place = ?", place))
                index.run("DELETE FROM facts WHERE instr(name, ?) = 1", f"stamp {place!a} ")
        index.set_fact("places", json.dumps(places))

    def _judge(self, *, again: bool) -> None:
        """Look into new files; and into those in doubt, `again` or if there are new grounds."""
        index = self.index
        unsettled = f"FROM files WHERE origin != 'settled' AND origin IN {AMONG}"
        origins = [Origin.NEW, Origin.DOUBTFUL]
        if not index.value(f"SELECT 1 {unsettled} LIMIT 1", json.dumps(origins)):
            return
        grounds = trust.grounds(self.location)
        if not again and grounds != stamps.UNSURE and grounds == index.fact("grounds"):
            origins.remove(Origin.DOUBTFUL)
        by_place: dict[str, dict[str, bool]] = {}
        for place, name, typed in index.rows(f"SELECT place, name, typed {unsettled}", json.dumps(origins)):
            by_place.setdefault(place, {})[name] = bool(typed)
        for place, files in by_place.items():
            if not self._judge_place(place, files):
                grounds = stamps.UNSURE
        index.set_fact("grounds", grounds)

    def _judge_place(self, place: str, typed: dict[str, bool]) -> bool:
        index = self.index
        names = json.dumps(list(typed))
        checksums = index.rows(f"SELECT name, checksum FROM files WHERE place = ? AND name IN {AMONG}", place, names)
        entries = rows.select(index, f"place = ? AND file IN {AMONG}", place, names)
        sql = f"SELECT id FROM entries WHERE id IN {AMONG} GROUP BY id HAVING count(*) > 1"
        doubled = set(index.column(sql, json.dumps([entry.id for entry in entries.values()])))
        candidates = {name: trust.Candidate(name, [], is_typed, doubled) for name, is_typed in typed.items()}
        for entry in entries.values():
            candidates[entry.file].entries.append(entry)
        verdict = trust.judge(self.scanner(place).source, list(candidates.values()))
        origins = dict.fromkeys(typed, Origin.SETTLED)
        origins |= dict.fromkeys(() if place else verdict.made_here, Origin.MADE_HERE)
        origins |= {entry.file: Origin.DOUBTFUL for entry in verdict.held}
        flipped = {key: entry for key, entry in entries.items() if entry.held != (entry in verdict.held)}
        with index.change():
            sql = "UPDATE entries SET held = ? WHERE key = ? AND id = ?"
            index.run_each(sql, [(not entry.held, key, entry.id) for key, entry in flipped.items()])
            rows.mark_unresolved(index, list(flipped))
            # By checksum, since another process may have read a newer version of the file meanwhile.
            sql = "UPDATE files SET origin = ? WHERE place = ? AND name = ? AND checksum = ?"
            index.run_each(sql, [(origins[name], place, name, checksum) for name, checksum in checksums])
        return verdict.sure

    def resolve(self) -> None:
        """Work out the state of the entries that changes may have touched."""
        index = self.index
        undone = self.location.undone_ids()
        known = set(index.column("SELECT id FROM undone"))
        if undone == known and not index.value("SELECT 1 FROM unresolved LIMIT 1"):
            return
        with index.change():
            index.run_each("DELETE FROM undone WHERE id = ?", [(entry_id,) for entry_id in known - undone])
            index.run_each("REPLACE INTO undone VALUES (?)", [(entry_id,) for entry_id in undone - known])
            changed = {*index.column("SELECT id FROM unresolved"), *(undone ^ known)}
            # An undo record hides a closing, which closes a todo: an effect goes two links far.
            for affected in batched(sorted(changed | self._named_by(changed)), _BATCH, strict=False):
                self._resolve(set(affected), undone)
            index.run("DELETE FROM unresolved")

    def _resolve(self, affected: set[str], undone: set[str]) -> None:
        naming = self._naming(affected)
        entries = rows.select(self.index, f"id IN {AMONG}", json.dumps([*affected, *naming, *self._naming(naming)]))
        self._save_states({key: entry for key, entry in entries.items() if entry.id in affected}, entries, undone)

    def _named_by(self, ids: set[str]) -> set[str]:
        sql = f"SELECT target FROM entries JOIN links USING (key) WHERE id IN {AMONG}"
        return set(self.index.column(sql, json.dumps(list(ids))))

    def _naming(self, ids: set[str]) -> set[str]:
        sql = f"SELECT id FROM links JOIN entries USING (key) WHERE target IN {AMONG}"
        return set(self.index.column(sql, json.dumps(list(ids))))

    def _save_states(self, affected: dict[int, Entry], bearing: dict[int, Entry], undone: set[str]) -> None:
        memory = Memory(Scan(list(bearing.values())), undone)
        safe = memory.without_held()
        # Nothing is news while the index is first filled.
        now = clock.now() if self.index.fact("built") else ""
        self.index.run_each(
            f"""UPDATE entries SET state = ?1, safe_state = ?2, replaced_by = ?3,
                arrived = CASE WHEN safe_state IS NOT ?2 AND ?2 != {State.HIDDEN} THEN ?4 ELSE arrived END
                WHERE key = ?5""",
            [
                (_state(memory, entry), _state(safe, entry), memory.replacements.get(entry.id, ""), now, key)
                for key, entry in affected.items()
            ],
        )
        recalled = {key for key, entry in affected.items() if _is_recalled(safe, entry)}
        fulltext.set_recalled(self.index, recalled, True)
        fulltext.set_recalled(self.index, affected.keys() - recalled, False)

    def note_written(self, written: list[File], removed: list[str], current: list[str], *, settled: bool) -> None:
        """Tell the index of gitproj's own change, to folders of which those in `current` were up to date before."""
        index = self.index
        # If this fails, the next refresh finds the folders changed.
        with suppress(StateError), index.change():
            rows.drop_files(index, "", removed)
            rows.put_files(index, "", [Reading(file) for file in written], Origin.SETTLED if settled else Origin.NEW)
            self.own.note_current(current)
            if settled:
                self.resolve()

    def recheck(self, entries: list[Entry]) -> bool:
        """Read again the files of these entries that were edited in place. Returns whether there were any."""
        if self.index.is_handed_over():
            return False
        found = False
        for place in {entry.worktree for entry in entries}:
            names = json.dumps([entry.file for entry in entries if entry.worktree == place])
            sql = f"SELECT name, stamp FROM files WHERE place = ? AND name IN {AMONG} AND stamp != {stamps.UNSURE}"
            found |= bool(self.scanner(place).changed_among(self.index.rows(sql, place, names)))
        if found:
            self.refresh(thorough=True)
        return found


def _is_recalled(safe: Memory, entry: Entry) -> bool:
    """Whether a prompt that fits it is given something: the entry, or the decision that replaces it."""
    state = _state(safe, entry)
    if state == State.CLOSED:
        return entry.id in safe.replacements
    return state == State.STANDING and not entry.is_step


def _state(memory: Memory, entry: Entry) -> State:
    if memory.by_kind[entry.kind].get(entry.id) is not entry:
        return State.HIDDEN
    return State.CLOSED if memory.is_closed(entry) else State.STANDING
