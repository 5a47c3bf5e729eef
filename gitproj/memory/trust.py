"""Telling the files that gitproj did not write here apart: a person's own, the team's, and a stranger's."""

import os
from contextlib import suppress

from gitproj.errors import GitError, StateError
from gitproj.git import objects
from gitproj.git.repo import TEAM_REMOTES, Repo, trusted_tips
from gitproj.light_typing import NamedTuple
from gitproj.memory.location import Location
from gitproj.state import settings
from gitproj.state.index import Origin
from gitproj.store import stamps
from gitproj.store.entry import Entry, derived_id, fingerprint, seal
from gitproj.store.render import MAX_FILE_BYTES

# git's files and folders that change when a trusted branch moves.
_REFS = ("packed-refs", "reftable", "refs/heads", *(f"refs/remotes/{remote}" for remote in TEAM_REMOTES))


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
    return derived_id(token, seal(entry))


def is_written_here(location: Location, entry: Entry) -> bool:
    """Whether this version of the entry was written or accepted in this clone."""
    known = location.ledger.fingerprints_of(entry.id) + location.records.fingerprints_of(entry.id)
    # The first release recorded the plain fingerprint.
    return bool(known) and (seal(entry) in known or fingerprint(entry) in known)


def _as_copied(location: Location, name: str) -> tuple[Entry, ...]:
    """What the file held when it was last this user's."""
    if not (data := location.records.copy_of(location.key, name)):
        return ()
    from gitproj.memory.blobs import entries_in

    return entries_in(name, data)


def _needs_a_copy(location: Location, candidate: Candidate) -> bool:
    """Of a file that is this clone's own."""
    # Only the ledger knows it: the writer was killed, was another user, or has lost their state folder.
    if not all(location.records.fingerprints_of(entry.id) for entry in candidate.entries):
        return True
    # A comment changes nothing that an entry says, but makes an automatic one a person's.
    taken_over = {entry.id for entry in candidate.entries if entry.session and not entry.automatic}
    copied = _as_copied(location, candidate.name) if taken_over else ()
    return any(entry.automatic and entry.id in taken_over for entry in copied)


def named_branches() -> list[str]:
    return settings.get("trusted-branches").replace(",", " ").split()


def trunk_tips(location: Location) -> list[str]:
    """The commits at the tips of the branches that the team merges into, with those that the user has named."""
    return trusted_tips(location.git, named_branches())


def _stamp(paths: list[str]) -> int:
    found = [stamps.lasting_stamp_at(path) for path in paths]
    if stamps.UNSURE in found:
        return stamps.UNSURE
    # The names go in as numbers, since the hash of a string differs from one process to the next.
    return hash((*found, *" ".join(named_branches()).encode()))


def _ref_paths(repo: Repo) -> list[str]:
    return [os.path.join(repo.common_dir, name) for name in _REFS]


def grounds(location: Location) -> int:
    """Changes whenever a verdict may."""
    paths = [location.ledger.path, location.records.path]
    if repo := location.repo:
        paths += [*_ref_paths(repo), os.path.join(repo.git_dir, "index")]
    return _stamp(paths)


def _noted_tips(location: Location) -> set[str]:
    """The commits on whose strength files in the index were trusted."""
    return set(str(location.memory_index.fact("trusted tips") or "").split())


def _note_tips(location: Location, tips: set[str]) -> None:
    location.memory_index.set_fact("trusted tips", " ".join(sorted(tips)))


def reconsider(location: Location) -> None:
    """Have the files of commits that have left the trusted branches judged again, as when a merge was reset."""
    index = location.memory_index
    if not ((before := _noted_tips(location)) and location.repo):
        return
    stamp = _stamp(_ref_paths(location.repo))
    if stamp != stamps.UNSURE and stamp == index.fact("trusted refs"):
        return
    tips = set(trunk_tips(location))
    if gone := before - tips:
        from gitproj.git.history import steps

        left = steps(location.git, location.git_index.prefix, [*gone, *(f"^{tip}" for tip in tips)])
        sql = "UPDATE files SET origin = ? WHERE place = '' AND name = ?"
        index.run_each(sql, [(Origin.NEW, name) for name in {step.name for step in left}])
    _note_tips(location, tips)
    index.set_fact("trusted refs", stamp)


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
            # The first release's fingerprints leave out keys that count now, but its copies have them.
            copied = set(map(seal, _as_copied(location, candidate.name)))
            unproven = [entry for entry in unproven if seal(entry) not in copied]
        if unproven:
            doubtful.append(candidate._replace(entries=unproven))
        elif unknown or _needs_a_copy(location, candidate):
            made_here.add(candidate.name)
    try:
        verdict = _ask_git(location, doubtful) if doubtful else Verdict(set(), set())
    except GitError:
        verdict = Verdict({entry for candidate in doubtful for entry in candidate.entries}, set(), sure=False)
    return verdict._replace(made_here=verdict.made_here | made_here)


def _ask_git(location: Location, candidates: list[Candidate]) -> Verdict:
    git = location.git
    index = location.git_index
    tracked = index.tracked()
    modified = index.modified()
    tips = trunk_tips(location)
    with suppress(StateError):
        _note_tips(location, {*tips, *_noted_tips(location)})
    # What the team had when this branch left it still counts, though the team may have deleted it since.
    tips = sorted({*tips, *objects.fork_points(git, location.head().commit, tips)})
    staged_by_team = {name for tip in tips for name in tracked - index.differing_from(tip)}
    as_staged = tracked - modified
    committed = [candidate for candidate in candidates if candidate.name in as_staged]
    verdict = Verdict({entry for one in committed if one.name not in staged_by_team for entry in one.entries}, set())
    loose = [candidate for candidate in candidates if candidate.name not in as_staged]
    if not loose:
        return verdict
    strangers = location.ledger.strangers()
    blobs = objects.known_blobs(git, [os.path.join(location.store.path, candidate.name) for candidate in loose])
    at_tips = set(objects.resolve(git, [f"{tip}:{index.prefix}{one.name}" for tip in tips for one in loose]))
    for candidate, known in zip(loose, blobs, strict=True):
        if known & at_tips:
            continue
        if known:  # it came in a commit, and was then applied, reset or stashed
            held = candidate.entries
        elif candidate.name in tracked:
            # Attributes can make git call a stranger's file modified, so an edit counts only of a trusted file.
            is_trusted = candidate.name in staged_by_team or _staged_is_own(location, candidate.name)
            held = [] if is_trusted else candidate.entries
        else:
            held = [entry for entry in candidate.entries if not _is_typed(location, candidate, entry)]
        held = [*held, *(entry for entry in candidate.entries if strangers and seal(entry) in strangers)]
        verdict.held.update(held)
        if not held:
            verdict.made_here.add(candidate.name)
    return verdict


def _is_typed(location: Location, candidate: Candidate, entry: Entry) -> bool:
    """Whether a person typed this entry of a private file, or edited one that was written here."""
    if candidate.typed or location.records.copy_of(location.key, candidate.name):
        return True
    return bool(location.ledger.fingerprints_of(entry.id)) and entry.id not in candidate.doubled


def _staged_is_own(location: Location, name: str) -> bool:
    from gitproj.git.history import read_objects
    from gitproj.memory.blobs import entries_in

    staged = objects.resolve(location.git, [f":0:{location.git_index.prefix}{name}"])
    for _, data in read_objects(location.git, filter(None, staged), MAX_FILE_BYTES):
        entries = entries_in(name, data or b"")
        return bool(entries) and all(is_written_here(location, entry) for entry in entries)
    return False
