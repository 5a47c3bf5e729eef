"""Which private entries publishing takes."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from gitproj.git import trees
from gitproj.git.repo import has_commit
from gitproj.memory import blobs
from gitproj.memory.checkout import Checkout
from gitproj.memory.rules import Memory
from gitproj.sharing.folding import can_be_rewritten
from gitproj.store.entry import Entry, Kind, fingerprint


class Waiting(NamedTuple):
    """The private entries that would be published. What never is, such as a personal entry, is in neither list."""

    due: list[Entry]
    # Recorded on other branches; only `--all` takes them.
    elsewhere: list[Entry]

    @property
    def with_next_commit(self) -> list[Entry]:
        """What the pre-commit hook takes under `share on`."""
        return [entry for entry in self.due if not entry.is_step]


class Shown:
    """The versions of entries that a person was shown. With None, they asked for whatever there is."""

    def __init__(self, entries: Collection[Entry] | None) -> None:
        self._everything = entries is None
        self._versions = {self._version(entry) for entry in entries or ()}
        self._done = {entry.id for entry in entries or () if entry.done}

    @staticmethod
    def _version(entry: Entry) -> tuple[str, str]:
        # Lists show a todo as done when a closing says so, and a closing with the text of its todo.
        if entry.kind == Kind.CLOSING:
            return entry.id, entry.closes
        return fingerprint(entry._replace(done=False)), entry.extra

    def __contains__(self, entry: Entry) -> bool:
        # An undo record has no text to show.
        if self._everything or entry.kind == Kind.UNDONE:
            return True
        return self._version(entry) in self._versions or entry.closes in self._done


def ids_by_deleted_file(checkout: Checkout) -> dict[str, set[str]]:
    """What HEAD has in the files that are gone. An edit or a fold moves an entry out of such a file into a new one."""
    head = checkout.head().commit
    gone = trees.gone_from_work_tree(checkout.git, checkout.git_index.prefix, head) if head else []
    return {blob.name: blobs.ids_in(blob.name, data) for blob, data in blobs.read(checkout.git, gone)}


def ids_in_files(memory: Memory, names: Iterable[str]) -> set[str]:
    return {entry.id for name in names for entry in memory.by_file.get(name, ())}


class _Here:
    """Tells the entries that go with this branch from those of others."""

    def __init__(self, checkout: Checkout) -> None:
        self._git = checkout.git
        self._head = checkout.head()
        self._branch = checkout.branch()

    def recorded(self, entry: Entry) -> bool:
        # An entry that was written by hand or imported names neither.
        if not entry.branch and not entry.commit:
            return True
        if entry.branch in self._branch.names:
            return self._branch.owns(entry.branch, entry.commit, entry.at)
        return bool(entry.commit) and self._head.commit.startswith(entry.commit)

    def stranded(self, closings: list[Entry]) -> list[Entry]:
        """Of these closings of published todos, those whose branch is gone, so that no commit of it will take them.

        Left private, they would have this clone list other todos than the team does. An assistant's closing counts
        only if its work arrived here.
        """
        branches = trees.branch_tips(self._git) if closings and self._head.commit else None
        if branches is None:
            return []
        orphans = [closing for closing in closings if closing.branch not in branches]
        return [closing for closing in orphans if not closing.automatic or self._has_merged(closing.commit)]

    def _has_merged(self, commit: str) -> bool:
        return has_commit(self._git, commit) and not trees.commits_only_in(self._git, commit, [self._head.commit])


def unpublished(checkout: Checkout, memory: Memory) -> Waiting:
    if not checkout.repo:
        return waiting_among(checkout, memory, tracked=set(), moved=set())
    moved = {entry_id for ids in ids_by_deleted_file(checkout).values() for entry_id in ids}
    return waiting_among(checkout, memory, tracked=checkout.git_index.tracked(), moved=moved)


def waiting_among(checkout: Checkout, memory: Memory, *, tracked: set[str], moved: set[str]) -> Waiting:
    """`moved` are ids that HEAD has in files which are gone. Wherever they were recorded, they must stay published."""
    public = ids_in_files(memory, tracked)
    todos = memory.by_kind[Kind.TODO]
    removed = checkout.ledger.removed_ids()

    def stays_private(entry: Entry) -> bool:
        if entry.personal or entry.id in memory.held:
            return True
        if entry.id in moved:
            return False
        if entry.kind == Kind.WORKLOG:
            return entry.id in removed or not checkout.project.share_log
        if entry.kind == Kind.CLOSING:
            return entry.closes in memory.undone
        # An assistant's todo that is done already is of no use to anyone.
        return entry.kind == Kind.TODO and entry.automatic and entry.id in memory.closed

    here = _Here(checkout)
    found = Waiting([], [])
    for entry in (*memory.everything(), *memory.by_kind[Kind.UNDONE].values()):
        if entry.id in public or stays_private(entry):
            continue
        leader = entry
        if entry.kind == Kind.CLOSING and entry.closes not in public:
            # It travels with its todo: alone it would close nothing, and its file's name has the todo's words.
            if entry.closes not in todos or stays_private(todos[entry.closes]):
                continue
            leader = todos[entry.closes]
        if leader.id in moved or here.recorded(leader):
            found.due.append(entry)
        else:
            found.elsewhere.append(entry)

    also_due = {closing.id for closing in here.stranded([e for e in found.elsewhere if e.closes in public])}
    # A file that a person shaped is published whole.
    for name in {entry.file for entry in found.due} & {entry.file for entry in found.elsewhere}:
        if not can_be_rewritten(checkout, memory, name):
            also_due |= ids_in_files(memory, [name])
    return Waiting(
        due=found.due + [entry for entry in found.elsewhere if entry.id in also_due],
        elsewhere=[entry for entry in found.elsewhere if entry.id not in also_due],
    )
