"""What git's pre-commit and pre-push hooks do under `gitproj share on`."""

import os
import sys

from gitproj import text
from gitproj.errors import GitprojError, describe
from gitproj.git.repo import repo_at
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import by_folder
from gitproj.sharing import publish
from gitproj.state import failures
from gitproj.state.registry import Registry

# The hook's script lets a push go on at any other exit code, such as that of a missing program.
STOP_THE_PUSH = 3
_LOCK_WAIT = 5.0


def _sharing(top: str) -> list[Checkout]:
    """The projects in this work tree that share."""
    registry = Registry()
    roots = {top} | {os.path.normpath(f"{top}/{project.prefix}") for project in registry.projects if project.share}
    found = [by_folder(registry, root) for root in sorted(roots) if os.path.isdir(root)]
    shared = {one.root: one.checkout() for one in found if one.project and one.project.share}
    return [checkout for checkout in shared.values() if checkout.repo == repo_at(top)]


def pushed_revisions(listing: str) -> list[str]:
    """From pre-push's lines of `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`. Empty when only refs are deleted."""
    rows = [row for line in listing.splitlines() if len(row := line.rsplit(None, 3)) == 4]
    sent, there = ([row[n] for row in rows if row[n].isalnum() and row[n].strip("0")] for n in (1, 3))
    return [*sent, "--not", "--remotes", *there] if sent else []


def run_git_hook(event: str) -> tuple[int, str]:
    """The exit code, and what to tell the user."""
    said, code = [], 0
    revisions = pushed_revisions(os.fsdecode(sys.stdin.buffer.read())) if event == "pre-push" else []
    for checkout in _sharing(os.path.realpath(os.getcwd())):
        try:
            if event == "pre-commit" and not checkout.require_repo().operation(checkout.git):
                said += [f"not staged: {why}" for why in publish.stage(checkout, wait=_LOCK_WAIT).refused]
            elif revisions:
                from gitproj.sharing.outgoing import push_objections

                if objections := push_objections(checkout, revisions):
                    said += [f"push stopped: {objection}" for objection in objections]
                    code = STOP_THE_PUSH
        except (GitprojError, OSError) as error:
            failures.record(event, describe(error), checkout.project.id)
            said.append(f"{event} skipped: {describe(error)}")
    return code, "\n".join(text.inert(f"gitproj: {line}") for line in said)
