"""Tracking, naming and setting aside projects."""

import os
from contextlib import suppress
from typing import NamedTuple

from gitproj import text
from gitproj.errors import GitError, GitprojError, StateError
from gitproj.git.repo import default_branches, find_repo, keep_in_sparse_cone
from gitproj.git.run import Git
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import by_folder, is_same_repository, located
from gitproj.state import registry as registries
from gitproj.state.registry import Registered, Registry
from gitproj.store import folder
from gitproj.store.entry import Entry, new_id
from gitproj.undoing.restore import restore

MAX_NAME = 100


class Tracked(NamedTuple):
    checkout: Checkout
    new: bool
    restored: tuple[Entry, ...] = ()


def track(path: str | None = None, name: str | None = None) -> Tracked:
    """Make `path` a project; by default the repository's top, or outside git the working folder."""
    root = os.path.realpath(path or os.getcwd())
    if not os.path.isdir(root):
        raise GitprojError(f"{root} is not a folder")
    if not path and (repo := find_repo(root)):
        here = by_folder(Registry(), root)
        known = here.root or here.offer or ""
        root = known if len(known) > len(repo.top) else repo.top
    found = by_folder(Registry(), root)
    if found.reason == "ambiguous" and folder.tokens_at(root):
        found.checkout()
    if found.project and found.root == root:
        project = rename(found.project, name) if name else found.project
        _lay_out(checkout := Checkout(project, root))
        return Tracked(checkout, new=False)
    detached = found.detached if found.offer == root else None
    with registries.editing() as registry:
        tokens = folder.tokens_at(root)
        archived = (p for p in registry.projects if p.archived and p.root == root and p.token in tokens)
        old = next((p for p in archived if not name or text.key(name) == text.key(p.name)), None)
        if detached and is_same_repository(Checkout(detached)):
            old = detached
        elif detached:
            registry.put(detached._replace(archived=True))
        project = old or _new_project(registry, root, tokens)
        project = located(project._replace(archived=False, name=_checked(registry, project, name)), root)
        project = project._replace(anchor=project.anchor or Checkout(project).head().commit)
        _lay_out(checkout := Checkout(project))
        for other in registry.projects:
            if other.root != root:  # a copy brings the original's token
                checkout.store.remove_token(other.token)
        registry.put(project)
    if detached and old and checkout.repo:
        # Left deleted, the published entries would be removed for everyone by the next commit.
        checkout.index.check_out_deleted()
    _adopt(checkout)
    return Tracked(checkout, new=not old, restored=tuple(restore(checkout)) if detached and old else ())


def reattach(project: Registered) -> list[Entry]:
    """Track a registered root again whose `.ankita/` was deleted. Returns what that restores."""
    if not is_same_repository(Checkout(project)):
        raise GitprojError(f"{project.root} now holds another repository than {project.name}", "run `gitproj track`")
    return list(track(project.root).restored)


def _new_project(registry: Registry, root: str, tokens: list[str]) -> Registered:
    """A folder that was untracked gets its old id back, and with it its older log lines and its undo records."""
    token = next((token for token in tokens if token in registry.retired), new_id() + new_id())
    return Registered(registry.retired.pop(token, "") or new_id(), _free_name(registry, root), root, token)


def _lay_out(checkout: Checkout) -> None:
    store, repo = checkout.store, checkout.repo
    store.check_format()
    if repo:
        with suppress(GitError):
            keep_in_sparse_cone(Git(repo.top), repo.prefix(checkout.root) + folder.NAME)
    store.prepare()
    store.add_fixed_files()
    if not checkout.key:
        store.add_token(checkout.project.token)


def _adopt(checkout: Checkout) -> None:
    """Where no default branch says which entries are the project's own, tracking it is what accepts them."""
    memory = checkout.load()
    with suppress(GitError, StateError):
        if memory.held and not default_branches(checkout.git):
            checkout.records.accept(memory.scan.entries)


def _free_name(registry: Registry, root: str) -> str:
    parent, base = os.path.split(root)
    base = text.cut(text.one_line(base), MAX_NAME // 2) or "project"
    names = [base, f"{text.cut(text.one_line(os.path.basename(parent)), MAX_NAME // 3)}-{base}"]
    names += [f"{base}-{number}" for number in range(2, len(registry.projects) + 3)]
    return next(name for name in names if not registry.by_name(name))


def _checked(registry: Registry, project: Registered, name: str | None) -> str:
    if name is None:
        return project.name
    name = name.strip()
    if not name or len(name) > MAX_NAME or text.one_line(name) != name:
        raise GitprojError(f"a project's name is one line of 1 to {MAX_NAME} characters")
    if (other := registry.by_name(name)) and other.id != project.id:
        raise GitprojError(f"the project at {other.root} is already called {other.name}", "choose another name")
    return name


def rename(project: Registered, name: str) -> Registered:
    with registries.editing() as registry:
        project = registry.named(project.id)._replace(name=_checked(registry, project, name))
        registry.put(project)
    return project


def set_archived(project: Registered, archived: bool) -> None:
    with registries.editing() as registry:
        registry.put(registry.named(project.id)._replace(archived=archived))


def use(project: Registered | None) -> None:
    if project and project.archived:
        raise GitprojError(f"{project.name} is archived", f"run `gitproj unarchive {project.name}` first")
    with registries.editing() as registry:
        registry.active = project.id if project else ""


def untrack(project: Registered) -> None:
    """Forget the project's place, and delete none of its memory."""
    checkout = Checkout(project)
    if project.share and checkout.repo:
        from gitproj.sharing.share import share_off

        share_off(checkout)
    with registries.editing() as registry:
        registry.projects = [other for other in registry.projects if other.id != project.id]
        registry.active = "" if registry.active == project.id else registry.active
        registry.retired[project.token] = project.id
