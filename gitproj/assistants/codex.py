"""Codex."""

import os

from gitproj.assistants import command_hooks
from gitproj.assistants.event import Event, Moment, Reply, Said, checklist_at, dig, message_text, text_at
from gitproj.assistants.tools import patched_paths, shell_call
from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gitproj.assistants.plan import Plan

TITLE = "Codex"
_SESSION_VARIABLE = "CODEX_SESSION_ID"
_SPEAKERS = {"UserMessage": "user", "AgentMessage": "assistant"}


def event(payload: dict[str, Any]) -> Event | None:
    name = payload.get("hook_event_name")
    base = command_hooks.base_event(payload)._replace(sandbox=_SESSION_VARIABLE)
    if not base.subagent:  # a subagent's turns have ids of their own, and its tools belong to the session's turn
        base = base._replace(turn=text_at(payload, "turn_id"))
    if name == "PostToolUse":
        return _tool(base, text_at(payload, "tool_name"), payload.get("tool_input"))
    if base.subagent:
        return None
    if name == "SessionStart":
        return command_hooks.session_start(base, payload)
    if name == "UserPromptSubmit":
        return base._replace(kind=Moment.PROMPT, prompt=text_at(payload, "prompt"))
    if name == "Stop":
        reply = text_at(payload, "last_assistant_message")
        return base._replace(kind=Moment.END, reply=reply, resumed=bool(payload.get("stop_hook_active")))
    if name == "Interrupt":
        return base._replace(kind=Moment.END, outcome="interrupted")
    if name == "SessionEnd":
        return base._replace(kind=Moment.CLOSE)
    return None


def _tool(base: Event, tool: str, given: Any) -> Event | None:
    if tool == "apply_patch":
        return base._replace(edited=patched_paths(text_at(given, "command")))
    if tool == "Bash":
        return shell_call(base, text_at(given, "command"))
    if tool.startswith("mcp__") and not tool.startswith("mcp__gitproj__"):
        return base._replace(ran=True)
    if tool == "update_plan" and not base.subagent:
        return base._replace(checklist=checklist_at(given, "plan", "step"))
    return None


def answer(payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
    return command_hooks.nested_answer(payload, event, reply)


def said(row: dict[str, Any]) -> Said | None:
    item = dig(row, "payload", "item")
    if row.get("type") != "event_msg" or dig(row, "payload", "type") != "item_completed":
        return None
    speaker = _SPEAKERS.get(text_at(item, "type"))
    return Said("", speaker, message_text(item.get("content"))) if speaker else None


def shell_session() -> str | None:
    return os.environ.get(_SESSION_VARIABLE) or None


def describe(plan: Plan) -> None:
    plan.folder = plan.moved_by("CODEX_HOME") or plan.home / ".codex"
    plan.advice = (
        "start Codex and approve gitproj's hooks on its review screen (/hooks); until then it skips them silently"
    )
    config = plan.folder / "config.toml"
    plan.merge_hooks(plan.folder / "hooks.json", "codex/hooks.json", {"command": plan.shell_line()})
    plan.add_setting("checklist tool", config, ("tools", "update_plan", "enabled"), True)
    # Codex passes a server only the variables that are named.
    passed = ["GITPROJ_HOME", "GITPROJ_PROJECT", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]
    plan.add_server(config, "mcp_servers", env_vars=passed)
    if plan.mcp:
        # Codex starts without the tools of a server that takes over a second, which loading the MCP library can.
        # Marking the server as required would instead stop Codex from starting once gitproj is gone.
        plan.add_setting("waiting for MCP servers", config, ("mcp_optional_startup_grace_ms",), 10_000)
    # No rule is added: a rule runs a command outside the sandbox, and inside it nothing needs approval.
    plan.add_template("$project", plan.home / ".agents/skills/project/SKILL.md", "codex/SKILL.md")
