"""How far each entry has travelled, and what a push would send."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from gitproj import text
from gitproj.errors import BadFile
from gitproj.git import history
from gitproj.git.repo import default_branches
from gitproj.memory import scrub
from gitproj.memory.checkout import Checkout
from gitproj.memory.view import Memory, oldest_first
from gitproj.sharing import publish
from gitproj.store.entry import Entry, Kind
from gitproj.store.folder import NAME, is_entry_file
from gitproj.store.render import MAX_FILE_BYTES
from gitproj.store.secrets import redact
from gitproj.transfer.export import markdown_sections

PRIVATE, STAGED, UNPUSHED, PUSHED = "private", "staged", "unpushed", "pushed"


class Outgoing(NamedTuple):
    """Closings are given the text of their todo."""

    unpushed: list[Entry]
    staged: list[Entry]
    private: list[Entry]
    # Private, and recorded on other branches.
    elsewhere: list[Entry]
    # How many undone entries the unpushed commits still hold.
    undone: int = 0

    def as_json(self) -> dict[str, Any]:
        groups = {UNPUSHED: self.unpushed, STAGED: self.staged, PRIVATE: self.private + self.elsewhere}
        return {name: [entry.as_json() for entry in entries] for name, entries in groups.items()} | {
            "undone": self.undone
        }


def file_states(checkout: Checkout) -> dict[str, str]:
    """The state of each tracked file. All others are private."""
    if not checkout.repo:
        return {}
    index = checkout.index
    unpushed = {version.name for version in history.versions(checkout.git, index.prefix, history.UNPUSHED)}
    staged = index.differing_from(checkout.head().commit)
    return {name: STAGED if name in staged else UNPUSHED if name in unpushed else PUSHED for name in index.tracked()}


def readable(memory: Memory, entries: Iterable[Entry]) -> list[Entry]:
    """Oldest first, with each closing given the text of its todo, and without what has no text."""
    todos = memory.by_kind[Kind.TODO]
    named = (e._replace(text=todos[e.closes].text) if e.closes in todos else memory.with_state(e) for e in entries)
    return oldest_first(entry for entry in named if entry.text and entry.kind != Kind.UNDONE)


def outgoing(checkout: Checkout, memory: Memory) -> Outgoing:
    states = file_states(checkout)
    due, elsewhere = publish.waiting(memory, set(states), checkout.head())
    unpushed, staged = ([e for e in memory.everything() if states.get(e.file) == state] for state in (UNPUSHED, STAGED))
    groups = (readable(memory, group) for group in (unpushed, staged, due, elsewhere))
    return Outgoing(next(groups), next(groups), next(groups), next(groups), scrub.undone_but_unpushed(checkout, memory))


def as_markdown(checkout: Checkout, memory: Memory) -> str:
    """For a pull request: what this branch adds to the default branch, pushed or not, and what it is about to."""
    found = outgoing(checkout, memory)
    entries = found.unpushed + found.staged + found.private
    if checkout.repo and (tips := [tip for tip in default_branches(checkout.git) if tip != checkout.head().commit]):
        own = {
            version.name for version in history.versions(checkout.git, checkout.index.prefix, ["HEAD", "--not", *tips])
        }
        entries += readable(memory, (entry for entry in memory.everything() if entry.file in own))
    entries = oldest_first({entry.id: entry for entry in entries}.values())
    sections = {
        "Decisions": [e for e in entries if e.kind == Kind.DECISION],
        "Todos opened": [e for e in entries if e.kind == Kind.TODO and not e.done],
        "Todos closed": list({e.closes: e for e in entries if e.kind == Kind.CLOSING}.values()),
    }
    return "\n\n".join(markdown_sections(sections)) or "No decisions or todos go with this branch."


def push_objections(checkout: Checkout, revisions: Sequence[str]) -> list[str]:
    """Why these commits should not be pushed, each with its fix."""
    from gitproj.store.parse import parse_file

    versions = history.versions(checkout.git, checkout.index.prefix, revisions)
    ids = checkout.undos.undone_ids()
    with suppress(BadFile):
        ids = checkout.load().undone
    objections = []
    if undone := scrub.held_by(checkout, revisions, ids):
        objections.append(
            f"it would send {text.count(len(undone), 'entry')} that you undid. "
            "With that branch checked out, run `gitproj undo --rewrite-only`."
        )
    by_blob = {version.blob: version for version in versions}
    for blob, data in history.read_objects(checkout.git, by_blob, 10 * MAX_FILE_BYTES):
        version = by_blob[blob]
        if data is None:
            continue
        secrets = redact(data.decode(errors="replace"))[1]
        if secrets and is_entry_file(version.name):
            with suppress(BadFile):  # YAML's own quotes and escapes can look like a password
                secrets = parse_file(version.name, data).secrets
        if secrets:
            objections.append(
                f"commit {version.commit[:10]} holds a secret in {NAME}/{version.name}. Remove it from the file, "
                f"then amend that commit (`git commit --amend`, or `git rebase -i {version.commit[:10]}^`)."
            )
    return objections
