"""Rewriting one folder in unpushed commits. Only objects are written, until the refs move together at the end."""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from gitproj.errors import GitError
from gitproj.git import worktrees
from gitproj.git.history import read_objects
from gitproj.git.repo import Head, ref_tips, repo_at
from gitproj.git.run import Git

MAX_COMMIT_BYTES = 64_000_000
# Given a folder's files as {name: blob}, and whether a parent has the folder, the files that it should hold.
Edit = Callable[[dict[str, str], bool], Mapping[str, str]]


class Move(NamedTuple):
    ref: str
    old: str
    new: str


class Rewritten(NamedTuple):
    moves: list[Move]
    changed: int
    dropped: int


class _Commit(NamedTuple):
    tree: str
    parents: list[str]
    # The author and the committer, with their dates, so that rewriting one commit twice gives one result.
    people: dict[str, str]
    encoding: str
    signed: bool
    message: bytes


class _Node(NamedTuple):
    mode: str
    kind: str
    id: str


def _parse(commit_id: str, data: bytes | None) -> _Commit:
    head, _, message = (data or b"").partition(b"\n\n")
    headers = [(name, value) for name, _, value in (line.partition(" ") for line in os.fsdecode(head).split("\n"))]
    single = dict(headers)
    people: dict[str, str] = {}
    for role in ("author", "committer"):
        person = re.fullmatch(r"(.*?) ?<(.*)> (\d+ [-+]\d+)", single.get(role, ""))
        if not person:
            raise GitError(f"commit {commit_id} cannot be read, so nothing was rewritten")
        name, email, date = person.groups()
        variable = f"GIT_{role.upper()}"
        people |= {f"{variable}_NAME": name, f"{variable}_EMAIL": email, f"{variable}_DATE": f"@{date}"}
    parents = [value for name, value in headers if name == "parent"]
    signed = "gpgsig" in single or "gpgsig-sha256" in single
    return _Commit(single["tree"], parents, people, single.get("encoding", "UTF-8"), signed, message)


class _Rewriter:
    def __init__(self, git: Git, prefix: str, edit: Edit) -> None:
        self.git = git
        self.prefix = prefix
        self.edit = edit
        self.empty_tree = git.text("mktree")

    def nodes(self, *arguments: str) -> dict[str, _Node]:
        rows = (row.split("\t", 1) for row in self.git.fields("ls-tree", "-z", "--full-tree", *arguments))
        return {path: _Node(*about.split()) for about, path in rows}

    def files(self, tree: str) -> dict[str, str]:
        nodes = self.nodes("-r", tree, "--", self.prefix)
        return {path.removeprefix(self.prefix): node.id for path, node in nodes.items()}

    def replace(self, tree: str, changes: Mapping[str, str | None]) -> str:
        """`tree` with these paths set to these blobs, or taken out."""
        nodes = self.nodes(tree)
        inner: dict[str, dict[str, str | None]] = {}
        for path, blob in changes.items():
            name, _, rest = path.partition("/")
            if rest:
                inner.setdefault(name, {})[rest] = blob
            elif blob:
                nodes[name] = _Node("100644", "blob", blob)
            else:
                del nodes[name]
        for name, below in inner.items():
            old = nodes.pop(name).id if name in nodes else self.empty_tree
            if (subtree := self.replace(old, below)) != self.empty_tree:
                nodes[name] = _Node("040000", "tree", subtree)
        made = "".join(f"{node.mode} {node.kind} {node.id}\t{name}\0" for name, node in nodes.items())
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
        options.append("-S" if commit.signed else "--no-gpg-sign")
        command = ["-c", f"i18n.commitEncoding={commit.encoding}", "commit-tree", tree, *options]
        return self.git(*command, stdin=commit.message, env=commit.people, interactive=commit.signed).decode().strip()


class Graph:
    """The unpushed commits of HEAD and of every local branch, and which of them a rewrite changes."""

    def __init__(self, git: Git, head: Head, pushed: Sequence[str], first: Collection[str]) -> None:
        """`first` are the commits that must change. Their descendants change with them."""
        branches = ref_tips(git, "refs/heads/")
        # Parents before their children.
        self.affected: list[str] = []
        found = set(first)
        order = ("--topo-order", "--reverse", "--parents", "--ignore-missing")
        listing = git.text("rev-list", *order, head.commit, "--branches", "--not", *pushed)
        for commit, *parents in map(str.split, listing.splitlines()):
            if commit in found or not found.isdisjoint(parents):
                found.add(commit)
                self.affected.append(commit)
        # The refs that move, with the tips that they must still be at. Another branch at HEAD's own tip is a copy,
        # most likely made to keep the old commits, so it stays.
        self.tips = {"HEAD": head.commit}
        self.tips |= {ref: tip for ref, tip in branches.items() if tip in found and tip != head.commit}


def write_commits(git: Git, graph: Graph, prefix: str, edit: Edit) -> Rewritten:
    """Apply `edit` to the graph's affected commits. No ref moves."""
    rewriter = _Rewriter(git, prefix, edit)
    # What each rewritten commit became. A dropped one becomes its parent, or nothing.
    became: dict[str, list[str]] = {}
    dropped = 0
    raw = dict(read_objects(git, graph.affected, MAX_COMMIT_BYTES))
    for commit_id in graph.affected:
        commit = _parse(commit_id, raw[commit_id])
        parents = list(dict.fromkeys(new for old in commit.parents for new in became.get(old, [old])))
        tree = rewriter.edited_tree(commit, parents)
        emptied = len(parents) < 2 and tree == rewriter.base_tree(parents)
        was_empty = len(commit.parents) < 2 and commit.tree == rewriter.base_tree(commit.parents)
        # A branch needs a commit, so its only one stays, though empty.
        if emptied and not was_empty and (parents or commit_id not in graph.tips.values()):
            became[commit_id] = parents
            dropped += 1
        else:
            became[commit_id] = [rewriter.write(commit, tree, parents)]
    moves = [Move(ref, old, new) for ref, old in graph.tips.items() for new in became[old]]
    return Rewritten(moves, len(became) - dropped, dropped)


def move_refs(git: Git, moves: Sequence[Move]) -> None:
    """Move all the refs, or none if one has left its old tip. Other worktrees follow their branch."""
    others = {move.ref: move for move in moves if move.ref != "HEAD"}
    following = []
    for path, _commit, ref in worktrees.listed(git) if others else ():
        if not (repo := repo_at(os.path.realpath(path))):
            continue
        there = Git(path)
        # A worktree is detached during a rebase, which could not finish if its branch had moved.
        if (ref in others or not ref) and (operation := repo.operation(there)):
            raise GitError(f"a {operation} is in progress in {path}, so nothing was rewritten", "finish it first")
        if ref in others:
            _follow(there, others[ref], "--dry-run")
            following.append((there, others[ref]))
    commands = "".join(f"update {move.ref} {move.new} {move.old}\n" for move in moves)
    git("update-ref", "--create-reflog", "-m", "gitproj undo --rewrite", "--stdin", stdin=os.fsencode(commands))
    for there, move in following:
        _follow(there, move)


def _follow(git: Git, move: Move, *options: str) -> None:
    """Change the index and the files as a checkout would. Changes to other files stay."""
    try:
        git("update-index", "-q", "--refresh", allow=(1,))
        git("read-tree", "-m", "-u", *options, move.old, move.new)
    except GitError as error:
        cause = f"the worktree {git.folder} cannot follow its branch: {error}"
        raise GitError(cause, "commit or discard the changes to its entries, then run this again") from None
