"""Why a turn happened: what was asked in it or, for a teammate's turn, what the commit that brought it says."""

import os
from collections.abc import Iterable
from contextlib import suppress

from gitproj.errors import GitError, StateError
from gitproj.git import history, origins
from gitproj.git.origins import Origin
from gitproj.memory.blobs import ids_in
from gitproj.memory.checkout import Checkout
from gitproj.memory.trust import trunk_tips
from gitproj.memory.worklog import tracked_files
from gitproj.store.entry import FOLDERS, Entry, Kind
from gitproj.store.render import MAX_FILE_BYTES

_ANY_LOG_FILE = f"{FOLDERS[Kind.WORKLOG]}/lines.yaml"


def with_requests(checkout: Checkout, entries: Iterable[Entry]) -> list[Entry]:
    """The entries in their order. Log lines get `prompt` and `reply`, or else `subject` and `author`, where known."""
    entries = list(entries)
    with suppress(GitError, StateError):
        entries = [_with_turn(checkout, entry) for entry in entries]
        if wanted := _from_teammates(checkout, entries):
            found = _first_commits(checkout, wanted)
            entries = [_with_origin(entry, found.get(entry.id)) for entry in entries]
    return entries


def _with_turn(checkout: Checkout, entry: Entry) -> Entry:
    if entry.kind != Kind.WORKLOG or not (turn := checkout.turns.get(entry.session, entry.turn)):
        return entry
    began_with = checkout.as_indexed(safe=True).request_behind(turn)
    return entry._replace(prompt=turn.prompt, reply=turn.reply, began_with=began_with)


def _with_origin(entry: Entry, origin: Origin | None) -> Entry:
    if not origin or entry.kind != Kind.WORKLOG:
        return entry
    from gitproj.store.secrets import redact

    subject, _secrets = redact(origin.subject)
    return entry._replace(subject=subject, author=origin.author)


def _from_teammates(checkout: Checkout, entries: list[Entry]) -> set[str]:
    """The ids of the log lines that no session here wrote, and that a commit may hold."""
    lines = [entry for entry in entries if entry.kind == Kind.WORKLOG and not entry.prompt]
    if not (lines and checkout.repo):
        return set()
    here = checkout.records.session_checkouts()
    lines = [line for line in lines if line.session not in here]
    tracked = tracked_files(checkout) if lines else set()
    return {line.id for line in lines if not line.file or line.file in tracked}


def _first_commits(checkout: Checkout, wanted: set[str]) -> dict[str, Origin]:
    """Publishing folds a branch's lines into a new file at each commit. A line that only moved was not brought."""
    # A stranger chooses the subjects on their own branch, even of a commit whose entries the user has accepted.
    tips = trunk_tips(checkout) if checkout.for_assistant else [checkout.head().commit]
    if not any(tips):
        return {}
    folder = f"{checkout.git_index.prefix}{FOLDERS[Kind.WORKLOG]}/"
    shallow = os.path.exists(os.path.join(checkout.require_repo().common_dir, "shallow"))
    found: dict[str, Origin] = {}
    for batch in origins.batches(checkout.git, folder, tips, shallow=shallow):
        blobs = (blob for origin in batch for blob in (*origin.added, *origin.removed))
        ids = {
            blob: wanted.intersection(ids_in(_ANY_LOG_FILE, data))
            for blob, data in history.read_objects(checkout.git, blobs, MAX_FILE_BYTES)
            if data
        }
        for origin in batch:
            added = {line_id for blob in origin.added for line_id in ids.get(blob, ())}
            removed = {line_id for blob in origin.removed for line_id in ids.get(blob, ())}
            found |= dict.fromkeys(added - removed, origin)
        if len(found) == len(wanted):
            break
    return found
