"""The check before a push: does it send a secret, or something that a person has taken back?"""

from collections.abc import Iterator
from contextlib import suppress

from gitproj import text
from gitproj.errors import BadFile, GitError
from gitproj.git import history, remotes
from gitproj.git.history import Version
from gitproj.memory.checkout import Checkout
from gitproj.memory.scrub import Committed
from gitproj.memory.taken_back import Fate, TakenBack
from gitproj.sharing.sent import Contents
from gitproj.store.entry import Kind
from gitproj.store.folder import NAME
from gitproj.store.render import MAX_FILE_BYTES
from gitproj.store.secrets import redact

_SENDS = {
    Fate.UNDONE: "{} that you undid",
    Fate.REMOVED: "{} that you removed",
    Fate.EDITED: "words that you edited out of {}",
}


def push_objections(checkout: Checkout, remote_name: str, remote_url: str, listing: str) -> list[str]:
    """Why this push should not be made, each with its fix. The arguments and the listing are the pre-push hook's."""
    push = remotes.read_push(checkout.git, remote_name, remote_url, listing)
    if not push.sent:
        return []
    revisions = [*push.sent, "--not", *push.there]
    objections = _objections(checkout, revisions, push.sent)
    if objections:
        # The destination may have the commits on a branch that has no tracking ref here.
        with suppress(GitError):
            commits = [
                version.commit for version in history.versions(checkout.git, checkout.git_index.prefix, revisions)
            ]
            if answer := remotes.ask(checkout.git, remote_url, commits):
                return _objections(checkout, [*revisions, *answer], push.sent)
    return objections


def _objections(checkout: Checkout, revisions: list[str], tips: list[str]) -> list[str]:
    contents = Contents(history.steps(checkout.git, checkout.git_index.prefix, revisions))
    if not contents.versions:
        return []
    files = contents.read(checkout)
    objections = list(_taken_back(checkout, files, tips))
    for version in _with_secrets(checkout, contents.versions, files):
        commit = version.commit[:10]
        # A file's name holds its entry's words, which may be a stranger's.
        place = f"{NAME}/" if checkout.for_assistant else f"{NAME}/{version.name}"
        objections.append(
            f"commit {commit} holds a secret in {place}. Remove it from the file, "
            f"then amend that commit (`git commit --amend`, or `git rebase -i {commit}^`)."
        )
    return objections


def _taken_back(checkout: Checkout, files: list[Committed], tips: list[str]) -> Iterator[str]:
    memory = None
    with suppress(BadFile):
        memory = checkout.load()
    taken_back = TakenBack(checkout, memory)
    found = [(version, entry, taken_back.fate(entry)) for version, file in files for entry in file.entries]
    # A closing that went with its todo says nothing by itself.
    found = [(version, entry, fate) for version, entry, fate in found if fate]
    found = [(version, e, fate) for version, e, fate in found if (e.kind, fate) != (Kind.CLOSING, Fate.REMOVED)]
    if not found:
        return
    rewritable = history.commit_ids(checkout.git, [*tips, "--not", "--remotes"])
    for wanted, sends in _SENDS.items():
        if ids := {entry.id for version, entry, fate in found if fate == wanted and version.commit in rewritable}:
            yield (
                f"it would send {sends.format(text.count(len(ids), 'entry'))}. "
                "With that branch checked out, run `gitproj undo --rewrite-only`."
            )
    elsewhere = {entry.id for version, entry, _ in found if version.commit not in rewritable}
    # What a teammate undid is no reason to stop a fork from catching up.
    if own := elsewhere & (checkout.undone_ids() | taken_back.removed | taken_back.edited):
        yield (
            f"it would send {text.count(len(own), 'entry')} that you undid, removed or edited, and that only another "
            "remote has. Commits that were pushed anywhere are never rewritten: push a branch without them "
            "(`git merge --squash`, a commit and `gitproj undo --rewrite-only` make one), "
            "or send them anyway with `git push --no-verify`."
        )


def _with_secrets(checkout: Checkout, versions: list[Version], files: list[Committed]) -> Iterator[Version]:
    yield from (version for version, file in files if file.secrets)
    parsed = {version.blob for version, _ in files}
    others = {version.blob: version for version in versions if version.blob not in parsed}
    for blob, data in history.read_objects(checkout.git, others, 10 * MAX_FILE_BYTES):
        _, secrets = redact((data or b"").decode(errors="replace"))
        if secrets:
            yield others[blob]
