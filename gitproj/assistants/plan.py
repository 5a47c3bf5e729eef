"""What is installed for an assistant. Its module describes that, and `setup` installs, checks and removes it."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from gitproj.installation import own_command, read_template

SERVER = "gitproj"
# Every file that is wholly gitproj's says this. A file without it is the user's.
OWN_FILE = "Installed by gitproj"
# In a template, the place for the path of gitproj's Python, as a JSON string.
PYTHON = '"@PYTHON@"'


class Hooks(NamedTuple):
    """Hooks that are merged into a JSON config: for each event, one group with one hook."""

    path: str
    groups: dict[str, dict[str, Any]]


class File(NamedTuple):
    """A file that is wholly gitproj's."""

    label: str
    path: str
    text: str


class Setting(NamedTuple):
    label: str
    path: str
    key: tuple[str, ...]
    value: Any


class Plan:
    def __init__(self, name: str, python: str, *, mcp: bool, windows: bool) -> None:
        self.name = name
        self.python = python
        self.mcp = mcp
        self.windows = windows
        self.home = Path.home()
        _, *self.options = own_command()
        # The assistant is taken to be on this machine if this folder is.
        self.folder = self.home
        # What the user still has to do, which is also the likely cause when no hook has fired.
        self.advice = ""
        # Its JSON files may have comments.
        self.comments = False
        self.hooks: Hooks | File | None = None
        # In `hooks`, when that is a file, the text just before the path of gitproj's Python.
        self.python_follows = ""
        self.files: list[File] = []
        # Each is set unless the user has set it.
        self.settings: list[Setting] = []
        # Each value is a list of items to add to the list at its key.
        self.rules: list[Setting] = []
        self.server: Setting | None = None
        # Settings of the user's that keep hooks from running.
        self.switches: list[Setting] = []
        # Lines for `install` to print.
        self.notes: list[str] = []

    def moved_by(self, variable: str) -> Path | None:
        """The folder that an environment variable names, if it is set."""
        value = os.environ.get(variable)
        return Path(value).expanduser().absolute() if value else None

    def hook_arguments(self) -> list[str]:
        return [*self.options, "hook", self.name]

    def shell_line(self) -> str:
        """Runs the hook in the system's shell. It is silent and exits 0 even once gitproj is gone."""
        if self.windows:
            quoted = re.sub("['‘’‚‛]", r"\g<0>\g<0>", self.python)  # PowerShell takes each of these for a quote
            return f"try {{ & '{quoted}' {' '.join(self.hook_arguments())} 2>$null }} catch {{}}; exit 0"
        return f"{shlex.join([self.python, *self.hook_arguments()])} 2>/dev/null || true"

    def merge_hooks(self, path: Path, template: str, run: dict[str, Any], *, for_mcp: str = "") -> None:
        """`run` says how each hook starts gitproj. The event `for_mcp` is hooked only along with the MCP server."""
        groups = {}
        for event, (group,) in json.loads(read_template(template))["hooks"].items():
            if self.mcp or event != for_mcp:
                groups[event] = group | {"hooks": [hook | run for hook in group["hooks"]]}
        self.hooks = Hooks(str(path), groups)

    def drop_in_hooks(self, path: Path, text: str) -> None:
        """The hooks are a file of their own, such as a plugin, which names gitproj's Python by `PYTHON`."""
        before, _, _ = text.partition(PYTHON)
        _, _, self.python_follows = before.rpartition("\n")
        self.hooks = File("hooks", str(path), text.replace(PYTHON, json.dumps(self.python)))

    def drop_in_template(self, path: Path, template: str) -> None:
        """A JSON file of hooks, each an argument list or a shell line."""
        text = read_template(template).replace('"@ARGUMENTS@"', json.dumps(self.hook_arguments()))
        self.drop_in_hooks(path, text.replace('"@LINE@"', json.dumps(self.shell_line())))

    def drop_in_plugin(self, path: Path, template: str) -> None:
        """A JavaScript plugin: the code that starts gitproj, then the assistant's own part."""
        start = read_template("forward.js").replace('"@MCP@"', json.dumps(self.mcp))
        start = start.replace('"@OPTIONS@"', json.dumps(self.options))
        self.drop_in_hooks(path, f"{start}\n{read_template(template)}")
        if self.mcp:
            self.notes.append("MCP server: registered by that file")

    def add_file(self, label: str, path: Path, text: str) -> None:
        self.files.append(File(label, str(path), text))

    def add_template(self, label: str, path: Path, template: str) -> None:
        self.add_file(label, path, read_template(template))

    def add_setting(self, label: str, path: Path, key: tuple[str, ...], value: object) -> None:
        self.settings.append(Setting(label, str(path), key, value))

    def add_rules(self, label: str, path: Path, key: tuple[str, ...], rules: list[str]) -> None:
        self.rules.append(Setting(label, str(path), key, rules))

    def add_server(self, path: Path, servers: str, **more: object) -> None:
        """List the MCP server under the key `servers`, if it is wanted."""
        if self.mcp:
            server = {"command": self.python, "args": [*self.options, "mcp"], **more}
            self.server = Setting("MCP server", str(path), (servers, SERVER), server)

    def hooks_are_off_if(self, path: Path, key: tuple[str, ...], value: object) -> None:
        self.switches.append(Setting("hooks are switched off", str(path), key, value))
