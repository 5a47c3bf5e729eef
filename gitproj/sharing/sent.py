"""Reading what commits or the index would give a remote, by content."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from gitproj.errors import GitError, StateError
from gitproj.git import history
from gitproj.git.history import Step, Version
from gitproj.memory import scrub
from gitproj.memory.checkout import Checkout
from gitproj.memory.scrub import Committed
from gitproj.store.entry import FOLDERS, Entry, Kind
from gitproj.store.folder import FIXED_FILES

_LOG = FOLDERS[Kind.WORKLOG] + "/"


class Sent(NamedTuple):
    # Each version of each entry, once.
    entries: list[Entry]
    # The names of files that cannot be read as entries.
    other_files: list[str]


def is_log(version: Version) -> bool:
    return version.name.startswith(_LOG)


def steps_between(checkout: Checkout, name: str, tip: str, there: Sequence[str]) -> list[Step]:
    """What the commits that `tip` reaches, and `there` does not, did to the memory.

    With no remote that is the whole history, so the answer is kept under `name`, and only the commits that `tip` has
    gained or lost since are read.
    """
    git = checkout.git
    prefix = checkout.git_index.prefix
    name = f"steps {name} {checkout.key}"
    base = blake2b(ascii([prefix, *history.tips_of(git, there)]).encode()).hexdigest()
    old_base, old_tip, rows = checkout.records.memo(name) or ("", "", [])
    if (old_base, old_tip) == (base, tip):
        return list(map(Step._make, rows))
    steps = None
    if old_base == base:
        with suppress(GitError):  # the old tip may have been pruned
            lost = history.commit_ids(git, [old_tip, f"^{tip}"])
            steps = history.steps(git, prefix, [tip, "--not", old_tip, *there])
            steps += [step for step in map(Step._make, rows) if step.commit not in lost]
    if steps is None:
        steps = history.steps(git, prefix, [tip, "--not", *there])
    with suppress(StateError):
        checkout.records.save_memo(name, (base, tip, steps))
    return steps


def naming(checkout: Checkout, versions: list[Version], ids: set[str]) -> list[Version]:
    """Those of many versions that hold one of the entries. The blobs that hold none are remembered."""
    if not ids:
        return []
    searched, clean = checkout.records.memo("blobs without") or ([], [])
    known = set(clean) if ids.issubset(searched) else set()
    unknown = [version for version in versions if version.blob not in known]
    read = scrub.read_versions(checkout, unknown, ids)
    found = [version for version, file in read if any(entry.id in ids for entry in file.entries)]
    if len(found) < len(unknown):
        known |= {version.blob for version in unknown} - {version.blob for version in found}
        with suppress(StateError):
            checkout.records.save_memo("blobs without", (sorted(ids), sorted(known)))
    return found


class Contents:
    """The files that some steps bring, apart from what was there before them."""

    def __init__(self, steps: Sequence[Step]) -> None:
        brought = {(step.name, step.new): step for step in steps if step.new}
        replacing = [step for step in steps if step.old and (step.name, step.old) not in brought]
        self._before = [Version("", step.name, step.old) for step in replacing]
        known = {version.blob for version in self._before}
        # The oldest commit that has each.
        self.versions = history.brought_by(step for step in brought.values() if step.new not in known)

    def read(self, checkout: Checkout) -> list[Committed]:
        """Every entry file, with only the entries that are new."""
        old_lines = self._old_lines(checkout)
        found = []
        for version, file in scrub.read_versions(checkout, self.versions):
            new = tuple(entry for entry in file.entries if _content(entry) not in old_lines)
            found.append(Committed(version, file._replace(entries=new)))
        return found

    def sent(self, checkout: Checkout, at_hand: Mapping[tuple[str, str], Iterable[Entry]]) -> Sent:
        """`at_hand` has the entries of some files by name and blob, which spares parsing them."""
        files = {(version.name, version.blob): version for version in self.versions}
        entries = {place: at_hand[place] for place in files if place in at_hand}
        for version, file in scrub.read_versions(checkout, (files[place] for place in files if place not in entries)):
            entries[version.name, version.blob] = file.entries
        # Folding moves a line to another file, so the same line comes many times.
        distinct = {_content(entry): entry for place in reversed(files) for entry in entries.get(place, ())}
        for line in self._old_lines(checkout):
            distinct.pop(line, None)
        unread = {name for name, _ in files.keys() - entries.keys()}
        return Sent(list(distinct.values()), sorted(unread - FIXED_FILES.keys() - {".gitignore"}))

    def _old_lines(self, checkout: Checkout) -> set[Entry]:
        if not any(map(is_log, self.versions)):
            return set()
        logs = scrub.read_versions(checkout, filter(is_log, self._before))
        return {_content(line) for _, file in logs for line in file.entries}


def _content(entry: Entry) -> Entry:
    """The entry without what depends on the file that holds it."""
    return entry._replace(file="", at="")
