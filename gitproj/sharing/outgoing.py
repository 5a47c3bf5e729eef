"""How far each entry has travelled, and what a push would send."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from gitproj.errors import GitError, GitprojError
from gitproj.git import history, remotes
from gitproj.git.history import Step
from gitproj.git.remotes import Remote, Remotes
from gitproj.git.repo import default_branches
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory, oldest_first
from gitproj.memory.taken_back import Fate, TakenBack
from gitproj.sharing import publish, sent
from gitproj.store.entry import Entry, Kind, fingerprint
from gitproj.transfer.export import markdown_sections

PRIVATE = "private"
STAGED = "staged"
UNPUSHED = "unpushed"
# Where a push is not about to happen, more old log files than this are counted and not read.
_MOST_OLD_LOGS = 50


class Leftover(NamedTuple):
    """A version of an entry that the work tree no longer has, and that a push would still send."""

    entry: Entry
    # STAGED or UNPUSHED.
    state: str
    # None if no command took it back: its file was changed by hand or by git.
    fate: Fate | None

    def as_json(self) -> dict[str, Any]:
        return self.entry.as_json() | {"leftover": self.fate or "changed"}


class Outgoing(NamedTuple):
    """Closings are given the text of their todo."""

    unpushed: list[Entry]
    staged: list[Entry]
    private: list[Entry]
    # Private, and recorded on other branches.
    elsewhere: list[Entry]
    # How many undone entries the index and the unpushed commits still hold.
    undone: int = 0
    leftovers: tuple[Leftover, ...] = ()
    # The remote that `unpushed` is about.
    remote: str | None = None
    # What that remote has and another lacks, by the other's name.
    other_remotes: tuple[tuple[str, list[Entry]], ...] = ()
    # Files in `.ankita/` that a push would send, and that cannot be read as entries.
    other_files: tuple[str, ...] = ()
    # With no remote: log files that only old commits hold, whose lines are not listed.
    old_logs: int = 0
    # Entries and files that a push would send, and that an assistant is not shown.
    withheld: int = 0

    def as_json(self) -> dict[str, Any]:
        groups = {UNPUSHED: self.unpushed, STAGED: self.staged, PRIVATE: self.private + self.elsewhere}
        shown = {name: [entry.as_json() for entry in entries] for name, entries in groups.items()}
        for leftover in self.leftovers:
            shown[leftover.state].append(leftover.as_json())
        return {
            **shown,
            "undone": self.undone,
            "remote": self.remote,
            "other_remotes": {name: [entry.as_json() for entry in entries] for name, entries in self.other_remotes},
            "other_files": list(self.other_files),
            "old_logs": self.old_logs,
            "withheld": self.withheld,
        }


def _unpushed_steps(checkout: Checkout, remote: Remote | None, *, may_ask: bool = True) -> list[Step]:
    """What the branch's commits that this remote lacks did to the memory. In doubt, a commit is unpushed."""
    tip = checkout.head().commit
    if not tip:
        return []
    there = remote.tracked if remote else []
    steps = sent.steps_between(checkout, remote.name if remote and remote.url else "", tip, there)
    if steps and remote and may_ask and not remote.tracks_all:
        with suppress(GitError):
            answer = remotes.ask(checkout.git, remote.name, (step.commit for step in steps))
            return history.steps(checkout.git, checkout.git_index.prefix, [tip, "--not", *there, *answer])
    return steps


def readable(memory: Memory, entries: Iterable[Entry]) -> list[Entry]:
    """Oldest first, with each closing given the text of its todo, and without what has no text."""
    todos = memory.by_kind[Kind.TODO]
    named = []
    for entry in entries:
        if entry.closes in todos:
            named.append(entry._replace(text=todos[entry.closes].text))
        elif entry.text and entry.kind != Kind.UNDONE:
            named.append(memory.with_state(entry))
    return oldest_first(named)


class _Sorted(NamedTuple):
    """What some steps send."""

    entries: list[Entry]
    leftovers: list[Leftover]
    other_files: list[str]
    old_logs: int


class _Reader:
    """Sorts what is sent by how it compares with the work tree."""

    def __init__(self, checkout: Checkout, memory: Memory) -> None:
        self._checkout = checkout
        self._memory = memory
        self._taken_back = TakenBack(checkout, memory)
        self.blobs = checkout.git_index.blobs()
        self.modified = checkout.git_index.modified()

    @cached_property
    def _at_hand(self) -> dict[tuple[str, str], list[Entry]]:
        by_file = self._memory.by_file
        return {(name, self.blobs[name]): by_file[name] for name in self.blobs.keys() & by_file.keys() - self.modified}

    def read(self, steps: Sequence[Step], state: str, *, whole_log: bool = True) -> _Sorted:
        contents = sent.Contents(steps)
        skipped = 0 if whole_log else self._skip_old_logs(contents)
        entries, other_files = contents.sent(self._checkout, self._at_hand)
        current = {}
        leftovers = {}
        for entry in entries:
            fate = self._taken_back.fate(entry)
            now = self._taken_back.current.get(entry.id)
            if fate or not self._is_wanted(entry, now):
                leftovers[fingerprint(entry)] = Leftover(entry, state, fate)
            else:
                current[entry.id] = entry
        return _Sorted(list(current.values()), list(leftovers.values()), other_files, skipped)

    def _is_wanted(self, entry: Entry, now: Entry | None) -> bool:
        if not now:
            # A log line leaves the work tree by growing old.
            return entry.kind in (Kind.WORKLOG, Kind.UNDONE)
        return entry is now or _said(entry) == _said(now)

    def _skip_old_logs(self, contents: sent.Contents) -> int:
        old = {version for version in contents.versions if sent.is_log(version) and version.name not in self.blobs}
        if len(old) <= _MOST_OLD_LOGS:
            return 0
        old -= set(sent.naming(self._checkout, list(old), self._taken_back.ids))
        contents.versions = [version for version in contents.versions if version not in old]
        return len(old)


def _said(entry: Entry) -> tuple[object, ...]:
    return (entry.text, entry.why, entry.description, entry.paths, entry.extra)


def outgoing(checkout: Checkout, memory: Memory, remote: str | None = None) -> Outgoing:
    """What a push of this branch sends to `remote`, or else to where a plain `git push` goes."""
    waiting = publish.unpublished(checkout, memory)
    found = Outgoing(unpushed=[], staged=[], private=waiting.due, elsewhere=waiting.elsewhere)
    if checkout.repo:
        found = _with_git(checkout, memory, found, remote)
    if checkout.for_assistant:
        found = _for_assistant(found, memory)
        memory = memory.without_held()
    return found._replace(
        unpushed=readable(memory, found.unpushed),
        staged=readable(memory, found.staged),
        private=readable(memory, found.private),
        elsewhere=readable(memory, found.elsewhere),
        leftovers=tuple(_readable_leftovers(memory, found.leftovers)),
        other_remotes=tuple((name, shown) for name, lacks in found.other_remotes if (shown := readable(memory, lacks))),
    )


def _readable_leftovers(memory: Memory, leftovers: Iterable[Leftover]) -> Iterable[Leftover]:
    for leftover in sorted(leftovers, key=lambda leftover: leftover.entry.at):
        for entry in readable(memory, [leftover.entry]):
            yield leftover._replace(entry=entry)


def _with_git(checkout: Checkout, memory: Memory, found: Outgoing, named: str | None) -> Outgoing:
    head = checkout.head()
    known = Remotes(checkout.git)
    if named is not None and named not in known.named:
        raise GitprojError(f"there is no remote called {named!r}", "`git remote` lists them")
    destination = known.find(named) if named else known.destination(head.branch)
    reader = _Reader(checkout, memory)
    steps = _unpushed_steps(checkout, destination)
    unpushed = reader.read(steps, UNPUSHED, whole_log=destination is not None)
    staged = reader.read(history.staged_steps(checkout.git, checkout.git_index.prefix, head.commit), STAGED)
    leftovers = (*unpushed.leftovers, *staged.leftovers)

    other_remotes = []
    listed = {step.commit for step in steps}
    for other in known.named.values():
        if other != destination and not named:
            beyond = [step for step in _unpushed_steps(checkout, other, may_ask=False) if step.commit not in listed]
            lacks = reader.read(beyond, UNPUSHED, whole_log=False)
            other_remotes.append((other.name, lacks.entries + [leftover.entry for leftover in lacks.leftovers]))

    # A published file that was changed by hand goes with the next `gitproj commit`.
    private = {entry.id: entry for entry in found.private}
    private |= {entry.id: entry for entry in memory.everything() if entry.file in reader.modified}
    return found._replace(
        unpushed=unpushed.entries,
        staged=staged.entries,
        private=list(private.values()),
        undone=len({leftover.entry.id for leftover in leftovers if leftover.fate == Fate.UNDONE}),
        leftovers=leftovers,
        # A URL may hold a password.
        remote=destination.name if destination and destination.url else None,
        other_remotes=tuple(other_remotes),
        other_files=tuple(sorted({*unpushed.other_files, *staged.other_files})),
        old_logs=unpushed.old_logs,
    )


def _for_assistant(found: Outgoing, memory: Memory) -> Outgoing:
    """Only what the work tree has is known not to be a stranger's, so the rest is only counted."""
    allowed = {entry.id: _said(entry) for entry in memory.without_held().everything()}

    def shown(entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if allowed.get(entry.id) == _said(entry)]

    going = [entry for entry in found.unpushed + found.staged if entry.kind != Kind.UNDONE]
    return found._replace(
        unpushed=shown(found.unpushed),
        staged=shown(found.staged),
        private=shown(found.private),
        elsewhere=shown(found.elsewhere),
        leftovers=(),
        other_remotes=tuple((name, shown(entries)) for name, entries in found.other_remotes),
        other_files=(),
        withheld=len(going) - len(shown(going)) + len(found.leftovers) + len(found.other_files),
    )


def as_markdown(checkout: Checkout, memory: Memory) -> str:
    """For a pull request: what this branch adds to the default branch, pushed or not, and what it is about to."""
    found = outgoing(checkout, memory)
    entries = found.unpushed + found.staged + found.private
    if checkout.for_assistant:
        memory = memory.without_held()
    if checkout.repo and (tips := [tip for tip in default_branches(checkout.git) if tip != checkout.head().commit]):
        own = {step.name for step in history.steps(checkout.git, checkout.git_index.prefix, ["HEAD", "--not", *tips])}
        entries += readable(memory, (entry for entry in memory.everything() if entry.file in own))
    entries = oldest_first({entry.id: entry for entry in entries}.values())
    sections = {
        "Decisions": [entry for entry in entries if entry.kind == Kind.DECISION],
        "Todos opened": [entry for entry in entries if entry.kind == Kind.TODO and not entry.done],
        "Todos closed": list({entry.closes: entry for entry in entries if entry.kind == Kind.CLOSING}.values()),
    }
    return "\n\n".join(markdown_sections(sections)) or "No decisions or todos go with this branch."
