"""What is in place for one assistant now, in its own config and in gitproj's record of what `install` made."""

import json
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gitproj.assistants import registry
from gitproj.assistants.event import dig, list_at, text_at
from gitproj.assistants.plan import OWN_FILE, SERVER, File, Hooks, Plan, Setting
from gitproj.setup.configfile import ConfigFile, JsonFile
from gitproj.state.homes import config_path
from gitproj.store.files import read_json_object, write_json


def plan_for(host: str, *, mcp: bool = False, python: str = "", windows: bool = sys.platform == "win32") -> Plan:
    assistant = registry.get(host)
    plan = Plan(host, python or sys.executable, mcp=mcp, windows=windows)
    assistant.describe(plan)
    return plan


class Record:
    """What `install` made that nothing else marks as gitproj's."""

    def __init__(self, host: str) -> None:
        self.path = config_path(f"installed-{host}.json")
        saved = read_json_object(self.path)
        self.exists = bool(saved)
        # Each is a config file's path, then the key that was created in it.
        self.keys: list[list[Any]] = saved.get("keys", [])
        # Files and folders that were created.
        self.paths: list[str] = saved.get("paths", [])
        # Rules that were added, which the user did not have.
        self.rules: list[str] = saved.get("rules", [])
        # MCP was asked for, and no server of gitproj's own in a config file shows that.
        self.mcp: bool = saved.get("mcp", False)

    def save(self) -> None:
        write_json(self.path, {"keys": self.keys, "paths": self.paths, "rules": self.rules, "mcp": self.mcp})


class OwnHook(NamedTuple):
    """One of gitproj's hooks in a config file, and its place there."""

    event: str
    group_number: int
    number: int
    group: dict[str, Any]

    @property
    def hook(self) -> dict[str, Any]:
        return dict(self.group["hooks"][self.number])

    @property
    def is_alone(self) -> bool:
        return len(self.group["hooks"]) == 1

    @property
    def group_key(self) -> list[str | int]:
        return ["hooks", self.event, self.group_number]


def command_of(hook: Any) -> str:
    return " ".join([text_at(hook, "command"), *map(text_at, list_at(hook, "args"))])


def read_text(path: str) -> str | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        return Path(path).read_text(encoding="utf-8", errors="replace")
    return None


def is_own_file(path: str) -> bool:
    return OWN_FILE in (read_text(path) or "")


class Installed:
    """Each config file is read once, and edited in memory until it is saved."""

    def __init__(self, host: str) -> None:
        self.host = host
        self.record = Record(host)
        # The plan with every part that `install` can add.
        self.whole = plan_for(host, mcp=True)
        self.configs: dict[str, ConfigFile] = {}

    def config(self, path: str) -> ConfigFile:
        if path not in self.configs:
            if path.endswith(".toml"):
                from gitproj.setup.tomlfile import TomlFile  # tomlkit is slow to load, and `status` seldom needs it

                self.configs[path] = TomlFile(path)
            else:
                self.configs[path] = JsonFile(path, comments=self.whole.comments)
        return self.configs[path]

    def value(self, setting: Setting) -> Any:
        return self.config(setting.path).get(setting.key)

    def own_hooks(self, hooks: Hooks) -> list[OwnHook]:
        events = self.config(hooks.path).get(["hooks"])
        if not isinstance(events, dict):
            return []
        return [
            OwnHook(event, group_number, number, group)
            for event in events
            for group_number, group in enumerate(list_at(events, event))
            for number, hook in enumerate(list_at(group, "hooks"))
            if f"gitproj hook {self.host}" in command_of(hook)
        ]

    def has_own_server(self) -> bool:
        """Without `--mcp`, the file that lists servers is of no concern, so it is parsed only if it names gitproj."""
        server = self.whole.server
        if not server or SERVER not in (read_text(server.path) or ""):
            return False
        return bool(dig(self.value(server), "args") == server.value["args"])

    def has_mcp(self) -> bool:
        return self.record.mcp or self.has_own_server()

    def python(self) -> str | None:
        """The program that the installed hooks start. None if there are no hooks, and "" if that cannot be told."""
        hooks = self.whole.hooks
        if isinstance(hooks, Hooks):
            return next((_program_of(own.hook) for own in self.own_hooks(hooks)), None)
        if isinstance(hooks, File) and is_own_file(hooks.path):
            _, _, rest = (read_text(hooks.path) or "").partition(self.whole.python_follows)
            with suppress(ValueError):
                program, _ = json.JSONDecoder().raw_decode(rest)
                return text_at(program)
            return ""
        return None


def _program_of(hook: dict[str, Any]) -> str:
    command = text_at(hook, "command")
    if "args" in hook:
        return command
    if in_powershell := re.match(r"try \{ & '(.*)' -", command):
        return re.sub(r"(['‘’‚‛])\1", r"\1", in_powershell.group(1))
    with suppress(ValueError):
        return next(shlex.shlex(command, posix=True, punctuation_chars=True))
    return ""
