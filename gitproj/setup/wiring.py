"""Where each assistant keeps its config, and whether gitproj is wired into it."""

import os
import shlex
import shutil
from typing import Any, NamedTuple

from gitproj.assistants.event import TITLES, dig, text_at
from gitproj.errors import GitprojError
from gitproj.setup.configfile import JsonFile
from gitproj.state import settings
from gitproj.state.sessions import Sessions


class Layout(NamedTuple):
    hooks: str
    # The file that defines `/project`, and its name in `hooks/`.
    command: str
    command_template: str
    # The file with the setting that turns the checklist tool on, the setting, and its value.
    checklist: tuple[str, tuple[str, ...], object] | None
    # The file that lists MCP servers, the key they are under, and the hook that gives their calls the session.
    mcp: tuple[str, str, str]
    # What the user still has to do, which is also the likely cause when no hook has fired.
    advice: str


class Wiring(NamedTuple):
    host: str
    found: bool
    wired: bool
    last_fired: str | None
    # Why it does not work, or probably does not.
    problem: str | None = None
    # The hooks are there, but cannot run.
    broken: bool = False


def layout(host: str) -> Layout:
    home = os.path.expanduser("~")
    if host == "claude":
        moved = os.environ.get("CLAUDE_CONFIG_DIR")
        folder = moved or f"{home}/.claude"
        return Layout(
            f"{folder}/settings.json", f"{folder}/commands/project.md", "project.md",
            (f"{folder}/settings.json", ("env", "CLAUDE_CODE_ENABLE_TODO_TOOLS"), "1"),
            (f"{moved or home}/.claude.json", "mcpServers", "PreToolUse"),
            "restart Claude Code, and trust the folder when it asks",
        )  # fmt: skip
    if host == "codex":
        folder = os.environ.get("CODEX_HOME") or f"{home}/.codex"
        return Layout(
            f"{folder}/hooks.json", f"{home}/.agents/skills/project/SKILL.md", "SKILL.md",
            (f"{folder}/config.toml", ("tools", "update_plan", "enabled"), True),
            (f"{folder}/config.toml", "mcp_servers", ""),
            "start Codex and approve gitproj's hooks on its review screen (/hooks); until then it skips them silently",
        )  # fmt: skip
    folder = f"{os.environ.get('GEMINI_CLI_HOME') or home}/.gemini"
    return Layout(
        f"{folder}/settings.json", f"{folder}/commands/project.toml", "project.toml", None,
        (f"{folder}/settings.json", "mcpServers", "BeforeTool"),
        "restart Gemini CLI, and trust the folder when it asks",
    )  # fmt: skip


def own_hooks(host: str, config: Any) -> list[tuple[str, int, int]]:
    """(event, group, hook) of each of gitproj's hooks in a parsed config."""
    events = config.get("hooks")
    return [
        (event, group_number, number)
        for event, groups in (events.items() if isinstance(events, dict) else ())
        for group_number, group in enumerate(groups if isinstance(groups, list) else ())
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for number, hook in enumerate(group["hooks"])
        if f"gitproj hook {host}" in text_at(hook, "command")
    ]


def is_present(host: str) -> bool:
    return bool(shutil.which(host)) or os.path.isdir(os.path.dirname(layout(host).hooks))


def wiring(host: str) -> Wiring:
    places, fired = layout(host), Sessions().marked(f"hook {host}")
    state = Wiring(host, is_present(host), False, fired)
    try:
        config = JsonFile(places.hooks, comments=host == "gemini").value()
    except (GitprojError, OSError) as error:
        return state._replace(problem=str(error), broken=True)
    if not (own := own_hooks(host, config)):
        return state
    event, group, number = own[0]
    state = state._replace(wired=True)
    program = next(
        shlex.shlex(config["hooks"][event][group]["hooks"][number]["command"], posix=True, punctuation_chars=True)
    )
    if os.path.isabs(program) and not os.path.exists(program):
        return state._replace(problem=f"its hooks run {program}, which is gone", broken=True)
    if config.get("disableAllHooks") or dig(config, "hooksConfig", "enabled") is False:
        return state._replace(problem=f"hooks are switched off in {TITLES[host]}'s settings")
    if not settings.is_on("record"):
        return state._replace(problem="the setting `record` is off")
    return state if fired else state._replace(problem=places.advice)
