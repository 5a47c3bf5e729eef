"""Which project a folder belongs to."""

import os
from contextlib import suppress
from enum import StrEnum

from gitproj import text
from gitproj.errors import GitprojError, NoProject
from gitproj.git import worktrees
from gitproj.git.repo import Repo, find_repo, repo_at
from gitproj.light_typing import Any, NamedTuple
from gitproj.memory.checkout import Checkout
from gitproj.paths import contains, inside, path_key, resolve, same_folder, upward
from gitproj.state import registry as registries
from gitproj.state.ledger import Ledger, ledger_path
from gitproj.state.registry import Registered, Registry
from gitproj.store.folder import NAME, tokens_at

OFFER = "this folder is a git repository with no matching project — want to track it?"
_MOVE_WAIT = 0.5


class Reason(StrEnum):
    EXPLICIT = "explicit"
    FOLDER = "folder"
    ACTIVE = "active"
    AMBIGUOUS = "ambiguous"
    NONE = "none"


class Detection(NamedTuple):
    project: Registered | None
    reason: Reason
    # The checkout's root, which in a linked worktree is not the registered one.
    root: str | None = None
    # The folder that could be tracked.
    offer: str | None = None
    why: str = ""
    # The project of `offer`, which has lost its `.ankita/`.
    detached: Registered | None = None
    # A project that was at `offer` before another checkout took that path.
    predecessor: Registered | None = None
    # An archived project that lies between the folder and `root`.
    archived: Registered | None = None

    def as_json(self) -> dict[str, Any]:
        project = self.project and {"id": self.project.id, "name": self.project.name, "root": self.root}
        return {"project": project, "reason": self.reason, "offer": self.offer, "why": self.why}

    def checkout(self) -> Checkout:
        if self.project:
            return Checkout(self.project, self.root)
        if self.reason == Reason.AMBIGUOUS:
            raise NoProject(self.why, "name one with `gitproj --project NAME`, or archive the other")
        if self.detached:
            raise NoProject(self.why, "run `gitproj restore`; after `git stash --all`, `git stash pop`")
        if self.predecessor:
            raise NoProject(self.why, "run `gitproj track`, which says how to bring in that project's memory")
        if self.archived:
            raise NoProject(self.why, f"`gitproj unarchive {self.archived.name}` brings it back")
        if self.offer:
            raise NoProject(OFFER, "run `gitproj track`")
        raise NoProject(self.why, "run `gitproj track` here, or choose a project with `gitproj use NAME`")


def located(project: Registered, root: str) -> Registered:
    """The project with its root, and its place in a repository, as they are now."""
    if repo := find_repo(root):
        return project._replace(root=root, git_dir=repo.common_dir, prefix=repo.prefix(root))
    return project._replace(root=root, git_dir="", prefix="")


def _follow(project: Registered, root: str) -> Registered:
    """Keep the registry up with a checkout that was moved, or that became a repository."""
    if resolve(project.root) != root and same_folder(project.root, root):  # only spelled another way
        root = project.root
    current = located(project, root)
    if current != project:
        with suppress(GitprojError, OSError), registries.editing(_MOVE_WAIT) as registry:
            if saved := registry.by_id(project.id):
                registry.put(located(_back_in_use(saved), root))
    return current


def _in_another_work_tree(projects: list[Registered], repo: Repo, folder: str) -> list[Registered]:
    """The projects that have `folder`'s place in another work tree of `repo`."""
    found = []
    main_top = os.path.dirname(repo.common_dir)
    key = _loose_key(repo.common_dir)

    def is_of_repo(project: Registered) -> bool:
        return _loose_key(project.git_dir) == key and same_folder(project.git_dir, repo.common_dir)

    for project in projects:
        if is_of_repo(project) or (not project.git_dir and contains(main_top, project.root)):
            present = project.is_at_root()
            current = located(project, project.root) if present else project
            in_place = is_of_repo(current) and current.prefix == repo.prefix(folder)
            if in_place and not same_folder(current.root, folder) and (present or current.is_in_ledger()):
                found.append(current)
    return found


def _loose_key(path: str) -> str:
    """What two spellings of a path share on a disk that ignores case, and how an accent is composed."""
    return text.composed(path_key(path)).casefold()


class _Search:
    """For the projects whose root is one folder around `cwd`."""

    def __init__(self, projects: list[Registered], cwd: str) -> None:
        self.projects = projects
        self.inner_repo = find_repo(cwd)
        self.roots: dict[str, list[Registered]] = {}
        for project in projects:
            self.roots.setdefault(_loose_key(project.root), []).append(project)

    def registered_at(self, folder: str) -> list[Registered]:
        alike = self.roots.get(_loose_key(folder), [])
        return [project for project in alike if same_folder(project.root, folder)]

    def marked_at(self, folder: str) -> list[Registered]:
        if tokens := tokens_at(folder):
            return [project for project in self.projects if project.token in tokens]
        # `git stash --all` and `pop` drop the token, and the ledger still has it.
        repo = os.path.exists(os.path.join(folder, NAME, ".gitignore")) and find_repo(folder)
        if not repo or repo.git_dir != repo.common_dir:
            return []
        tokens = Ledger(ledger_path(repo.common_dir)).tokens()
        return [
            project for project in self.projects if project.token in tokens and project.prefix == repo.prefix(folder)
        ]

    def rooted_at(self, folder: str) -> list[Registered]:
        """Those that are registered there, or have moved there. A copy is neither."""
        found = [project for project in self.registered_at(folder) if project.is_at_root()]
        for project in self.marked_at(folder):
            if project not in found and (not project.is_at_root() or same_folder(project.root, folder)):
                found.append(project)
        return found

    def linked_at(self, folder: str) -> list[Registered]:
        repo = self.inner_repo if self.inner_repo and contains(self.inner_repo.top, folder) else repo_at(folder)
        return _in_another_work_tree(self.projects, repo, folder) if repo else []


def _live(projects: list[Registered]) -> list[Registered]:
    return [project for project in projects if not project.archived]


def rooted_at(registry: Registry, folder: str) -> list[Registered]:
    return _Search(registry.projects, folder).rooted_at(folder)


def _back_in_use(project: Registered) -> Registered:
    return project._replace(archived=False, displaced=False) if project.displaced else project


def _at(search: _Search, folder: str, rooted: list[Registered], linked: list[Registered]) -> Detection | None:
    found = [_follow(project, folder) for project in rooted] or linked
    if len(found) > 1:
        names = " and ".join(project.name for project in found)
        return Detection(None, Reason.AMBIGUOUS, why=f"{folder} is the root of more than one project: {names}")
    if found:
        why = "its root contains this folder" if rooted else "this is a linked worktree of its repository"
        if search.inner_repo and not contains(search.inner_repo.top, folder):
            why += f"; the repository at {search.inner_repo.top} is inside it, and is not tracked itself"
        [project] = found
        return Detection(project, Reason.FOLDER, project.root if rooted else folder, why=why)
    nothing = Detection(None, Reason.NONE, offer=folder)
    if registered := _live(search.registered_at(folder)):
        old = registered[-1]
        if located(old, folder).is_in_ledger():
            return nothing._replace(why=f"{folder} is the project {old.name}, but its .ankita/ is gone", detached=old)
        kind = "repository" if find_repo(folder) else "folder"
        why = f"{folder} was the project {old.name}, but may be another {kind} now"
        return nothing._replace(why=why, predecessor=old)
    if marked := _live(search.marked_at(folder)):
        return nothing._replace(why=f"{folder} is a copy of the project {marked[0].name}")
    return None


def by_folder(registry: Registry, cwd: str) -> Detection:
    search = _Search(registry.projects, cwd)
    archived = None
    for folder in upward(cwd):
        rooted = [_back_in_use(project) for project in search.rooted_at(folder)]
        linked = [] if _live(rooted) else search.linked_at(folder)
        if found := _at(search, folder, _live(rooted), _live(linked)):
            return found._replace(archived=archived) if found.project else found
        archived = archived or next(iter(rooted + linked), None)
    top = search.inner_repo and search.inner_repo.top
    return Detection(None, Reason.NONE, offer=top, why="no project's root contains this folder")


def detect(cwd: str | None = None, name: str | None = None, *, pinned: str = "", manual: bool = True) -> Detection:
    """`pinned` is the id chosen in an assistant's session. `manual` is False for whatever an assistant does."""
    registry = Registry()
    found = by_folder(registry, resolve(cwd or os.getcwd()))
    name = name or os.environ.get("GITPROJ_PROJECT")
    if project := registry.named(name) if name else registry.by_id(pinned):
        if found.project and found.project.id == project.id:
            return found._replace(reason=Reason.EXPLICIT, why="it was named")
        return _named(project, Reason.EXPLICIT, "it was named")
    if found.archived and not manual:
        why = f"this folder is in the archived project {found.archived.name}"
        return Detection(None, Reason.NONE, why=why, archived=found.archived)
    active = registry.by_id(registry.active)
    if manual and active and not active.archived and found.reason == Reason.NONE and not found.offer:
        with suppress(NoProject):
            why = "it was chosen with `gitproj use`, and this folder is in no repository"
            return _named(active, Reason.ACTIVE, why)
    return found


def present_root(project: Registered) -> str | None:
    """Where to open a project from outside. If the worktree that was tracked has been removed, that is another one."""
    if project.is_at_root():
        return project.root
    if os.path.isdir(project.root) or not project.is_in_ledger():
        return None
    removed = Repo(top=project.root, git_dir="", common_dir=project.git_dir)
    roots = (os.path.normpath(os.path.join(top, project.prefix)) for top in worktrees.other_tops(removed))
    return next(filter(os.path.isdir, roots), None)


def _named(project: Registered, reason: Reason, why: str) -> Detection:
    if not (root := present_root(project)):
        raise NoProject(
            f"the project {project.name} is no longer at {project.root}",
            "run `gitproj status` in the folder it moved to, or `gitproj restore` there",
        )
    return Detection(project, reason, root, why=why)


def describe_offer(found: Detection) -> str | None:
    """The offer to track, as a person is shown it. Loads pygit2, so call it only when the offer will be made."""
    if not found.offer:
        return None
    from gitproj.git.discover import describe_repository

    about = describe_repository(found.offer)
    if about is None:
        return None
    return f"{OFFER} ({', '.join(filter(None, [found.offer, about]))})"


def nested_projects(checkout: Checkout) -> list[str]:
    """The roots of other projects inside this one, relative to it, each ending in a slash."""
    outer = checkout.project.root
    below = _loose_key(outer).rstrip(os.sep) + os.sep
    roots = [inside(outer, other.root) for other in Registry().projects if _loose_key(other.root).startswith(below)]
    return [f"{root}/" for root in roots if root]
