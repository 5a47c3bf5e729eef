"""Rewriting one folder in the unpushed commits of HEAD. Only objects are written, until one ref moves at the end."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from gitproj.errors import GitError
from gitproj.git.history import read_objects
from gitproj.git.run import Git

MAX_COMMIT_BYTES = 64_000_000
# Given a folder's files as {name: blob}, and whether a parent has the folder, the files that it should hold.
Edit = Callable[[dict[str, str], bool], Mapping[str, str]]


class Rewritten(NamedTuple):
    tip: str
    changed: int
    dropped: int


class _Commit(NamedTuple):
    tree: str
    parents: list[str]
    author: dict[str, str]
    encoding: str
    signed: bool
    message: bytes


def _parse(commit_id: str, data: bytes | None) -> _Commit:
    head, _, message = (data or b"").partition(b"\n\n")
    headers = [os.fsdecode(line).partition(" ")[::2] for line in head.split(b"\n")]
    single = dict(headers)
    author = re.fullmatch(r"(.*?) ?<(.*)> (\d+ [-+]\d+)", single.get("author", ""))
    if not author or "tree" not in single:
        raise GitError(f"commit {commit_id} cannot be read, so nothing was rewritten")
    identity = {"GIT_AUTHOR_NAME": author[1], "GIT_AUTHOR_EMAIL": author[2], "GIT_AUTHOR_DATE": "@" + author[3]}
    parents = [value for name, value in headers if name == "parent"]
    signed = "gpgsig" in single or "gpgsig-sha256" in single
    return _Commit(single["tree"], parents, identity, single.get("encoding", "UTF-8"), signed, message)


class _Rewriter:
    def __init__(self, git: Git, prefix: str, edit: Edit) -> None:
        self.git, self.prefix, self.edit = git, prefix, edit
        self.empty_tree = git.text("mktree")

    def files(self, treeish: str) -> dict[str, str]:
        rows = self.git.fields("ls-tree", "-r", "-z", "--full-tree", treeish, "--", self.prefix)
        return {path[len(self.prefix) :]: about.split()[2] for about, path in (row.split("\t", 1) for row in rows)}

    def replace(self, tree: str, changes: Mapping[str, str | None]) -> str:
        """`tree` with these paths set to these blobs, or taken out."""
        listing = (row.split("\t", 1) for row in self.git.fields("ls-tree", "-z", "--full-tree", tree))
        rows = {name: about for about, name in listing}
        inner: dict[str, dict[str, str | None]] = {}
        for path, blob in changes.items():
            name, _, rest = path.partition("/")
            if rest:
                inner.setdefault(name, {})[rest] = blob
            else:
                rows[name] = f"100644 blob {blob}" if blob else ""
        for name, below in inner.items():
            subtree = self.replace(rows[name].split()[2] if name in rows else self.empty_tree, below)
            rows[name] = "" if subtree == self.empty_tree else f"040000 tree {subtree}"
        made = "".join(f"{about}\t{name}\0" for name, about in rows.items() if about)
        return self.git.text("mktree", "-z", "--missing", stdin=os.fsencode(made))

    def edited_tree(self, commit: _Commit, parents: list[str]) -> str:
        before = self.files(commit.tree)
        inherited = any(self.git("ls-tree", "--full-tree", parent, "--", self.prefix) for parent in parents)
        after = self.edit(before, inherited)
        changes = {
            self.prefix + name: after.get(name) for name in {*before, *after} if before.get(name) != after.get(name)
        }
        return self.replace(commit.tree, changes) if changes else commit.tree

    def base_tree(self, parents: list[str]) -> str:
        return self.git.text("rev-parse", parents[0] + "^{tree}") if parents else self.empty_tree

    def write(self, commit: _Commit, tree: str, parents: list[str]) -> str:
        options = [option for parent in parents for option in ("-p", parent)]
        made = self.git(
            "-c", f"i18n.commitEncoding={commit.encoding}", "commit-tree", tree, *options,
            "-S" if commit.signed else "--no-gpg-sign",
            stdin=commit.message, env=commit.author, interactive=commit.signed,
        )  # fmt: skip
        return made.decode().strip()


def rewrite_unpushed(git: Git, tip: str, prefix: str, first: Collection[str], edit: Edit) -> Rewritten:
    """Apply `edit` to the commits in `first` and their descendants, then move HEAD, if it is still at `tip`."""
    rewriter = _Rewriter(git, prefix, edit)
    # What each rewritten commit became. A dropped one becomes its parent, or nothing.
    became: dict[str, list[str]] = {}
    changed = dropped = 0
    affected = set(first)
    order = []
    listing = git.text("rev-list", "--topo-order", "--reverse", "--parents", tip, "--not", "--remotes")
    for commit_id, *parents in map(str.split, listing.splitlines()):
        if commit_id in affected or not affected.isdisjoint(parents):
            affected.add(commit_id)
            order.append(commit_id)
    raw = dict(read_objects(git, order, MAX_COMMIT_BYTES))
    for commit_id in order:
        commit = _parse(commit_id, raw[commit_id])
        parents = list(dict.fromkeys(new for old in commit.parents for new in became.get(old, [old])))
        tree = rewriter.edited_tree(commit, parents)
        emptied = len(parents) < 2 and tree == rewriter.base_tree(parents)
        was_empty = len(commit.parents) < 2 and commit.tree == rewriter.base_tree(commit.parents)
        # A branch needs a commit, so its only one stays, though empty.
        if emptied and not was_empty and (parents or commit_id != tip):
            became[commit_id] = parents
            dropped += 1
        else:
            became[commit_id] = [rewriter.write(commit, tree, parents)]
            changed += 1
    new_tip = became.get(tip, [tip])[0]
    git("update-ref", "--create-reflog", "-m", "gitproj undo --rewrite", "HEAD", new_tip, tip)
    return Rewritten(new_tip, changed, dropped)
