"""The log lines that commits took out of `log/`."""

from contextlib import suppress

from gitproj.errors import StateError
from gitproj.git import trees
from gitproj.git.repo import has_commit
from gitproj.light_typing import Any
from gitproj.memory import blobs
from gitproj.memory.checkout import Checkout
from gitproj.memory.trust import is_written_here, trunk_tips
from gitproj.store.entry import Entry, pack, unpack

# Packed lines by the commit that took them out, oldest commit first.
type _ByCommit = dict[str, list[dict[str, Any]]]


def deleted_lines(checkout: Checkout) -> list[Entry]:
    """Oldest deletion first. A line is marked `held` if only an unmerged commit vouches for it."""
    head = checkout.head().commit
    by_commit = _up_to(checkout, head) if head else {}
    if not by_commit:
        return []
    unmerged = trees.commits_only_in(checkout.git, head, trunk_tips(checkout))
    lines = []
    for commit, packed in by_commit.items():
        for line in map(unpack, packed):
            held = commit in unmerged and not is_written_here(checkout, line)
            lines.append(line._replace(held=True) if held else line)
    return lines


def _up_to(checkout: Checkout, head: str) -> _ByCommit:
    """Only the commits that HEAD has gained or lost since last time are read."""
    memo = f"deleted lines {checkout.key}"
    last_head, by_commit = checkout.records.memo(memo) or ("", {})
    if last_head == head:
        return dict(by_commit)
    if not checkout.tracked_under("format.yaml"):
        return {}
    if has_commit(checkout.git, last_head):
        abandoned = trees.commits_only_in(checkout.git, last_head, [head])
        found = {commit: lines for commit, lines in by_commit.items() if commit not in abandoned}
        found |= _read(checkout, [head, f"^{last_head}"])
    else:
        found = _read(checkout, [head])
    with suppress(StateError):
        checkout.records.save_memo(memo, (head, found))
    return found


def _in_log(files: list[trees.Blob]) -> list[trees.Blob]:
    return [blob for blob in files if blob.name.startswith("log/")]


def _read(checkout: Checkout, revisions: list[str]) -> _ByCommit:
    """A line that its commit folded into another file has not left, so each line is parsed only when it does."""
    deletions: dict[str, tuple[list[trees.Blob], list[trees.Blob]]] = {}
    for commit in reversed(trees.commits(checkout.git, checkout.git_index.prefix, revisions)):
        added = _in_log(commit.after)
        still_there = {blob.name for blob in added}
        if deleted := [blob for blob in _in_log(commit.before) if blob.name not in still_there]:
            deletions[commit.id] = (deleted, added)

    involved = (blob for deleted, added in deletions.values() for blob in deleted + added)
    ids = {blob: blobs.ids_in(blob.name, data) for blob, data in blobs.read(checkout.git, involved)}
    leaving: dict[str, dict[trees.Blob, set[str]]] = {}
    for commit_id, (deleted, added) in deletions.items():
        folded = {line_id for blob in added for line_id in ids.get(blob, ())}
        if gone := {blob: ids[blob] - folded for blob in deleted if blob in ids and not ids[blob] <= folded}:
            leaving[commit_id] = gone

    to_parse = (blob for gone in leaving.values() for blob in gone)
    lines = {blob: blobs.entries_in(blob.name, data) for blob, data in blobs.read(checkout.git, to_parse)}
    return {
        commit_id: [pack(line._replace(file="")) for blob in gone for line in lines[blob] if line.id in gone[blob]]
        for commit_id, gone in leaving.items()
    }
