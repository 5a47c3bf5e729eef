"""Sharing: memory rides with each commit, and a push is checked first."""

from gitproj.git import hooks
from gitproj.memory.checkout import Checkout
from gitproj.state import registry as registries
from gitproj.store.templates import filled, read_template

EVENTS = ("pre-commit", "pre-push")


def _set(checkout: Checkout, share: bool) -> bool:
    """Returns whether any project of this repository shares."""
    git_dir = checkout.require_repo().common_dir
    with registries.editing() as registry:
        registry.put(registry.named(checkout.project.id)._replace(share=share))
        return share or any(project.share and project.git_dir == git_dir for project in registry.projects)


def share_on(checkout: Checkout) -> dict[str, str]:
    """Returns the lines that the user has to add by hand, by the hook file that each belongs in."""
    repo, by_hand = checkout.require_repo(), {}
    _set(checkout, True)
    for event in EVENTS:
        script = filled(read_template(f"git/{event}"))
        if not hooks.add(checkout.git, repo, event, script):
            by_hand[hooks.users_hook_file(checkout.git, event)] = script.splitlines()[-1]
    return by_hand


def share_off(checkout: Checkout) -> list[str]:
    """Returns the user's own hook files that still call gitproj, which now does nothing there."""
    repo = checkout.require_repo()
    if _set(checkout, False):
        return []
    for event in EVENTS:
        hooks.remove(checkout.git, repo, event)
    return [hooks.users_hook_file(checkout.git, event) for event in EVENTS if hooks.is_wired(checkout.git, event)]


def unwired_events(checkout: Checkout) -> list[str]:
    return [event for event in EVENTS if not hooks.is_wired(checkout.git, event)]
