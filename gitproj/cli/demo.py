"""The demo: gitproj's real commands and hooks, in a repository and a home that are thrown away."""

import json
import os
import shlex
import subprocess
import tempfile
import textwrap

from gitproj.cli import output
from gitproj.errors import GitprojError
from gitproj.store.templates import own_command


class _Stage:
    def __init__(self, scratch: str) -> None:
        self.scratch, self.repo = scratch, os.path.join(scratch, "shop")
        os.mkdir(self.repo)
        passed = {name: value for name, value in os.environ.items() if name in ("PATH", "LANG", "SYSTEMROOT")}
        self.env = passed | {"HOME": scratch, "USERPROFILE": scratch, "GITPROJ_HOME": f"{scratch}/gitproj"}
        self.env |= {"GIT_CONFIG_NOSYSTEM": "1", "PYTHONIOENCODING": "utf-8"}

    def call(self, command: list[str], stdin: str = "") -> str:
        done = subprocess.run(command, input=stdin, cwd=self.repo, env=self.env, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise GitprojError(f"the demo's step `{shlex.join(command)}` failed: {done.stderr.strip()}")
        return done.stdout

    def show(self, said: str) -> None:
        output.say(textwrap.indent(said.rstrip().replace(self.scratch, "~"), "  "))

    def type(self, *words: str) -> None:
        output.say(f"$ {shlex.join(words)}", "cyan")
        self.show(self.call([*own_command(), *words[1:]] if words[0] == "gitproj" else list(words)))

    def hook(self, host: str, event: str, **payload: object) -> str:
        sent = {"session_id": f"{host}-session", "cwd": self.repo, "hook_event_name": event, **payload}
        return self.call([*own_command(), "hook", host], json.dumps(sent))

    def write(self, path: str, text: str) -> None:
        with open(os.path.join(self.repo, path), "a", encoding="utf-8") as file:
            file.write(text + "\n")

    def turn(self, turn: str, prompt: str, files: list[str], checklist: dict[str, str], reply: str) -> None:
        self.show(f"you:    {prompt}\nclaude: {reply}")
        self.hook("claude", "UserPromptSubmit", prompt_id=turn, prompt=prompt)
        todos = [{"content": content, "status": status} for content, status in checklist.items()]
        self.hook("claude", "PostToolUse", prompt_id=turn, tool_name="TodoWrite", tool_input={"todos": todos})
        for path in files:
            self.write(path, f"# {prompt}")
        self.hook("claude", "Stop", prompt_id=turn, last_assistant_message=reply)


def _step(title: str) -> None:
    output.say(f"\n{title}", "bold")


def demo() -> None:
    """Watch tracking, a few turns, the brief and undo, in a scratch repository. It leaves nothing behind."""
    with tempfile.TemporaryDirectory(prefix="gitproj-demo-") as scratch:
        stage = _Stage(os.path.realpath(scratch))
        stage.write("cart.py", "items = []")
        stage.call(["git", "init", "-q", "-b", "main"])
        stage.call(["git", "add", "."])
        stage.call(["git", "-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "-qm", "Start"])

        output.say("1. Track a repository, and write down what you know", "bold")
        stage.type("gitproj", "track", "--yes")
        stage.type("gitproj", "note", "add", "--pin", "Money is stored in cents")
        stage.type("gitproj", "todo", "add", "Round totals half up")

        _step("2. An assistant works. Here its part is scripted, and its hooks are real")
        stage.hook("claude", "SessionStart", source="startup")
        plan = {"Add discount codes": "completed", "Test expired codes": "pending", "Document discounts": "pending"}
        stage.turn(
            "turn-1", "Add discount codes to the cart", ["cart.py", "discounts.py"], plan, "Codes work. Tests are next."
        )
        plan |= {"Test expired codes": "completed", "Round totals half up": "completed"}
        files = ["cart.py", "test_discounts.py"]
        stage.turn("turn-2", "Test them, and fix the rounding", files, plan, "Both are done. The docs are left.")
        stage.type("gitproj", "log")
        stage.type("gitproj", "todo", "list", "--all")

        _step("3. git sees only the code")
        stage.type("git", "status", "--short")

        _step("4. You open Codex in the same folder. It is told:")
        stage.show(json.loads(stage.hook("codex", "SessionStart"))["hookSpecificOutput"]["additionalContext"])

        _step("5. One command takes back what the assistant wrote (*), and nothing of yours")
        stage.type("gitproj", "undo")
        stage.type("gitproj", "todo", "list", "--all")
    output.say("\nThe scratch repository is gone. To start for real, run `gitproj track` in one of yours.")
