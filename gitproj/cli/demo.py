"""The demo: gitproj's real commands and hooks, in a repository and a home that are thrown away."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import textwrap
from pathlib import Path

from gitproj.cli import output
from gitproj.errors import GitprojError
from gitproj.installation import own_command
from gitproj.process import find_program

# What programs need in order to start. No setting of git, gitproj or an assistant gets through.
_PASSED_ON = ("PATH", "LANG", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "LD_LIBRARY_PATH")
_SCRATCH_FOLDERS = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
_LATER_DECISIONS = 80


class _Stage:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.repo = scratch / "shop"
        self.repo.mkdir()
        self.env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        self.env |= dict.fromkeys(_SCRATCH_FOLDERS, str(scratch))
        self.env |= {"GITPROJ_HOME": str(scratch / "gitproj"), "GIT_CONFIG_NOSYSTEM": "1"}

    def call(self, program: str, *arguments: str, stdin: str = "") -> str:
        start = own_command() if program == "gitproj" else [find_program(program)]
        done = subprocess.run(
            [*start, *arguments],
            input=stdin,
            cwd=self.repo,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            raise GitprojError(f"the demo's step `{shlex.join([program, *arguments])}` failed: {done.stderr.strip()}")
        return done.stdout

    def show(self, said: str) -> None:
        output.say(textwrap.indent(said.rstrip().replace(str(self.scratch), "~"), "  "))

    def type(self, *words: str) -> None:
        output.say(f"$ {shlex.join(words)}", "cyan")
        self.show(self.call(*words))

    def hook(self, host: str, event: str, **payload: object) -> str:
        """Returns what the model is told."""
        sent = {"session_id": f"{host}-session", "cwd": str(self.repo), "hook_event_name": event, **payload}
        answer = json.loads(self.call("gitproj", "hook", host, stdin=json.dumps(sent)) or "{}")
        return str(answer.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def turn(self, turn: str, prompt: str, files: list[str], checklist: dict[str, str], reply: str) -> None:
        self.show(f"you:    {prompt}\nclaude: {reply}")
        self.hook("claude", "UserPromptSubmit", prompt_id=turn, prompt=prompt)
        todos = [{"content": content, "status": status} for content, status in checklist.items()]
        self.hook("claude", "PostToolUse", prompt_id=turn, tool_name="TodoWrite", tool_input={"todos": todos})
        for path in files:
            (self.repo / path).write_text(f"# {prompt}\n", encoding="utf-8")
        self.hook("claude", "Stop", prompt_id=turn, last_assistant_message=reply)


def _step(title: str) -> None:
    output.say(f"\n{title}", "bold")


def _stored_part(told: str) -> str:
    """Without the fence and the instructions around it, which are for the model."""
    return "".join(re.findall(r"```text\n(.*)\n```", told, re.DOTALL))


def _play(stage: _Stage) -> None:
    (stage.repo / "server.py").write_text("HOST = ''\n", encoding="utf-8")
    stage.call("git", "init", "-q", "-b", "main")
    stage.call("git", "add", ".")
    stage.call("git", "-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "-qm", "Start")

    output.say("1. Track a repository, and write down what you have decided", "bold")
    stage.type("gitproj", "track", "--yes")
    decision = ("The web server binds to localhost", "--why", "there is no login", "--on", "server.py")
    stage.type("gitproj", "decision", "add", *decision)
    stage.type("gitproj", "todo", "add", "Round totals half up")

    _step("2. An assistant works. Here its part is scripted, and its hooks are real")
    stage.hook("claude", "SessionStart", source="startup")
    plan = {"Round totals half up": "pending", "Document the cart": "pending"}
    stage.turn("turn-1", "Serve the cart as a page", ["cart.py", "server.py"], plan, "It is at /cart, on port 8000.")
    plan |= {"Round totals half up": "completed"}
    stage.turn("turn-2", "Now fix the rounding", ["cart.py"], plan, "Totals round half up. The docs are left.")
    stage.type("git", "status", "--short")

    _step("3. You open Codex in the same folder. It is told:")
    stage.show(_stored_part(stage.hook("codex", "SessionStart", source="startup")))

    _step(f"4. {_LATER_DECISIONS} decisions later, the brief has no room for that one. A prompt brings it back")
    later = (f"- Parcels for zone {zone} go by the carrier that quotes least\n" for zone in range(_LATER_DECISIONS))
    (stage.repo / ".ankita/decisions/later.yaml").write_text("".join(later), encoding="utf-8")
    stage.hook("codex", "SessionStart", source="clear")
    prompt = "Make the web server bind to 0.0.0.0"
    stage.show(f"you: {prompt}\nCodex is told:")
    stage.show(_stored_part(stage.hook("codex", "UserPromptSubmit", turn_id="turn-1", prompt=prompt)))

    _step("5. Ask why a file is as it is")
    stage.type("gitproj", "why", "server.py")

    _step("6. One command takes back what the assistant wrote, and nothing of yours")
    stage.type("gitproj", "undo")
    stage.type("gitproj", "todo", "list", "--all")


def demo() -> None:
    """Watch a few turns, the brief, a recall, `why` and undo, in a scratch repository. It leaves nothing behind."""
    # TemporaryDirectory also removes git's read-only files. On Windows a virus scanner may still hold one open.
    with tempfile.TemporaryDirectory(prefix="gitproj-demo-", ignore_cleanup_errors=True) as scratch:
        _play(_Stage(Path(scratch).resolve()))
    output.say("\nThe scratch repository is gone. To start for real, run `gitproj track` in one of yours.")
