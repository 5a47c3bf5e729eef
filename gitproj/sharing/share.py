"""Sharing: memory rides with each commit, and a push is checked first."""

import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from gitproj.errors import StateError
from gitproj.git import hooks
from gitproj.git.hooks_tools import Snippet
from gitproj.memory.checkout import Checkout
from gitproj.state import registry as registries

_SHARE_ON = "run `gitproj share on`"


class Problem(NamedTuple):
    """Something wrong with the git hooks. `repair_wiring` mends those that are `repairable`."""

    what: str
    fix: str
    repairable: bool


class Advice(NamedTuple):
    """A snippet for a file of the user's. Until it is added, the hook runs with the git on PATH only if it `works`."""

    snippet: Snippet
    works: bool


class _Seen(StrEnum):
    """When HEAD was last noted: as the hooks were put in place, or by the pre-commit hook."""

    WIRED = "wired"
    RAN = "ran"


def share_on(checkout: Checkout, *, log: bool | None = None) -> dict[str, str]:
    """Returns the text that the user has to add by hand, by file. `log` says whether log lines are shared too."""
    repair_wiring(checkout)
    with registries.editing() as registry:
        project = registry.named(checkout.project.id)._replace(share=True)
        if log is not None:
            project = project._replace(share_log=log)
        registry.put(project)
    checkout.project = project
    by_hand: dict[str, list[str]] = {}
    for snippet, works in advice(checkout):
        if not works:
            by_hand.setdefault(str(snippet.file), []).append(snippet.text)
    return {file: "\n".join(texts) for file, texts in by_hand.items()}


def repair_wiring(checkout: Checkout) -> None:
    """Put the hooks in place, and upgrade those of an earlier version."""
    repo = checkout.require_repo()
    hooks.Scripts(repo).write()
    for hook in hooks.hooks_of(repo):
        hook.add()
    _note_head(checkout, _Seen.WIRED)


def share_off(checkout: Checkout) -> list[str]:
    """Returns the user's own files that still call gitproj, which now does nothing there."""
    repo = checkout.require_repo()
    with registries.editing() as registry:
        checkout.project = registry.named(checkout.project.id)._replace(share=False)
        registry.put(checkout.project)
    if any(project.share and project.git_dir == repo.common_dir for project in registry.projects):
        return []
    wired = hooks.hooks_of(repo)
    for hook in wired:
        hook.remove()
    hooks.Scripts(repo).remove()
    return sorted({shown(checkout, file) for hook in wired for file in hook.files_that_call()})


def advice(checkout: Checkout) -> list[Advice]:
    found = []
    for hook in hooks.hooks_of(checkout.require_repo()):
        if snippet := hook.snippet():
            found.append(Advice(snippet, works=hook.runs_by_file() or hook.runs_by_config()))
    return found


def files_with_old_lines(checkout: Checkout) -> list[str]:
    """The user's own files in which `repair_wiring` would replace the line that version 0.1.0 asked for."""
    wired = hooks.hooks_of(checkout.require_repo())
    return [shown(checkout, hook.shell.file) for hook in wired if hook.has_old_line()]


def shown(checkout: Checkout, file: Path) -> str:
    """From the repository's top, if the file is inside."""
    top = checkout.require_repo().top
    return file.relative_to(top).as_posix() if file.is_relative_to(top) else str(file)


def wiring_problems(checkout: Checkout) -> list[Problem]:
    """Why a commit might not take memory along, or a push go unchecked. Empty where sharing is off."""
    if not checkout.project.share or not checkout.repo:
        return []
    wired = hooks.hooks_of(checkout.repo)
    scripts = hooks.Scripts(checkout.repo)
    if any(hook.is_outdated() for hook in wired):
        what = "the git hooks are those of gitproj 0.1.0, which can miss a push or disturb your own hooks"
        return [Problem(what, _SHARE_ON, repairable=True)]
    if not scripts.exist():
        return [Problem("sharing is on, but gitproj's git hooks are not in this clone", _SHARE_ON, repairable=True)]
    if not scripts.find_gitproj():
        return [Problem("the git hooks call an installation of gitproj that is gone", _SHARE_ON, repairable=True)]
    problems = [problem for hook in wired if (problem := _problem_of(checkout, hook))]
    if not problems and _missed_a_commit(checkout):
        what = "gitproj's pre-commit hook did not run at the last commit"
        fix = f"`gitproj stage` stages what it missed; unless you skipped the hooks, {_SHARE_ON} and do as it says"
        problems.append(Problem(what, fix, repairable=False))
    return problems


def _problem_of(checkout: Checkout, hook: hooks.Hook) -> Problem | None:
    if hook.runs_by_file():
        return None
    what = f"sharing is on, but git does not run gitproj's {hook.event} hook"
    if hook.runs_by_config():
        if not hook.git_runs_chain:
            return None
        what = f"gitproj's {hook.event} hook is gone from .git/hooks, so a git before 2.54 does not run it"
    if hook.git_runs_chain:
        return Problem(what, _SHARE_ON, repairable=True)
    if snippet := hook.snippet():
        return Problem(what, f"{_SHARE_ON}, and add what it prints to {shown(checkout, snippet.file)}", False)
    fix = f"{shown(checkout, hook.shell.hook)} is missing or not executable: install your hooks again"
    return Problem(what, fix, repairable=False)


def note_hook_ran(checkout: Checkout) -> None:
    _note_head(checkout, _Seen.RAN)


def _mark_name(checkout: Checkout) -> str:
    """Each worktree has its own HEAD."""
    repo = checkout.require_repo()
    return f"pre-commit in {os.path.relpath(repo.git_dir, repo.common_dir)}"


def _note_head(checkout: Checkout, seen: _Seen) -> None:
    with suppress(StateError):  # the hooks work without it
        checkout.ledger.mark(_mark_name(checkout), f"{seen} {checkout.head().commit}")


def _missed_a_commit(checkout: Checkout) -> bool:
    if not (mark := checkout.ledger.marked(_mark_name(checkout))):
        return False
    seen, _, tip = mark.partition(" ")
    return hooks.committed_since(checkout.git, tip, but_for_one=seen == _Seen.RAN)
