"""Looking for what is wrong, in the registry, the project's files, and the wiring of assistants and git."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gitproj import clock, text
from gitproj.assistants import registry as assistants
from gitproj.errors import BadFile, GitprojError, describe, hint_of
from gitproj.git import objects
from gitproj.git.reflog import branch_tips
from gitproj.git.run import check_version
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.detect import Detection, Reason, present_root
from gitproj.memory.intake import without_secrets
from gitproj.memory.revise import removal
from gitproj.memory.rules import Memory
from gitproj.recall.context import pinned_left_out
from gitproj.session.caller import Caller
from gitproj.setup import packagers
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
    traceback: str = ""

    def as_json(self) -> dict[str, Any]:
        shown = {"what": self.what, "fix": self.fix, "problem": self.is_problem, "fixable": bool(self.repair)}
        return shown | {"traceback": self.traceback or None}


def _failed(error: Exception) -> Finding:
    return Finding(describe(error), hint_of(error) or "remove that cause")


def examine(caller: Caller, name: str | None) -> list[Finding]:
    findings: list[Finding] = []
    project = ""
    try:
        found = caller.detect(name)
        project = found.project.id if found.project else ""
        findings += _registry(found, others=not caller.is_assistant)
        # One by one, so that a check that fails does not hide what was found before it.
        for finding in _project(found, caller):
            findings.append(finding)
    except (GitprojError, OSError) as error:
        findings.append(_failed(error))
    try:
        findings += _assistants()
    except (GitprojError, OSError) as error:
        findings.append(_failed(error))
    distinct = {(failure.doing, failure.cause): failure for failure in failures.recent(project)}
    for failure in list(distinct.values())[-_SHOWN_FAILURES:]:
        what = f"{failure.doing} failed {clock.age(failure.at)}: {failure.cause}"
        fix = "remove that cause; `gitproj doctor --fix` then clears the record"
        findings.append(Finding(what, fix, repair=partial(failures.clear, project), traceback=failure.traceback))
    return findings


def _registry(found: Detection, *, others: bool) -> Iterator[Finding]:
    if found.reason == Reason.AMBIGUOUS:
        yield Finding(found.why, "archive one of them: `gitproj archive NAME`")
    for project in Registry().projects:
        if project.archived or present_root(project) or not (others or project == found.detached):
            continue
        about = f"the root of {project.name}, {project.root},"
        untrack = f"`gitproj untrack {project.name}`"
        if Path(project.root).is_dir():
            fix = f"run `gitproj restore` there, or `git stash pop` after `git stash --all`; or {untrack}"
            yield Finding(f"{about} has lost its .ankita/", fix)
        else:
            yield Finding(f"{about} is gone", f"run `gitproj status` where it moved to, or {untrack}")


def _project(found: Detection, caller: Caller) -> Iterator[Finding]:
    root = found.root or found.offer or str(Path.cwd())
    if found.project:
        checkout = found.checkout()
        checkout.for_assistant = caller.is_assistant
        memory = checkout.load()
        checkout.take_in()
        yield from _files(checkout, memory)
        yield from _setup(checkout, memory)
    elif Path(root, NAME).exists(follow_symlinks=False):
        # A fresh clone, as in CI: its files are checked without tracking it.
        checkout = Checkout(Registered(derived_id(root), "", root, ""))
        checkout.for_assistant = caller.is_assistant
        checkout.memory_index.path = ":memory:"
        yield from (finding._replace(repair=None) for finding in _files(checkout, checkout.load()))


def _setup(checkout: Checkout, memory: Memory) -> Iterator[Finding]:
    if checkout.repo:
        check_version(checkout.git)
    if lost := restore.lost(checkout, memory):
        what = f"missing from the work tree and from every branch: {text.count(len(lost), 'entry')}"
        yield Finding(what, "`gitproj restore` brings them back; `gitproj restore --forget` gives them up")
    for problem in share.wiring_problems(checkout):
        repair = partial(share.repair_wiring, checkout) if problem.repairable else None
        yield Finding(problem.what, problem.fix, repair=repair)
    # A new worktree gets its .gitignore when something is first written there.
    should_have_one = checkout.store.exists(".lock" if checkout.key else "")
    if should_have_one and not checkout.store.is_private():
        yield Finding(f"{NAME}/.gitignore is missing or changed", "make it say `*`", repair=checkout.prepare)
    for exposure in packagers.exposures(checkout.root):
        yield Finding(exposure.what, f"exclude {NAME} in {exposure.file}", repair=exposure.repair)
    if left_out := pinned_left_out(checkout):
        what = f"the brief has no room for {text.count(left_out, 'pinned entry')}"
        yield Finding(what, "shorten some, or `gitproj edit --unpin`", is_problem=False)
    checkout.records.require_writable()


def _files(checkout: Checkout, memory: Memory) -> Iterator[Finding]:
    findings = list(_faults_in_files(checkout, memory))
    if not checkout.for_assistant:
        yield from findings
    elif findings:  # a file's name, and an error in it, are words that a stranger may have chosen
        what = f"the files in {NAME}/ have {text.count(len(findings), 'fault')}"
        is_problem = any(finding.is_problem for finding in findings)
        yield Finding(what, "the user sees them by running `gitproj doctor` in a terminal", is_problem)


def _faults_in_files(checkout: Checkout, memory: Memory) -> Iterator[Finding]:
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
        repair = None if memory.scan.problems else partial(_remove, checkout, closing)
        yield Finding(what, "delete it", repair=repair)
    for entry in memory.scan.entries:
        if (shown := memory.by_kind[entry.kind].get(entry.id)) and shown.text != entry.text:
            what = f"{NAME}/{entry.file} repeats the id {entry.id} of {NAME}/{shown.file}, so its text is not shown"
            yield Finding(what, "delete its `id` line to make it an entry of its own")


def _orphans(checkout: Checkout, memory: Memory) -> list[Entry]:
    todos = {entry.id for entry in memory.scan.entries if entry.kind == Kind.TODO}
    orphans = [closing for closing in memory.by_kind[Kind.CLOSING].values() if closing.closes not in todos]
    if not (orphans and checkout.repo):
        return orphans
    # A private closing stays in the work tree while its todo is on another branch, or was written here and is lost.
    tracked = checkout.git_index.tracked()
    tips = set(branch_tips(checkout.git).values())

    def has_todo_elsewhere(closing: Entry) -> bool:
        stem, _, _ = closing.file.rpartition(".done-")
        todo_file = f"{checkout.git_index.prefix}{stem}.yaml"
        return any(objects.resolve(checkout.git, [f"{tip}:{todo_file}" for tip in tips]))

    return [
        closing
        for closing in orphans
        if closing.file in tracked
        or not (checkout.ledger.fingerprints_of(closing.closes) or has_todo_elsewhere(closing))
    ]


def _remove(checkout: Checkout, entry: Entry) -> None:
    with checkout.writing() as memory:
        checkout.apply(removal(checkout, memory, [entry]))


def _remove_secrets(checkout: Checkout, name: str) -> None:
    with checkout.writing():
        file = checkout.store.read(name)
        data = without_secrets(file).data
        written = file.entries[0].at if file.entries else ""
        # At the start of an unquoted value, the usual mark would open a list.
        for spelling in (data, data.replace(MARK.encode(), b"redacted")):
            with suppress(BadFile):
                clean = parse_file(name, spelling, written)
                if not clean.secrets and len(clean.entries) == len(file.entries):
                    change = Change()
                    change.replace(name, clean)
                    checkout.apply(change)
                    return


def _assistants() -> Iterator[Finding]:
    for state in map(wiring, assistants.names()):
        title = assistants.title(state.host)
        command = f"run `gitproj install {state.host}`"
        if state.outdated or (state.broken and state.wired):
            yield Finding(f"{title}: {state.problem}", command, state.broken, repair=partial(install, state.host))
        elif state.broken:
            yield Finding(f"{title}: {state.problem}", "fix that file")
        elif state.problem:
            yield Finding(f"{title} is wired, but its hooks are not firing", state.problem, is_problem=False)
        elif state.found and not state.wired:
            yield Finding(f"{title} is on this machine, and is not wired", command, is_problem=False)
