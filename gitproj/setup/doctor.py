"""Looking for what is wrong, in the registry, the project's files, and the wiring of assistants and git."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from gitproj import clock, text
from gitproj.assistants.event import HOSTS, TITLES
from gitproj.errors import BadFile, GitprojError, describe, hint_of
from gitproj.git.history import versions
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.detect import Detection, detect
from gitproj.memory.revise import removal
from gitproj.memory.trust import without_secrets
from gitproj.memory.view import Memory
from gitproj.setup.install import install
from gitproj.setup.wiring import wiring
from gitproj.sharing import share
from gitproj.state import failures
from gitproj.state.registry import Registered, Registry
from gitproj.store.entry import Entry, Kind, derived_id
from gitproj.store.folder import NAME
from gitproj.store.parse import parse_file
from gitproj.store.secrets import MARK
from gitproj.undoing import restore

_SHOWN_FAILURES = 5


class Finding(NamedTuple):
    what: str
    fix: str
    # False for advice, which does not fail the check.
    is_problem: bool = True
    # Carries out the fix, where that loses nothing.
    repair: Callable[[], object] | None = None

    def as_json(self) -> dict[str, Any]:
        return {"what": self.what, "fix": self.fix, "problem": self.is_problem, "fixable": bool(self.repair)}


def _failed(error: Exception) -> Finding:
    return Finding(describe(error), hint_of(error) or "remove that cause")


def examine(name: str | None, pinned: str = "") -> list[Finding]:
    findings: list[Finding] = []
    project = ""
    try:
        found = detect(None, name, pinned=pinned)
        project = found.project.id if found.project else ""
        findings += _registry(found)
        for finding in _project(found):
            findings.append(finding)
    except (GitprojError, OSError) as error:
        findings.append(_failed(error))
    try:
        findings += _assistants()
    except (GitprojError, OSError) as error:
        findings.append(_failed(error))
    for failure in list({(f.doing, f.cause): f for f in failures.recent(project)}.values())[-_SHOWN_FAILURES:]:
        what = f"{failure.doing} failed {clock.age(failure.at)}: {failure.cause}"
        fix = "remove that cause; `gitproj doctor --fix` then clears the record"
        findings.append(Finding(what, fix, repair=partial(failures.clear, project)))
    return findings


def _registry(found: Detection) -> Iterator[Finding]:
    if found.reason == "ambiguous":
        yield Finding(found.why, "archive one of them: `gitproj archive NAME`")
    for project in Registry().projects:
        if not project.archived and not project.is_at_root():
            gone = "has lost its .ankita/" if os.path.isdir(project.root) else "is gone"
            yield Finding(
                f"the root of {project.name}, {project.root}, {gone}",
                f"run `gitproj status` where it moved to, `gitproj restore` there, or `gitproj untrack {project.name}`",
            )


def _project(found: Detection) -> Iterator[Finding]:
    root = found.root or found.offer or os.getcwd()
    if found.project:
        checkout = found.checkout()
    elif os.path.lexists(os.path.join(root, NAME)):
        # A fresh clone, as in CI: its files are checked without tracking it.
        checkout = Checkout(Registered(derived_id(root), "", root, ""))
    else:
        return
    memory = checkout.load() if found.project else Memory(checkout.store.scan(), set(), set())
    for finding in _files(checkout, memory):
        yield finding if found.project else finding._replace(repair=None)
    if not found.project:
        return
    if lost := restore.lost(checkout, memory):
        what = f"{text.count(len(lost), 'entry')} left the work tree before reaching a commit"
        yield Finding(what, "`gitproj restore` brings them back; `gitproj restore --forget` gives them up")
    if checkout.project.share and checkout.repo and (events := share.unwired_events(checkout)):
        what = f"sharing is on, but git does not run gitproj's {' and '.join(events)} hook"
        yield Finding(what, "run `gitproj share on`", repair=partial(share.share_on, checkout))
    if not checkout.store.is_private():
        what = f"{NAME}/.gitignore is missing or changed, so git sees private entries"
        yield Finding(what, "make it say `*`", repair=checkout.store.prepare)
    checkout.records.require_writable()


def _files(checkout: Checkout, memory: Memory) -> Iterator[Finding]:
    for problem in memory.scan.problems.values():
        yield Finding(problem, "fix or delete that file; until then its entries are not shown")
    for name in checkout.store.strays():
        fix = "entries go in .yaml files directly inside notes/, todos/ or decisions/; `gitproj import` reads Markdown"
        yield Finding(f"{NAME}/{name} is not read", fix, is_problem=False)
    for name in sorted(memory.scan.with_secrets):
        fix = "take the secret out; if it was ever pushed, also revoke it"
        yield Finding(f"{NAME}/{name} holds a secret", fix, repair=partial(_remove_secrets, checkout, name))
    for closing in _orphans(checkout, memory):
        what = f"{NAME}/{closing.file} closes the todo {closing.closes}, which does not exist"
        # While a file cannot be read, the todo may be in it.
        yield Finding(what, "delete it", repair=None if memory.scan.problems else partial(_remove, checkout, closing))
    for entry in memory.scan.entries:
        if (shown := memory.by_kind[entry.kind].get(entry.id)) and shown.text != entry.text:
            what = f"{NAME}/{entry.file} repeats the id {entry.id} of {NAME}/{shown.file}, so its text is not shown"
            yield Finding(what, "delete its `id` line to make it an entry of its own")


def _orphans(checkout: Checkout, memory: Memory) -> list[Entry]:
    todos = {entry.id for entry in memory.scan.entries if entry.kind == Kind.TODO}
    orphans = [closing for closing in memory.by_kind[Kind.CLOSING].values() if closing.closes not in todos]
    if orphans and checkout.repo:
        # A private closing stays in the work tree while its todo is on another branch.
        tracked, names = (
            checkout.index.tracked(),
            {v.name for v in versions(checkout.git, checkout.index.prefix, ["--all"])},
        )
        orphans = [c for c in orphans if c.file in tracked or f"{c.file.rpartition('.done-')[0]}.yaml" not in names]
    return orphans


def _remove(checkout: Checkout, entry: Entry) -> None:
    with checkout.writing() as memory:
        checkout.apply(removal(checkout, memory, [entry]))


def _remove_secrets(checkout: Checkout, name: str) -> None:
    with checkout.writing():
        file = checkout.store.read(name)
        data = without_secrets(file).data
        # At the start of an unquoted value, the usual mark would open a list.
        for spelling in (data, data.replace(MARK.encode(), b"redacted")):
            with suppress(BadFile):
                clean, change = parse_file(name, spelling, file.entries[0].at if file.entries else ""), Change()
                if not clean.secrets and len(clean.entries) == len(file.entries):
                    change.replace(name, clean)
                    return checkout.apply(change)


def _assistants() -> Iterator[Finding]:
    for state in map(wiring, HOSTS):
        title, command = TITLES[state.host], f"run `gitproj install {state.host}`"
        if state.broken and state.wired:
            yield Finding(f"{title}: {state.problem}", command, repair=partial(install, state.host))
        elif state.broken:
            yield Finding(f"{title}: {state.problem}", "fix that file")
        elif state.problem:
            yield Finding(f"{title} is wired, but its hooks are not firing", state.problem, is_problem=False)
        elif state.found and not state.wired:
            yield Finding(f"{title} is on this machine, and is not wired", command, is_problem=False)
