"""Making a folder a project."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitproj import paths, text
from gitproj.errors import GitError, GitprojError, StateError
from gitproj.git import objects
from gitproj.git.repo import find_repo, keep_in_sparse_cone, trusted_tips
from gitproj.git.run import Git, check_version
from gitproj.memory import intake
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Reason, by_folder, located, rooted_at
from gitproj.memory.trust import named_branches
from gitproj.setup.projects import checked_name, free_name, rename
from gitproj.state import registry as registries
from gitproj.state.registry import Registered, Registry
from gitproj.store import folder
from gitproj.store.entry import Entry, new_id
from gitproj.undoing.restore import restore


class Tracked(NamedTuple):
    checkout: Checkout
    new: bool
    restored: tuple[Entry, ...] = ()
    # The project that had this path before, which is archived now. Nothing of it was brought in.
    predecessor: Registered | None = None


def _root_for(path: str | None) -> str:
    root = paths.resolve(path or ".")
    if not Path(root).is_dir():
        raise GitprojError(f"{root} is not a folder")
    if not path and (repo := find_repo(root)):
        here = by_folder(Registry(), root)
        return max(repo.top, here.root or here.offer or "", key=len)
    return root


def track(path: str | None = None, name: str | None = None) -> Tracked:
    """Make `path` a project; by default the repository's top, or outside git the working folder."""
    root = _root_for(path)
    if find_repo(root):
        check_version(Git(root))
    found = by_folder(Registry(), root)
    if found.reason == Reason.AMBIGUOUS and folder.tokens_at(root):
        found.checkout()  # raises, with the projects that claim this folder
    if found.project and found.root and paths.same_folder(found.root, root):
        project = rename(found.project, name) if name else found.project
        checkout = Checkout(project, found.root)
        _lay_out(checkout)
        return Tracked(checkout, new=False)
    detached = found.detached if found.offer == root else None
    predecessor = found.predecessor if found.offer == root else None
    with registries.editing() as registry:
        if predecessor:
            registry.put(predecessor._replace(archived=True, displaced=True))
        old = detached or _archived_at(registry, root, name)
        project = old or _new_project(registry, root)
        project = project._replace(archived=False, displaced=False, name=checked_name(registry, project, name))
        project = located(project, root)
        checkout = Checkout(project._replace(anchor=project.anchor or Checkout(project).head().commit))
        _lay_out(checkout)
        _drop_originals_token(registry, checkout)
        registry.put(checkout.project)
    if detached and checkout.repo:
        # Left deleted, the published entries would be removed for everyone by the next commit.
        checkout.git_index.check_out_deleted()
    if not old:
        _adopt(checkout)
    restored = restore(checkout) if detached else []
    return Tracked(checkout, new=not old, restored=tuple(restored), predecessor=predecessor)


def _archived_at(registry: Registry, root: str, name: str | None) -> Registered | None:
    here = [project for project in rooted_at(registry, root) if project.archived]
    return next((project for project in here if not name or text.key(name) == text.key(project.name)), None)


def _new_project(registry: Registry, root: str) -> Registered:
    """A folder that was untracked gets its old id back, and with it its older log lines and its undo records."""
    token = next((token for token in folder.tokens_at(root) if token in registry.retired), new_id() + new_id())
    return Registered(registry.retired.pop(token, "") or new_id(), free_name(registry, root), root, token)


def _lay_out(checkout: Checkout) -> None:
    checkout.store.check_format()
    if repo := checkout.repo:
        with suppress(GitError):
            keep_in_sparse_cone(Git(repo.top), repo.prefix(checkout.root) + folder.NAME)
    checkout.prepare()
    checkout.store.add_fixed_files()
    if not checkout.key:
        checkout.store.add_token(checkout.project.token)
    with suppress(StateError, OSError):
        intake.join_ledger(checkout)


def _drop_originals_token(registry: Registry, checkout: Checkout) -> None:
    """A copy of a checkout has the token of the project that it was copied from, which would then claim both."""
    for other in registry.projects:
        if (
            other.id != checkout.project.id
            and other.root != checkout.root
            and other.token in folder.tokens_at(checkout.root)
        ):
            checkout.store.remove_token(other.token)
            if other.git_dir != checkout.project.git_dir:
                with suppress(StateError):
                    checkout.ledger.remove_token(other.token)


def _adopt(checkout: Checkout) -> None:
    """Tracking accepts the private files that no commit brought; and all of them, where no branch is trusted."""
    held = [entry for entry in checkout.load().scan.entries if entry.held]
    with suppress(GitError, StateError):
        if held and trusted_tips(checkout.git, named_branches()):
            names = sorted({entry.file for entry in held})
            blobs = objects.known_blobs(checkout.git, [str(Path(checkout.store.path, name)) for name in names])
            unknown = {name for name, known in zip(names, blobs, strict=True) if not known}
            held = [entry for entry in held if entry.file in unknown]
        if held:
            intake.accept(checkout, held)
            checkout.load()
    checkout.take_in()
