"""The commands that only programs call: `hook`, `turn`, `git-hook`, `extract` and `index`. None loads typer."""

import json
import os
import sys
from contextlib import suppress

from gitproj.assistants import registry
from gitproj.assistants.event import Event, Moment, Reply
from gitproj.light_typing import Any
from gitproj.state import settings
from gitproj.state.database import closing_databases
from gitproj.store.entry import checked_id

MAX_INPUT_BYTES = 32_000_000


def serve(command: str, arguments: list[str], project: str | None) -> int:
    """The exit code. A hook's is always 0: any other would block the user's prompt, or show them an error."""
    try:
        with closing_databases():
            code, output = _run(command, arguments, project)
    except BaseException as error:
        from gitproj.state import failures

        failures.record_error(" ".join([command, *arguments[:1]]), error)
        return 0
    with suppress(OSError, ValueError, AttributeError):
        if output:
            sys.stdout.buffer.write(f"{output}\n".encode(errors="replace"))
            sys.stdout.buffer.flush()
    return code


def _run(command: str, arguments: list[str], project: str | None) -> tuple[int, str]:
    """The exit code, and what to print."""
    if command == "hook":
        return 0, _hook(next(iter(arguments), ""), project)
    if command == "turn":
        return _turn(project)
    if command == "git-hook":
        from gitproj.serve.githook import run_git_hook

        return run_git_hook(*arguments)
    if command == "index":
        _index(*arguments)
    else:
        _extract(*arguments)
    return 0, ""


def _read_object() -> dict[str, Any]:
    data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise ValueError(f"the input is over {MAX_INPUT_BYTES:,} bytes")
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the input is not JSON: {error}") from None
    if not isinstance(value, dict):
        raise ValueError("the input must be a JSON object")
    return value


def _hook(host: str, project: str | None) -> str:
    reply = answer_hook(host, _read_object(), project)
    return json.dumps(reply) if reply else ""


def answer_hook(host: str, payload: dict[str, Any], project: str | None = None) -> dict[str, Any]:
    """What to tell the assistant. At a turn's end that is nothing, or the assistant would go on."""
    assistant = registry.get(host)
    if not (event := assistant.event(payload)):
        return {}
    checked_id(event.session, "session_id")
    if event.turn:
        checked_id(event.turn, "the turn's id")
    event = event._replace(host=host, cwd=event.cwd or os.getcwd())
    if event.kind == Moment.MCP_CALL or not settings.is_on("record"):
        return assistant.answer(payload, event, Reply())
    return assistant.answer(payload, event, _reply(event, project))


def _reply(event: Event, project: str | None) -> Reply:
    from gitproj.session.lifecycle import handle

    report = ""
    if event.sandbox:
        from gitproj.serve import relay

        report = relay.deliver(event)
    with closing_databases():
        reply = handle(event, project)
    if event.kind == Moment.TOOL:
        return Reply("\n".join(filter(None, [report, reply.context])))
    return reply


def _turn(project: str | None) -> tuple[int, str]:
    from gitproj.memory.turns.turn import TurnResult
    from gitproj.serve.given_turn import maintain, turn_from

    try:
        turn_from(data := _read_object())
    except ValueError as error:
        print(f"error: {error}\nhint: `gitproj turn --help` shows the input", file=sys.stderr, flush=True)
        return 1, json.dumps(TurnResult(error=str(error)).as_json())
    return 0, json.dumps(maintain(data, project=project).as_json())


def _extract(project_id: str, root: str, session: str) -> None:
    from gitproj.memory.detect import detect
    from gitproj.session.extraction import extract
    from gitproj.session.transcript import read_transcript

    extract(detect(root, project_id).checkout(), session, read_transcript)


def _index(root: str) -> None:
    """Finish the index that a hook had no time for, and write the turns that ended meanwhile."""
    from gitproj.memory.detect import detect
    from gitproj.memory.turns.turn import write_waiting

    checkout = detect(root).checkout()
    checkout.view()
    write_waiting(checkout)
