"""Which of the entries that were written here are lost.

An entry is safe while this version of it is in a checkout, or at the tip of a local branch. One that is not may still
have gone on purpose, which the ledger or a commit tells. Each test is dearer than the last, and sees only what is left.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from gitproj import clock
from gitproj.errors import BadFile, StateError
from gitproj.git import history, trees
from gitproj.git.trees import Blob, Commit, Tips
from gitproj.memory import blobs
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory
from gitproj.memory.taken_back import wording
from gitproj.state.copies import Copy, version_of
from gitproj.store.entry import FOLDERS, Entry, Kind, fingerprint
from gitproj.store.folder import Store


class Missing(NamedTuple):
    """An entry as it was written here. `in_file` is every entry of its copy."""

    entry: Entry
    copy: Copy
    in_file: tuple[Entry, ...]
    # When this version was written, and the versions that it replaced.
    written: str
    earlier: frozenset[str]

    @property
    def version(self) -> str:
        return version_of(self.entry)


# The versions and wordings that something holds, by id.
type _Holdings = dict[str, set[str]]


def _same_text(one: bytes | None, other: bytes) -> bool:
    return one is not None and (one == other or one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n"))


def _is_in(store: Store, copy: Copy) -> bool:
    try:
        return _same_text(store.read_bytes(copy.name), copy.data)
    except BadFile, OSError:
        return False


def _holds(holdings: _Holdings, entry: Entry) -> bool:
    versions = holdings.get(entry.id, set())
    return bool(versions) if entry.automatic else version_of(entry) in versions


def _words(entry: Entry) -> str:
    """How the ledger knows a wording that was edited out."""
    return fingerprint(wording(entry))


def _holdings(entries: Iterable[Entry]) -> _Holdings:
    found: _Holdings = {}
    for entry in entries:
        found.setdefault(entry.id, set()).update((version_of(entry), _words(entry)))
    return found


def _merged(several: Iterable[_Holdings]) -> _Holdings:
    found: _Holdings = {}
    for holdings in several:
        for entry_id, versions in holdings.items():
            found.setdefault(entry_id, set()).update(versions)
    return found


def _read(checkout: Checkout, files: Iterable[Blob], wanted: list[Missing]) -> dict[Blob, _Holdings]:
    """What each file holds, as far as it matters to the wanted entries."""
    names = {missing.copy.name for missing in wanted}
    ids = {missing.entry.id for missing in wanted}
    manual_ids = {missing.entry.id for missing in wanted if not missing.entry.automatic}
    words = {word for entry_id in ids for word in re.findall(rb"\w+", entry_id.encode())}
    folders = tuple({FOLDERS[missing.entry.kind] + "/" for missing in wanted})
    found = {}
    for blob, data in blobs.read(checkout.git, (blob for blob in files if blob.name.startswith(folders))):
        if blob.name.startswith("log/"):
            lines = blobs.ids_in(blob.name, data) & ids
            if lines.isdisjoint(manual_ids):
                found[blob] = {line_id: {line_id} for line_id in lines}
                continue
        elif blob.name not in names and b"id:" in data and words.isdisjoint(re.findall(rb"\w+", data)):
            continue
        found[blob] = _holdings(blobs.entries_in(blob.name, data))
    return found


def _is_by_product(entry: Entry) -> bool:
    """Whether it only accompanies work, so that once committed it rightly shares that commit's fate."""
    if entry.kind == Kind.UNDONE:
        return True
    return entry.automatic and (entry.is_step or entry.kind in (Kind.WORKLOG, Kind.CLOSING))


class _Touch(NamedTuple):
    """A commit that changed a file with the entry in it."""

    commit: Commit
    before: _Holdings
    after: _Holdings


def _went_on_purpose(missing: Missing, touches: list[_Touch], takes_back: Callable[[str, str], bool]) -> bool:
    """The newest commit that has a say decides."""
    entry = missing.entry
    if _is_by_product(entry):
        return True
    for commit, before, after in touches:
        if _holds(after, entry):
            return False
        if _holds(before, entry):
            origins = (t.commit for t in touches if _holds(t.after, entry) and not _holds(t.before, entry))
            return not commit.is_revert and not any(takes_back(commit.id, origin.id) for origin in origins)
        # This version was squashed away or never committed, and since then someone has changed or removed another.
        is_later = clock.from_seconds(commit.seconds) > missing.written
        brings_back_older = not missing.earlier.isdisjoint(after.get(entry.id, ()))
        if is_later and not commit.is_revert and not brings_back_older:
            return True
    return False


def _superseded(checkout: Checkout, doubtful: list[Missing], revisions: list[str]) -> set[str]:
    """The versions that these commits changed or removed on purpose."""
    if not doubtful:
        return set()
    # No commit that existed before an entry did can say anything about it.
    oldest = min(doubtful, key=lambda missing: missing.entry.at).entry.commit
    start = oldest if all(missing.entry.commit for missing in doubtful) else checkout.project.anchor
    bound = history.after(start)
    folders = sorted({FOLDERS[missing.entry.kind] for missing in doubtful})
    commits = trees.commits(checkout.git, checkout.git_index.prefix, revisions + bound, folders)
    in_blob = _read(checkout, (blob for commit in commits for blob in commit.before + commit.after), doubtful)
    touches: dict[str, list[_Touch]] = {}
    for commit in commits:
        before = _merged(in_blob.get(blob, {}) for blob in commit.before)
        after = _merged(in_blob.get(blob, {}) for blob in commit.after)
        for entry_id in before.keys() | after.keys():
            touches.setdefault(entry_id, []).append(_Touch(commit, before, after))
    takes_back = cache(partial(trees.takes_back, checkout.git, checkout.git_index.prefix))
    return {
        missing.version
        for missing in doubtful
        if missing.entry.id in touches and _went_on_purpose(missing, touches[missing.entry.id], takes_back)
    }


class _Verdicts(NamedTuple):
    """On versions of entries, as of these tips, so that no commit is read twice for one of them."""

    tips: list[str]
    lost: list[str]
    superseded: list[str]


class Search:
    """Looks in `checkout` for what `source` has copies of. They differ when an older project is brought in."""

    def __init__(self, checkout: Checkout, memory: Memory, source: Checkout) -> None:
        self._checkout = checkout
        self._memory = memory
        self._source = source

    def lost(self) -> list[Missing]:
        checkout = self._checkout
        copies = self._unmatched_copies()
        tips = trees.tips(checkout.git) if copies and checkout.repo else None
        if not tips or not tips.local:
            return self._with_a_point(self._absent(copies))
        at_tips = self._files_at(tips, {copy.name for copy in copies})
        doubtful = self._absent(self._without_those_elsewhere(copies, tips, at_tips))
        if doubtful:
            safe = _merged(_read(checkout, at_tips, doubtful).values())
            doubtful = [missing for missing in doubtful if not _holds(safe, missing.entry)]
        return self._with_a_point(self._not_superseded(doubtful, tips) if doubtful else [])

    def _unmatched_copies(self) -> list[Copy]:
        """Of this checkout's copies, and those of worktrees that are gone, the ones that are not in the work tree."""
        checkout = self._checkout
        copies = self._source.copies.all()
        root = self._source.project.root
        keys = {key for key in {copy.checkout for copy in copies} if not Path(key or root).is_dir()}
        keys.add(self._source.key)
        unreadable = self._memory.scan.problems
        return [
            copy
            for copy in copies
            if copy.checkout in keys
            and copy.name not in unreadable
            and os.path.dirname(copy.name) not in unreadable
            and not _is_in(checkout.store, copy)
        ]

    def _files_at(self, tips: Tips, names: set[str]) -> set[Blob]:
        """Those with one of these names, and all others that are not in the work tree."""
        git = self._checkout.git
        prefix = self._checkout.git_index.prefix
        base = self._checkout.head().commit or tips.local[0]
        at_base = {
            blob
            for blob in trees.files_at(git, prefix, base)
            if blob.name in names or blob.name not in self._memory.by_file
        }
        return at_base | trees.files_beyond(git, prefix, base, set(tips.local) - {base})

    def _without_those_elsewhere(self, copies: list[Copy], tips: Tips, at_tips: set[Blob]) -> list[Copy]:
        """Without the copies that a tip or another worktree has unchanged. This spares parsing them."""
        checkout = self._checkout
        names = {copy.name for copy in copies}
        committed: dict[str, list[bytes]] = {}
        for blob, data in blobs.read(checkout.git, (blob for blob in at_tips if blob.name in names)):
            committed.setdefault(blob.name, []).append(data)
        prefix = checkout.require_repo().prefix(checkout.root)
        stores = [checkout.sibling(str(Path(top, prefix))).store for top in tips.worktrees]
        return [
            copy
            for copy in copies
            if not any(_same_text(data, copy.data) for data in committed.get(copy.name, ()))
            and not any(_is_in(store, copy) for store in stores)
        ]

    def _absent(self, copies: list[Copy]) -> list[Missing]:
        """The entries of these copies that the work tree lacks, unless they were undone, removed or edited here."""
        if not copies:
            return []
        checkout = self._checkout
        memory = self._memory
        parsed = {copy: blobs.entries_in(copy.name, copy.data) for copy in copies}
        ids = {entry.id for in_file in parsed.values() for entry in in_file}
        present = _holdings(entry for entry in memory.scan.entries if entry.id in ids)
        undone = memory.undone | checkout.undone_ids() | self._source.undos.undone_ids()
        removed = checkout.ledger.removed_ids()
        old_wordings: _Holdings = {}
        for entry_id, words in checkout.ledger.edited_out():
            old_wordings.setdefault(entry_id, set()).add(words)
        found: dict[str, Missing] = {}
        for copy, in_file in parsed.items():
            # A file that a person emptied of entries, but not of everything, is theirs.
            if copy.name not in memory.by_file and (checkout.store.read_bytes(copy.name) or b"").strip():
                continue
            for entry in in_file:
                if _holds(present, entry) or entry.id in removed or (entry.automatic and entry.id in undone):
                    continue
                version = version_of(entry)
                versions = self._source.copies.versions.of(entry.id)
                edited_out = old_wordings.get(entry.id, set())
                if next(reversed(versions), version) == version and _words(entry) not in edited_out:
                    # The id stands for the automatic version, which a person may have taken over.
                    by_anyone = checkout.ledger.versions_before(entry)
                    earlier = frozenset({entry.id, *versions, *by_anyone, *edited_out} - {version})
                    found.setdefault(entry.id, Missing(entry, copy, in_file, versions.get(version, entry.at), earlier))
        return self._without_those_rewritten_here(list(found.values()), present)

    def _without_those_rewritten_here(self, absent: list[Missing], present: _Holdings) -> list[Missing]:
        """An unknown version that no commit brought is the later work of another user of this checkout."""
        checkout = self._checkout
        unknown = {m.entry.id for m in absent if m.entry.id in present and m.earlier.isdisjoint(present[m.entry.id])}
        if unknown and checkout.repo:
            index = checkout.git_index
            committed = index.tracked() - index.modified() - index.differing_from(checkout.head().commit)
            unknown -= {entry.id for entry in self._memory.scan.entries if entry.file in committed}
        return [missing for missing in absent if missing.entry.id not in unknown]

    def _not_superseded(self, doubtful: list[Missing], tips: Tips) -> list[Missing]:
        checkout = self._checkout
        memo = f"verdicts {checkout.key}"
        last = _Verdicts(*checkout.records.memo(memo) or ([], [], []))
        now = sorted({*tips.local, *tips.remote})
        was_lost = set(last.lost)
        superseded = {missing.version for missing in doubtful}.intersection(last.superseded)
        unjudged = [missing for missing in doubtful if missing.version not in superseded]
        superseded |= _superseded(checkout, [missing for missing in unjudged if missing.version not in was_lost], now)
        if now != last.tips:
            since = now + [f"^{tip}" for tip in last.tips]
            superseded |= _superseded(checkout, [missing for missing in unjudged if missing.version in was_lost], since)
        lost = [missing for missing in doubtful if missing.version not in superseded]
        verdicts = _Verdicts(now, sorted(missing.version for missing in lost), sorted(superseded))
        if verdicts != last and self._source is checkout:
            with suppress(StateError), checkout.records.change():
                checkout.records.save_memo(memo, verdicts)
                # Such copies would pile up, and each be parsed at every `status`.
                for missing in doubtful:
                    if missing.version in superseded and superseded.issuperset(map(version_of, missing.in_file)):
                        checkout.copies.forget(missing.copy.checkout, [missing.copy.name])
        return lost

    def _with_a_point(self, lost: list[Missing]) -> list[Missing]:
        """Without the closings that would close nothing here."""
        todos = self._memory.by_kind[Kind.TODO].keys() | {missing.entry.id for missing in lost}
        still_to_close = todos - self._memory.closed_by_hand
        return [
            missing for missing in lost if missing.entry.kind != Kind.CLOSING or missing.entry.closes in still_to_close
        ]
