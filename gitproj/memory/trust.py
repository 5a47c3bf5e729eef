"""Telling the files that gitproj did not write here apart: a person's own, the team's, and a stranger's."""

import os
from contextlib import suppress
from typing import NamedTuple

from gitproj.errors import BadFile, GitError
from gitproj.git import objects
from gitproj.git.repo import trusted_tips
from gitproj.memory.location import Location
from gitproj.state import settings
from gitproj.store import stamps
from gitproj.store.entry import Entry, derived_id, fingerprint
from gitproj.store.render import MAX_FILE_BYTES

# git's files and folders that change when a trusted branch moves.
_REFS = ("packed-refs", "reftable", "refs/heads", "refs/remotes/origin", "refs/remotes/upstream")


class Candidate(NamedTuple):
    name: str
    entries: list[Entry]
    # It has none of the ids that gitproj makes.
    typed: bool
    # Ids that some other file has too.
    doubled: set[str]


class Verdict(NamedTuple):
    held: set[Entry]
    # Files that were written in this clone, and are not in the ledger yet.
    made_here: set[str]
    # False if git could not be asked, so that everything in doubt is held back for now.
    sure: bool = True


def proof_of(token: str, entry: Entry) -> str:
    """Shows that an entry was written here, where a sandbox forbids writing the ledger.

    Nobody else can work it out, since the checkout's token is in no commit.
    """
    return derived_id(token, fingerprint(entry))


def is_written_here(location: Location, entry: Entry) -> bool:
    """Whether this version of the entry was written or accepted in this clone."""
    known = location.ledger.fingerprints_of(entry.id) + location.records.fingerprints_of(entry.id)
    return bool(known) and fingerprint(entry) in known


def named_branches() -> list[str]:
    return settings.get("trusted-branches").replace(",", " ").split()


def grounds(location: Location) -> int:
    """Changes whenever a verdict may."""
    paths = [location.ledger.path, location.records.path]
    if repo := location.repo:
        paths += [os.path.join(repo.common_dir, name) for name in _REFS] + [os.path.join(repo.git_dir, "index")]
    found = [stamps.lasting_stamp_at(path) for path in paths]
    return stamps.UNSURE if stamps.UNSURE in found else hash((*found, *"".join(named_branches()).encode()))


def judge(location: Location, candidates: list[Candidate]) -> Verdict:
    if not location.repo:
        return Verdict(set(), {candidate.name for candidate in candidates})
    proofs = location.store.proofs()
    tokens = {location.project.token, *location.ledger.tokens()} if proofs else ()
    made_here: set[str] = set()
    doubtful = []
    for candidate in candidates:
        unknown = [entry for entry in candidate.entries if not is_written_here(location, entry)]
        unproven = [entry for entry in unknown if not any(proof_of(token, entry) in proofs for token in tokens)]
        if unproven:
            doubtful.append(candidate._replace(entries=unproven))
        elif unknown:
            made_here.add(candidate.name)
    try:
        verdict = _ask_git(location, doubtful) if doubtful else Verdict(set(), set())
    except GitError:
        verdict = Verdict({entry for candidate in doubtful for entry in candidate.entries}, set(), sure=False)
    return verdict._replace(made_here=verdict.made_here | made_here)


def _ask_git(location: Location, candidates: list[Candidate]) -> Verdict:
    git, index = location.git, location.index
    tracked, modified = index.tracked(), index.modified()
    tips = trusted_tips(git, named_branches())
    # What the team had when this branch left it still counts, though the team may have deleted it since.
    tips = sorted({*tips, *objects.fork_point(git, tips)})
    staged_by_team = {name for tip in tips for name in tracked - index.differing_from(tip)}
    as_staged = tracked - modified
    committed = [candidate for candidate in candidates if candidate.name in as_staged]
    verdict = Verdict({entry for one in committed if one.name not in staged_by_team for entry in one.entries}, set())
    loose = [candidate for candidate in candidates if candidate.name not in as_staged]
    if not loose:
        return verdict
    blobs = objects.blobs_of(git, [os.path.join(location.store.path, candidate.name) for candidate in loose])
    known = set(objects.resolve(git, blobs))
    at_tips = set(objects.resolve(git, [f"{tip}:{index.prefix}{one.name}" for tip in tips for one in loose]))
    for candidate, blob in zip(loose, blobs, strict=True):
        if blob in at_tips:
            continue
        if blob in known:  # it came in a commit, and was then applied, reset or stashed
            held = candidate.entries
        elif candidate.name in tracked:
            # Attributes can make git call a stranger's file modified, so an edit counts only of a trusted file.
            is_trusted = candidate.name in staged_by_team or _staged_is_own(location, candidate.name)
            held = [] if is_trusted else candidate.entries
        else:
            held = [entry for entry in candidate.entries if not _is_typed(location, candidate, entry)]
        verdict.held.update(held)
        if not held:
            verdict.made_here.add(candidate.name)
    return verdict


def _is_typed(location: Location, candidate: Candidate, entry: Entry) -> bool:
    """Whether a person typed this entry of a private file, or edited one that was written here."""
    if candidate.typed or location.records.has_copy(location.key, candidate.name):
        return True
    return bool(location.ledger.fingerprints_of(entry.id)) and entry.id not in candidate.doubled


def _staged_is_own(location: Location, name: str) -> bool:
    from gitproj.git.history import read_objects
    from gitproj.store.parse import parse_file

    staged = objects.resolve(location.git, [f":0:{location.index.prefix}{name}"])
    for _, data in read_objects(location.git, filter(None, staged), MAX_FILE_BYTES):
        with suppress(BadFile):
            entries = parse_file(name, data or b"").entries
            return bool(entries) and all(is_written_here(location, entry) for entry in entries)
    return False
