"""Whether gitproj is wired into an assistant, and whether that works."""

from pathlib import Path
from typing import Any, NamedTuple

from gitproj.assistants import registry
from gitproj.assistants.plan import File, Hooks, Plan
from gitproj.errors import GitprojError
from gitproj.process import find_program
from gitproj.setup.installed import Installed, command_of, plan_for, read_text
from gitproj.state import settings
from gitproj.state.sessions import Sessions


class Wiring(NamedTuple):
    host: str
    found: bool
    wired: bool
    last_fired: str | None
    # Why it does not work, or probably does not.
    problem: str | None = None
    # The hooks are there, but cannot run.
    broken: bool = False
    # The hooks run, but are not those that this version installs.
    outdated: bool = False


def wiring(host: str) -> Wiring:
    found = plan_for(host).folder.is_dir() or _is_on_path(host)
    state = Wiring(host, found, wired=False, last_fired=Sessions().marked(f"hook {host}"))
    try:
        return _examine(state, Installed(host))
    except (GitprojError, OSError) as error:
        return state._replace(problem=str(error), broken=True)


def _is_on_path(program: str) -> bool:
    try:
        find_program(program)
    except FileNotFoundError:
        return False
    return True


def _examine(state: Wiring, installed: Installed) -> Wiring:
    python = installed.python()
    if python is None:
        return state
    state = state._replace(wired=True)
    if Path(python).is_absolute() and not Path(python).exists():
        return state._replace(problem=f"its hooks run {python}, which is gone", broken=True)
    if any(installed.value(switch) is switch.value for switch in installed.whole.switches):
        return state._replace(problem=f"hooks are switched off in {registry.title(state.host)}'s settings")
    if not settings.is_on("record"):
        return state._replace(problem="the setting `record` is off")
    if not _is_current(installed, plan_for(state.host, python=python, mcp=installed.record.mcp)):
        return state._replace(problem=f"its hooks are outdated; run `gitproj install {state.host}`", outdated=True)
    return state if state.last_fired else state._replace(problem=installed.whole.advice)


def _is_current(installed: Installed, plan: Plan) -> bool:
    if isinstance(plan.hooks, File):
        return read_text(plan.hooks.path) == plan.hooks.text
    assert isinstance(plan.hooks, Hooks)
    present = [_essence(own.event, own.group, own.hook) for own in installed.own_hooks(plan.hooks)]
    wanted = [_essence(event, group, hook) for event, group in plan.hooks.groups.items() for hook in group["hooks"]]
    return all(hook in present for hook in wanted)


def _essence(event: str, group: dict[str, Any], hook: dict[str, Any]) -> tuple[str, object, str]:
    """Leaves out what a user may well tune, such as the timeout."""
    return event, group.get("matcher"), command_of(hook)
