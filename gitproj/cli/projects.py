"""Commands about projects as a whole."""

import math
import os
from pathlib import Path
from typing import Annotated

import typer

from gitproj import clock, text
from gitproj.cli import common, completion, output
from gitproj.cli.common import Json
from gitproj.errors import NoProject
from gitproj.paths import contains, resolve
from gitproj.setup import projects
from gitproj.state.registry import Registered, Registry
from gitproj.store.folder import NAME

_BARS = "·▁▂▃▄▅▆▇█"


Name = Annotated[
    str | None, typer.Argument(help="By default this folder's project.", autocompletion=completion.projects)
]


def _project(name: str | None) -> Registered:
    name = name or common.chosen.project
    return common.caller().project_named(name) if name else common.checkout().project


def sparkline(counts: tuple[int, ...]) -> str:
    top = max(counts) or 1
    return "".join(_BARS[math.ceil(count / top * (len(_BARS) - 1))] for count in counts)


def _why_missing(project: Registered) -> str:
    return f"its {NAME}/ is missing" if Path(project.root).is_dir() else "missing: the root is gone"


def list_(
    everything: Annotated[bool, typer.Option("--all", help="Also archived projects.")] = False, json: Json = False
) -> None:
    """The morning overview: each project's open todos, last activity and unpublished entries."""
    from gitproj.sharing.overview import overview

    registry = Registry()
    known = [common.checkout().project] if common.caller().is_assistant else registry.projects
    found = [overview(project) for project in known if everything or not project.archived]
    if json:
        output.as_json([one.as_json() | {"active": one.project.id == registry.active} for one in found])
        return
    rows = [("project", "open", "last activity", "two weeks", "unpublished", "root")]
    for one in sorted(found, key=lambda one: one.last_activity or "", reverse=True):
        project = one.project
        name = project.name
        if project.id == registry.active:
            name += " (active)"
        if project.archived:
            name += " (archived)"
        if one.missing or one.problem:
            rows.append((name, "-", "-", "", "-", f"{project.root} ({one.problem or _why_missing(project)})"))
        else:
            last = clock.age(one.last_activity) if one.last_activity else "never"
            root = project.root
            if one.worktrees:
                root += f" (and {text.count(one.worktrees, 'worktree')})"
            rows.append((name, str(one.open_todos), last, sparkline(one.activity), str(one.unpublished), root))
    if found:
        output.table(rows)
    else:
        output.say("No projects yet. Run `gitproj track` in a repository.")
    if hidden := len(known) - len(found):
        output.say(f"{hidden} archived; --all shows them", "dim")


def use(
    name: Annotated[str | None, typer.Argument(help="The project's name.", autocompletion=completion.projects)] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Have no active project.")] = False,
) -> None:
    """Choose the project for commands that you type outside any repository. Assistants never use it."""
    if (clear and name) or not (clear or name):
        raise typer.BadParameter("give a project's name, or --clear")
    project = _project(name) if name else None
    projects.use(project)
    output.say(f"{project.name} is the active project, outside any repository" if project else "no project is active")


def rename(
    names: Annotated[list[str], typer.Argument(metavar="[OLD] NEW", help="Without OLD, this folder's project.")],
) -> None:
    """Give a project another name. The name is yours alone: it is not stored in the repository."""
    match names:
        case [new]:
            project = _project(None)
        case [old, new]:
            project = _project(old)
        case _:
            raise typer.BadParameter("give NEW, or OLD and NEW; put a name with spaces in quotes")
    output.say(f"renamed {project.name} to {projects.rename(project, new).name}")


def archive(name: Name = None) -> None:
    """Set a project aside: its folder no longer picks it, and nothing is recorded there."""
    project = _project(name)
    projects.set_archived(project, True)
    output.say(f"archived {project.name}; `gitproj unarchive {project.name}` brings it back")


def unarchive(name: Name = None) -> None:
    """Bring an archived project back."""
    here = resolve(os.getcwd())
    around = [project for project in Registry().projects if project.archived and contains(project.root, here)]
    if name or common.chosen.project:
        project = _project(name)
    elif around:
        project = max(around, key=lambda project: project.root)
    else:
        raise NoProject("no archived project contains this folder", "name one; `gitproj list --all` shows them")
    projects.set_archived(project, False)
    output.say(f"unarchived {project.name}")


def untrack(name: Name = None) -> None:
    """Stop tracking a project. No memory is deleted, and `gitproj track` takes it up again."""
    project = _project(name)
    projects.untrack(project)
    output.say(f"no longer tracking {project.name}; its memory is still in {Path(project.root, NAME)}")
