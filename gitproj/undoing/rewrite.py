"""Taking undone entries out of the commits that have not been pushed."""

from typing import NamedTuple

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.git.history import UNPUSHED, refs_containing
from gitproj.git.rewrite import rewrite_unpushed
from gitproj.memory import scrub
from gitproj.memory.checkout import Change, Checkout
from gitproj.store.entry import Entry
from gitproj.store.folder import FIXED_FILES


class Rewrite(NamedTuple):
    rewritten: int = 0
    dropped: int = 0
    old_tip: str | None = None
    # Other branches, tags and stashes whose unpushed commits still hold undone entries.
    other_refs: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        lines = ["no unpushed commit of this branch holds an undone entry"]
        if self.old_tip:
            did = f"rewrote the branch ({text.count(self.rewritten, 'commit')} changed, {self.dropped} dropped)"
            lines = [f"{did}; the old tip, {self.old_tip[:10]}, is in the reflog"]
        if self.other_refs:
            lines.append(
                f"these still hold undone entries: {', '.join(self.other_refs)}. "
                "On each such branch, run `gitproj undo --rewrite-only`"
            )
        return lines


def check_rewritable(checkout: Checkout) -> None:
    if operation := checkout.require_repo().operation(checkout.git):
        raise GitprojError(f"a {operation} is in progress, so no commit can be rewritten", "finish or abort it first")


def rewrite_commits(checkout: Checkout) -> Rewrite:
    check_rewritable(checkout)
    checkout.records.require_writable()
    with checkout.writing() as memory:
        ids, tip, index = memory.undone, checkout.head().commit, checkout.index
        is_undone = scrub.automatic_among(ids)
        # Others need no record of an undone entry that never reached them. An entry undone elsewhere may have.
        own = checkout.undos.undone_ids() & ids
        unseen = own - scrub.held_by(checkout, ["--remotes"], own)

        def is_needless(entry: Entry) -> bool:
            return bool(entry.hides) and unseen.issuperset(entry.hides)

        def doomed(entry: Entry) -> bool:
            # A closing's file is named after its todo's text.
            return is_undone(entry) or is_needless(entry) or entry.closes in unseen

        change = scrub.in_work_tree(checkout, memory, is_undone)
        scrub.from_index(checkout, memory.files_holding(ids), ids)
        checkout.apply(change)
        report = Rewrite()
        if found := scrub.in_commits(checkout, UNPUSHED, ids, doomed):
            swaps = {(file.name, version.blob): scrub.replacement(checkout, file, doomed) for version, file in found}

            def edit(files: dict[str, str], inherited: bool) -> dict[str, str]:
                edited: dict[str, str | None] = dict(files)
                for place in files.items() & swaps.keys():
                    edited |= swaps[place]
                left = {name: blob for name, blob in edited.items() if blob}
                return left if inherited or left.keys() - FIXED_FILES.keys() else {}

            done = rewrite_unpushed(checkout.git, tip, index.prefix, {version.commit for version, _ in found}, edit)
            report = Rewrite(done.changed, done.dropped, tip)
        _withdraw(checkout, {entry.file for entry in memory.scan.entries if is_needless(entry)})
        elsewhere = scrub.in_commits(checkout, ["--all", "--not", "--remotes"], ids)
        return report._replace(other_refs=tuple(refs_containing(checkout.git, {v.commit for v, _ in elsewhere})))


def _withdraw(checkout: Checkout, needless: set[str]) -> None:
    """Take out of the index what only the rewritten commits had, so that `git status` is as it was."""
    index, change = checkout.index, Change()
    uncommitted = index.differing_from(checkout.head().commit)
    change.removes = sorted(needless - (index.tracked() - uncommitted))
    tracked = index.tracked() - set(change.removes)
    bare = tracked if tracked <= FIXED_FILES.keys() & uncommitted else set()
    index.put(dict.fromkeys([*change.removes, *bare]))
    checkout.apply(change)
