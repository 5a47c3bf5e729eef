"""Taking what was undone, removed or edited out of the commits that have not been pushed."""

from collections.abc import Sequence
from typing import NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.git import history, remotes
from gitproj.git.remotes import Pushed
from gitproj.git.rewrite import Graph, move_refs, write_commits
from gitproj.memory import revise, scrub
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.memory.scrub import Committed
from gitproj.memory.taken_back import Fate, TakenBack
from gitproj.store.entry import Entry, Kind, fingerprint
from gitproj.store.folder import FIXED_FILES
from gitproj.store.render import File


class Rewrite(NamedTuple):
    rewritten: int = 0
    dropped: int = 0
    old_tip: str | None = None
    # Other branches, tags and stashes whose unpushed commits still hold what was taken back.
    other_refs: tuple[str, ...] = ()
    # Other branches that shared a rewritten commit, and moved with this one.
    moved: tuple[str, ...] = ()
    # Why nothing was rewritten, though commits that may be unpushed hold what was taken back.
    refused: str | None = None

    def lines(self) -> list[str]:
        if self.refused:
            return [f"nothing was rewritten: {self.refused}. Run `gitproj undo --rewrite-only` when it can be reached"]
        lines = ["no unpushed commit of this branch holds an undone entry, or text that was removed or edited out"]
        if self.old_tip:
            did = f"rewrote the branch ({text.count(self.rewritten, 'commit')} changed, {self.dropped} dropped)"
            lines = [f"{did}; the old tip, {self.old_tip[:10]}, is in the reflog"]
        if self.moved:
            lines.append(f"these branches shared those commits, and moved with it: {', '.join(self.moved)}")
        if self.other_refs:
            lines.append(
                f"these still hold undone entries: {', '.join(self.other_refs)}. "
                "On each such branch, run `gitproj undo --rewrite-only`"
            )
        return lines


def check_rewritable(checkout: Checkout) -> None:
    if operation := checkout.require_repo().operation(checkout.git):
        raise GitprojError(f"a {operation} is in progress, so no commit can be rewritten", "finish or abort it first")


def pushed_among(checkout: Checkout, found: Sequence[Committed]) -> Pushed:
    """What remotes have, given the files in question that no tracking ref reaches."""
    commits = [version.commit for version, _ in found]
    return remotes.pushed(checkout.git, checkout.require_repo(), checkout.head().branch, commits)


def rewrite_commits(checkout: Checkout) -> Rewrite:
    check_rewritable(checkout)
    checkout.records.require_writable()
    # A remote is asked before the lock is taken, so that no turn waits for the network.
    taken_back = TakenBack(checkout, checkout.load())
    suspects = scrub.in_commits(checkout, history.UNPUSHED, taken_back.ids, lambda entry: bool(taken_back.fate(entry)))
    pushed = pushed_among(checkout, suspects)
    if pushed.doubt:
        return Rewrite(refused=pushed.doubt)
    with checkout.writing() as memory:
        return _Rewriting(checkout, memory, pushed.revisions).run()


class _Rewriting:
    """Call under the lock."""

    def __init__(self, checkout: Checkout, memory: Memory, pushed: list[str]) -> None:
        self.checkout = checkout
        self.memory = memory
        self.pushed = pushed
        self.head = checkout.head()
        self.taken_back = TakenBack(checkout, memory)
        # Others need no record of an entry that never reached them. An entry undone elsewhere may have.
        own = (checkout.undone_ids() | self.taken_back.removed) & memory.undone
        self.unseen = own - scrub.held_by(checkout, pushed, own)
        reworded = self.taken_back.edited & self.taken_back.current.keys()
        closings = {closing.id for closing in memory.closings_of(reworded)}
        # What the files of edited entries, and of their closings, are called now.
        self.names = {
            entry.id: entry.file
            for entry in map(self.taken_back.current.__getitem__, reworded | closings)
            if len(memory.by_file[entry.file]) == 1 and entry.kind != Kind.WORKLOG
        }
        self.ids = self.taken_back.ids | closings
        self.own = self.files_in("HEAD")
        # What only pushed commits brought stays in its file, hidden, as undo left it.
        self.staying = scrub.in_head(checkout, memory, memory.undone) - scrub.automatic_ids(self.own)

    def is_needless(self, entry: Entry) -> bool:
        return bool(entry.hides) and self.unseen.issuperset(entry.hides)

    def goes(self, entry: Entry) -> bool:
        if entry.id in self.staying:
            return False
        if self.taken_back.fate(entry) in (Fate.UNDONE, Fate.REMOVED) or self.is_needless(entry):
            return True
        # A closing's file is named after its todo's text.
        return entry.closes in self.unseen

    def corrected(self, file: File) -> File | None:
        from gitproj.store.revise import renamed

        left = scrub.scrubbed(file, self.goes)
        if not left:
            return None
        for entry in left.entries:
            if self.taken_back.fate(entry) == Fate.EDITED and (now := self.taken_back.current.get(entry.id)):
                left = revise.with_version(left, now)
        match left.entries:
            case [only]:
                return renamed(left, self.names.get(only.id, left.name))
        return left

    def files_in(self, *tips: str) -> list[Committed]:
        return scrub.in_commits(self.checkout, [*tips, "--not", *self.pushed], self.ids, lambda _entry: True)

    def run(self) -> Rewrite:
        checkout = self.checkout
        memory = self.memory
        change = scrub.in_work_tree(checkout, memory, scrub.automatic_among(memory.undone - self.staying))
        renames = self.late_renames(self.own)
        scrub.correct_index(checkout, [*memory.files_holding(memory.undone), *renames], self.ids, self.corrected)
        checkout.apply(change)
        if renames:
            checkout.apply(revise.renaming(checkout, memory, renames))
        report = self.rewrite(self.own)
        _withdraw(checkout, {entry.file for entry in memory.scan.entries if self.is_needless(entry)})
        return report._replace(other_refs=self.other_refs())

    def late_renames(self, own: list[Committed]) -> dict[str, str]:
        """An edit leaves a file's name while another branch has it. If no remote does, all can take the new name."""
        checkout = self.checkout
        unpushed = {version.name for version, _ in own}
        entries = [self.taken_back.current[entry_id] for entry_id, name in self.names.items() if name in unpushed]
        renames = revise.fitting_names(checkout, self.memory, entries)
        if not renames:
            return {}
        prefix = checkout.git_index.prefix
        theirs = history.shared_blobs(checkout.git, self.head.commit, self.pushed, [prefix + name for name in renames])
        renames = {old: new for old, new in renames.items() if not theirs[prefix + old]}
        self.names = {entry_id: renames.get(name, name) for entry_id, name in self.names.items()}
        return renames

    def rewrite(self, own: list[Committed]) -> Rewrite:
        checkout = self.checkout
        swaps = {(file.name, version.blob): self.swap(file) for version, file in own}
        first = {version.commit for version, file in own if swaps[file.name, version.blob]}
        if not first:
            return Rewrite()
        graph = Graph(checkout.git, self.head, self.pushed, first)
        # The branches above may have folded the same lines into files of their own. A version of a manual entry that
        # only they have is somebody's work, and stays.
        seen = {fingerprint(entry) for _, file in own for entry in file.entries}
        for version, file in self.files_in(*graph.tips.values()) if len(graph.tips) > 1 else ():
            if all(entry.automatic or entry.hides or fingerprint(entry) in seen for entry in file.entries):
                swaps[file.name, version.blob] = self.swap(file)

        def edit(files: dict[str, str], inherited: bool) -> dict[str, str]:
            edited: dict[str, str | None] = dict(files)
            for place in sorted(files.items() & swaps.keys()):
                edited |= swaps[place]
            left = {name: blob for name, blob in edited.items() if blob}
            return left if inherited or left.keys() - FIXED_FILES.keys() else {}

        done = write_commits(checkout.git, graph, checkout.git_index.prefix, edit)
        move_refs(checkout.git, done.moves)
        moved = tuple(move.ref.removeprefix("refs/heads/") for move in done.moves if move.ref != "HEAD")
        return Rewrite(done.changed, done.dropped, self.head.commit, moved=moved)

    def swap(self, file: File) -> dict[str, str | None]:
        return scrub.replacement(self.checkout, file, self.corrected)

    def other_refs(self) -> tuple[str, ...]:
        found = self.files_in("--all")
        commits = {version.commit for version, file in found if any(map(self.taken_back.fate, file.entries))}
        return tuple(history.refs_containing(self.checkout.git, commits))


def _withdraw(checkout: Checkout, needless: set[str]) -> None:
    """Take out of the index what only the rewritten commits had, so that `git status` is as it was."""
    index = checkout.git_index
    tracked = index.tracked()
    uncommitted = index.differing_from(checkout.head().commit)
    change = Change()
    change.removes = sorted(needless - (tracked - uncommitted))
    leaving = set(change.removes)
    if tracked - leaving <= FIXED_FILES.keys() & uncommitted:
        leaving |= tracked
    index.put(dict.fromkeys(leaving))
    checkout.apply(change)
