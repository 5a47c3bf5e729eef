"""Taking into the ledger, and copying, what was written in this checkout by other means than `Checkout.apply`."""

import json
from contextlib import suppress

from gitproj import text
from gitproj.errors import StateError
from gitproj.git import worktrees
from gitproj.memory.index import rows
from gitproj.memory.location import Location
from gitproj.memory.trust import proof_of
from gitproj.state.database import AMONG
from gitproj.state.index import Origin
from gitproj.store import folder
from gitproj.store.entry import Entry
from gitproj.store.render import File


def without_secrets(file: File) -> File:
    """The file as it may be copied to the state folder."""
    if not file.secrets:
        return file
    from gitproj.store.secrets import redact

    clean, _ = redact(text.decode(file.data))
    return file._replace(data=clean.encode())


def accept(location: Location, entries: list[Entry]) -> None:
    """Count these versions of the entries as this clone's own. Raises StateError if neither record can be written."""
    try:
        location.records.accept(entries)
    except StateError:
        location.ledger.note_written(entries)
    else:
        with suppress(StateError):
            location.ledger.note_written(entries)


def join_ledger(location: Location) -> None:
    """Give the ledger this user's token, and what their own records know, if it lacks them."""
    ledger = location.ledger
    token = location.project.token
    if not location.key and location.store.exists(".gitignore"):
        location.store.add_token(token)  # `git stash --all` drops it
    if token in ledger.tokens():
        return
    if location.repo:
        with suppress(OSError):
            worktrees.exclude(location.repo, folder.NAME)
    with ledger.change():
        ledger.note_fingerprints(location.records.fingerprints())
        ledger.note_undone(location.undos.undone_ids())
        ledger.add_token(token)


def take_in(location: Location) -> None:
    """Files that a person typed or edited, or that a sandbox wrote, as the index last saw them."""
    index = location.memory_index
    store = location.store
    sql = "SELECT name, secrets FROM files WHERE origin != 'settled' AND origin = ? AND place = ''"
    if not (secrets := dict(index.rows(sql, Origin.MADE_HERE))):
        return
    names = json.dumps(list(secrets))
    entries = list(rows.select(index, f"place = '' AND file IN {AMONG}", names).values())
    new = [entry for entry in entries if entry.automatic and not location.records.fingerprints_of(entry.id)]
    by_file: dict[str, list[Entry]] = {name: [] for name in secrets}
    for entry in entries:
        by_file[entry.file].append(entry)
    copies = [
        File(name, data, tuple(by_file[name]), secrets[name]) for name in secrets if (data := store.read_bytes(name))
    ]
    from gitproj.memory import namesakes

    for file in copies:
        namesakes.before_copying(location, file)
    with location.records.change():
        location.copies.keep(location.key, map(without_secrets, copies))
        location.records.note_activity(location.key, new)
        accept(location, entries)
    sql = f"UPDATE files SET origin = ? WHERE place = '' AND origin = ? AND name IN {AMONG}"
    index.run(sql, Origin.SETTLED, Origin.MADE_HERE, names)
    if proofs := store.proofs():
        for proof in proofs.intersection(proof_of(location.project.token, entry) for entry in entries):
            store.remove_proof(proof)
