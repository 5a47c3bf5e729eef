"""Claude Code."""

import os

from gitproj.assistants import allowed, command_hooks
from gitproj.assistants.event import Event, Moment, Reply, Said, TaskChange, checklist_at, dig, message_text, text_at
from gitproj.assistants.tools import shell_call
from gitproj.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gitproj.assistants.plan import Plan

TITLE = "Claude Code"
_NOT_TYPED = ("<task-notification>", "<command-", "<local-command-", "<system-reminder>")
_OWN_MCP_TOOL = "mcp__gitproj__"


def event(payload: dict[str, Any]) -> Event | None:
    if _is_from_another_assistant(payload):
        return None
    name = payload.get("hook_event_name")
    base = command_hooks.base_event(payload)
    base = base._replace(turn=text_at(payload, "prompt_id"), home=os.environ.get("CLAUDE_PROJECT_DIR", ""))
    if name in ("PostToolUse", "PostToolUseFailure"):
        return _tool(base, text_at(payload, "tool_name"), payload.get("tool_input"), payload.get("tool_response"))
    if name == "PreToolUse" and text_at(payload, "tool_name").startswith(_OWN_MCP_TOOL):
        return base._replace(kind=Moment.MCP_CALL)
    if base.subagent:
        return None
    if name == "SessionStart":
        return command_hooks.session_start(base, payload)
    if name == "UserPromptSubmit":
        prompt = text_at(payload, "prompt")
        return base._replace(kind=Moment.PROMPT, prompt="" if prompt.startswith(_NOT_TYPED) else prompt)
    if name == "Stop":
        return base._replace(
            kind=Moment.END,
            reply=text_at(payload, "last_assistant_message"),
            background=bool(payload.get("background_tasks")),
            resumed=bool(payload.get("stop_hook_active")),
        )
    if name == "StopFailure":
        return base._replace(kind=Moment.END, outcome="error")
    if name == "SessionEnd":
        return base._replace(kind=Moment.CLOSE)
    return None


def _is_from_another_assistant(payload: dict[str, Any]) -> bool:
    """Cursor and Copilot run Claude Code's hooks too. Copilot's variable alone may be inherited from its shell."""
    return "cursor_version" in payload or ("timestamp" in payload and "COPILOT_CLI" in os.environ)


def _tool(base: Event, tool: str, given: Any, result: Any) -> Event | None:
    if tool == "Read":
        return base._replace(read=(text_at(given, "file_path"),))
    if tool in ("Write", "Edit", "MultiEdit", "NotebookEdit"):
        return base._replace(edited=(text_at(given, "file_path") or text_at(given, "notebook_path"),))
    if tool in ("Bash", "PowerShell", "Monitor"):
        return shell_call(base, text_at(given, "command"))
    if tool.startswith("mcp__") and not tool.startswith(_OWN_MCP_TOOL):
        return base._replace(ran=True)
    if base.subagent:  # its checklist and its worktree are its own
        return None
    if tool in ("EnterWorktree", "ExitWorktree"):  # the news is the event's folder
        return base
    if tool == "TodoWrite":
        return base._replace(checklist=checklist_at(given, "todos", "content"))
    if tool == "TaskCreate":
        subject = text_at(result, "task", "subject") or text_at(given, "subject")
        return base._replace(task=TaskChange(text_at(result, "task", "id"), subject, "pending", is_new=True))
    if tool == "TaskUpdate" and dig(result, "success") is not False:
        status = text_at(given, "status").replace("deleted", "cancelled")
        return base._replace(task=TaskChange(text_at(given, "taskId"), text_at(given, "subject"), status))
    return None


def answer(payload: dict[str, Any], event: Event, reply: Reply) -> dict[str, Any]:
    return command_hooks.nested_answer(payload, event, reply, arguments_key="updatedInput")


def said(row: dict[str, Any]) -> Said | None:
    made_up = row.get("promptSource") == "system" or row.get("rowSource") == "harness"
    aside = any(row.get(flag) for flag in ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage"))
    text = message_text(dig(row, "message", "content"))
    if row.get("type") not in ("user", "assistant") or made_up or aside or text.startswith(_NOT_TYPED):
        return None
    return Said(text_at(row, "uuid"), row["type"], text)


def shell_session() -> str | None:
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or None


def describe(plan: Plan) -> None:
    plan.folder = plan.moved_by("CLAUDE_CONFIG_DIR") or plan.home / ".claude"
    plan.advice = "restart Claude Code, and trust the folder when it asks"
    settings = plan.folder / "settings.json"
    # On Windows its shell is Git Bash or PowerShell, and an argument list needs neither.
    # Elsewhere a shell line is better: once gitproj is gone, it spares the user a notice at each event.
    run: dict[str, Any] = {"command": plan.shell_line()}
    if plan.windows:
        run = {"command": plan.python, "args": plan.hook_arguments()}
    plan.merge_hooks(settings, "claude/hooks.json", run, for_mcp="PreToolUse")
    plan.hooks_are_off_if(settings, ("disableAllHooks",), True)
    plan.add_setting("checklist tool", settings, ("env", "CLAUDE_CODE_ENABLE_TODO_TOOLS"), "1")
    shells = ["Bash", "PowerShell"] if plan.windows else ["Bash"]
    rules = [f"{shell}({command} *)" for shell in shells for command in allowed.COMMANDS]
    if plan.mcp:
        rules += [_OWN_MCP_TOOL + tool for tool in allowed.MCP_TOOLS]
    plan.add_rules(allowed.LABEL, settings, ("permissions", "allow"), rules)
    plan.add_server((plan.moved_by("CLAUDE_CONFIG_DIR") or plan.home) / ".claude.json", "mcpServers")
    plan.add_template("/project", plan.folder / "commands/project.md", "claude/project.md")
