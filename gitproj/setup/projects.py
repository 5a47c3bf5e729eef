"""Naming and setting aside projects."""

import os

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.state import registry as registries
from gitproj.state.registry import Registered, Registry

MAX_NAME = 100


def free_name(registry: Registry, root: str) -> str:
    parent, base = os.path.split(root)
    base = text.cut(text.one_line(base), MAX_NAME // 2) or "project"
    names = [base, f"{text.cut(text.one_line(os.path.basename(parent)), MAX_NAME // 3)}-{base}"]
    names += [f"{base}-{number}" for number in range(2, len(registry.projects) + 3)]
    return next(name for name in names if not registry.by_name(name))


def checked_name(registry: Registry, project: Registered, name: str | None) -> str:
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
        project = registry.named(project.id)._replace(name=checked_name(registry, project, name))
        registry.put(project)
    return project


def set_archived(project: Registered, archived: bool) -> None:
    with registries.editing() as registry:
        registry.put(registry.named(project.id)._replace(archived=archived, displaced=False))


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
        if registry.active == project.id:
            registry.active = ""
        registry.retired[project.token] = project.id
