"""Which project a folder belongs to."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from gitproj.errors import GitprojError, NoProject
from gitproj.git.repo import Repo, find_repo, has_commit, repo_at
from gitproj.memory.checkout import Checkout
from gitproj.state import registry as registries
from gitproj.state.registry import Registered, Registry
from gitproj.store.folder import tokens_at

OFFER = "this folder is a git repository with no matching project — want to track it?"
_MOVE_WAIT = 0.5


class Detection(NamedTuple):
    project: Registered | None
    # explicit, folder, active, ambiguous or none
    reason: str
    # The checkout's root, which in a linked worktree is not the registered one.
    root: str | None = None
    # The folder that could be tracked.
    offer: str | None = None
    why: str = ""
    # A project that is registered at `offer`, but whose token is gone from there.
    detached: Registered | None = None

    def as_json(self) -> dict[str, Any]:
        project = self.project and {"id": self.project.id, "name": self.project.name, "root": self.root}
        return {"project": project, "reason": self.reason, "offer": self.offer, "why": self.why}

    def checkout(self) -> Checkout:
        if self.project:
            return Checkout(self.project, self.root)
        if self.reason == "ambiguous":
            raise NoProject(self.why, "name one with `gitproj --project NAME`, or archive the other")
        if self.detached:
            raise NoProject(self.why, "run `gitproj restore`; if this is another repository now, `gitproj track`")
        if self.offer:
            raise NoProject(OFFER, "run `gitproj track`")
        raise NoProject(self.why, "run `gitproj track` here, or choose a project with `gitproj use NAME`")


def path_key(path: str, windows: bool = os.name == "nt") -> str:
    """What two spellings of one resolved path share. Only Windows ignores case."""
    if not windows:
        return path.rstrip("/") or "/"
    import ntpath

    plain = path.replace("/", "\\")
    plain = "\\" + plain[7:] if plain.upper().startswith("\\\\?\\UNC\\") else plain.removeprefix("\\\\?\\")
    return ntpath.normcase(ntpath.normpath(plain))


def contains(root: str, path: str, windows: bool = os.name == "nt") -> bool:
    separator = "\\" if windows else "/"
    return (path_key(path, windows) + separator).startswith(path_key(root, windows).rstrip(separator) + separator)


def located(project: Registered, root: str) -> Registered:
    """The project with its root, and its place in a repository, as they are now."""
    repo = find_repo(root)
    return project._replace(
        root=root, git_dir=repo.common_dir if repo else "", prefix=repo.prefix(root) if repo else ""
    )


def _upward(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _has_moved(project: Registered, folder: str) -> bool:
    return not project.is_at_root() or os.path.realpath(project.root) == folder


def _follow(project: Registered, root: str) -> Registered:
    """Keep the registry up with a checkout that was moved, or that became a repository."""
    current = located(project, root)
    if current != project:
        with suppress(GitprojError, OSError), registries.editing(_MOVE_WAIT) as registry:
            if saved := registry.by_id(project.id):
                registry.put(located(saved, root))
    return current


def is_same_repository(checkout: Checkout) -> bool:
    """False when another repository has taken the project's path, so that its memory must not go there."""
    commits = {checkout.project.anchor, checkout.records.last_commit()} - {""}
    return not commits or (bool(checkout.repo) and any(has_commit(checkout.git, commit) for commit in commits))


def _in_another_work_tree(projects: list[Registered], repo: Repo, folder: str) -> list[Registered]:
    """The projects that have `folder`'s place in another work tree of `repo`."""
    found, main_top = [], os.path.dirname(repo.common_dir)
    for project in projects:
        if project.git_dir == repo.common_dir or (not project.git_dir and contains(main_top, project.root)):
            present = project.is_at_root()
            project = located(project, project.root) if present else project
            matches = (project.git_dir, project.prefix) == (repo.common_dir, repo.prefix(folder))
            if (
                matches
                and project.root != folder
                and (present or is_same_repository(Checkout(project, folder).hurry()))
            ):
                found.append(project)
    return found


def by_folder(registry: Registry, cwd: str) -> Detection:
    projects = [project for project in registry.projects if not project.archived]
    roots: dict[str, list[Registered]] = {}
    for project in projects:
        roots.setdefault(path_key(project.root), []).append(project)
    inner_repo = find_repo(cwd)
    for folder in _upward(cwd):
        tokens = tokens_at(folder)
        registered = roots.get(path_key(folder), [])
        marked = [project for project in projects if project.token in tokens] if tokens else []
        found = [_follow(p, folder) for p in marked if p in registered or _has_moved(p, folder)]
        why = "its root contains this folder"
        repo = inner_repo if inner_repo and contains(inner_repo.top, folder) else repo_at(folder)
        if not found and repo and (repo.git_dir != repo.common_dir or os.path.isdir(f"{repo.git_dir}/worktrees")):
            found = _in_another_work_tree(projects, repo, folder)
            why = "this is a linked worktree of its repository"
        if len(found) > 1:
            names = " and ".join(project.name for project in found)
            return Detection(None, "ambiguous", why=f"{folder} is the root of more than one project: {names}")
        if found:
            if inner_repo and not contains(inner_repo.top, folder):
                why += f"; the repository at {inner_repo.top} is inside it, and is not tracked itself"
            return Detection(found[0], "folder", folder, why=why)
        if registered:
            why = f"{folder} was the project {registered[-1].name}, but its .ankita/ was deleted or replaced"
            return Detection(None, "none", offer=folder, why=why, detached=registered[-1])
        if marked:
            return Detection(None, "none", offer=folder, why=f"{folder} is a copy of the project {marked[0].name}")
    return Detection(None, "none", offer=inner_repo and inner_repo.top, why="no project's root contains this folder")


def detect(cwd: str | None = None, name: str | None = None, *, pinned: str = "", manual: bool = True) -> Detection:
    """`pinned` is the id chosen in an assistant's session. Only `manual` use falls back on the active project."""
    registry = Registry()
    found = by_folder(registry, os.path.realpath(cwd or os.getcwd()))
    name = name or os.environ.get("GITPROJ_PROJECT")
    if project := registry.named(name) if name else registry.by_id(pinned):
        if found.project and found.project.id == project.id:
            return found._replace(reason="explicit", why="it was named")
        return _named(project, "explicit", "it was named")
    active = registry.by_id(registry.active)
    if manual and active and not active.archived and found.reason == "none" and not found.offer:
        with suppress(NoProject):
            return _named(active, "active", "it was chosen with `gitproj use`, and this folder is in no repository")
    return found


def _named(project: Registered, reason: str, why: str) -> Detection:
    if not project.is_at_root():
        raise NoProject(
            f"the project {project.name} is no longer at {project.root}",
            "run `gitproj status` in the folder it moved to, or `gitproj restore` there",
        )
    return Detection(project, reason, project.root, why=why)


def describe_offer(found: Detection) -> str | None:
    """The offer to track, as a person is shown it. Loads pygit2, so call it only when the offer will be made."""
    if not found.offer:
        return None
    from gitproj.git.discover import describe_repository

    about = describe_repository(found.offer)
    return None if about is None else f"{OFFER} ({found.offer}{', ' * bool(about)}{about})"


def nested_projects(checkout: Checkout) -> list[str]:
    """The roots of other projects inside this one, relative to it, each ending in a slash."""
    outer = checkout.project
    inside = [p.root for p in Registry().projects if p.root.startswith(outer.root) and contains(outer.root, p.root)]
    return [os.path.relpath(root, outer.root).replace(os.sep, "/") + "/" for root in inside if root != outer.root]
