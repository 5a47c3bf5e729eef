"""What git's pre-commit and pre-push hooks do under `gitproj share on`."""

import os
import sys

from gitproj import text
from gitproj.errors import describe
from gitproj.git.repo import find_repo
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import by_folder
from gitproj.paths import same_folder
from gitproj.session.caller import from_environment
from gitproj.sharing import publish, share
from gitproj.state import failures
from gitproj.state.registry import Registry

# The hook's script lets a push go on at any other exit code, such as that of a missing program.
STOP_THE_PUSH = 3
_PUSH_ANYWAY = "Try again, or skip all pre-push hooks with `git push --no-verify`."
_LOCK_WAIT = 5.0


def _sharing(folder: str) -> list[Checkout]:
    """The projects that share, in the work tree around `folder`."""
    if not (repo := find_repo(folder)):
        return []
    registry = Registry()
    roots = {os.path.normpath(os.path.join(repo.top, project.prefix)) for project in registry.projects if project.share}
    found = [by_folder(registry, root) for root in sorted(roots | {repo.top}) if os.path.isdir(root)]
    shared = {one.root: one.checkout() for one in found if one.project and one.project.share}
    return [checkout for checkout in shared.values() if checkout.repo and same_folder(checkout.repo.top, repo.top)]


def _stage(checkout: Checkout) -> list[str]:
    share.note_hook_ran(checkout)
    if checkout.require_repo().operation(checkout.git):
        return []
    return [f"not staged: {why}" for why in publish.stage(checkout, wait=_LOCK_WAIT, by_hook=True).refused]


def run_git_hook(event: str = "", remote_name: str = "", remote_url: str = "", *_: str) -> tuple[int, str]:
    """The exit code, and what to tell the user. Hooks that version 0.1.0 installed do not name the remote."""
    said = []
    code = 0
    listing = os.fsdecode(sys.stdin.buffer.read()) if event == "pre-push" else ""
    for checkout in _sharing(os.path.realpath(os.getcwd())):
        try:
            checkout.for_assistant = from_environment().is_assistant
            if event == "pre-commit":
                said += _stage(checkout)
            elif listing.strip():
                from gitproj.sharing.push_check import push_objections

                for objection in push_objections(checkout, remote_name, remote_url, listing):
                    said.append(f"push stopped: {objection}")
                    code = STOP_THE_PUSH
        except Exception as error:  # one project's failure must not hide another's objection
            failures.record_error(event, error, checkout.project.id)
            if event == "pre-commit":
                said.append(f"pre-commit skipped: {describe(error)}")
            else:  # what is pushed cannot be taken back
                said.append(f"push stopped, since it could not be checked: {describe(error)}. {_PUSH_ANYWAY}")
                code = STOP_THE_PUSH
    return code, "\n".join(text.inert(f"gitproj: {line}") for line in said)
