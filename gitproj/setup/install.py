"""Wiring gitproj into an assistant, and taking exactly that out again."""

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple

from gitproj.setup.configfile import ConfigFile, JsonFile, Path
from gitproj.setup.tomlfile import TomlFile
from gitproj.setup.wiring import layout, own_hooks
from gitproj.state.homes import config_path
from gitproj.store.files import read_json_object, remove, write_atomic, write_json
from gitproj.store.templates import filled, own_command, read_template

_OWN_FILE = b"Installed by gitproj"
_SERVER = "gitproj"


class Outcome(NamedTuple):
    changed: bool
    notes: list[str]


class _Installation:
    """One assistant's config files, and the record of the keys, files and folders that `install` made in them."""

    def __init__(self, host: str) -> None:
        self.host, self.layout = host, layout(host)
        self.record_path = config_path(f"installed-{host}.json")
        record = read_json_object(self.record_path)
        self.keys: list[list[Any]] = record.get("keys", [])
        self.paths: list[str] = record.get("paths", [])
        self.files: dict[str, ConfigFile] = {}

    def file(self, path: str) -> ConfigFile:
        if path not in self.files:
            is_toml = path.endswith(".toml")
            self.files[path] = TomlFile(path) if is_toml else JsonFile(path, comments=self.host == "gemini")
        return self.files[path]

    def put(self, path: str, key: Path, value: object) -> None:
        made = [[path, *created] for created in self.file(path).put(key, value) if isinstance(created[-1], str)]
        self.keys += [created for created in made if created not in self.keys]

    def remove_hooks(self, event: str | None = None) -> None:
        file = self.file(self.layout.hooks)
        for name, group, number in reversed(own_hooks(self.host, file.value())):
            if event in (None, name):
                alone = len(file.get(["hooks", name, group, "hooks"])) == 1
                file.delete(["hooks", name, group] if alone else ["hooks", name, group, "hooks", number])

    def has_own_server(self) -> bool:
        """Without `--mcp`, that file is of no concern, so it is parsed only if it names gitproj."""
        path, servers, _ = self.layout.mcp
        with suppress(OSError), open(path, "rb") as file:
            named = _SERVER.encode() in file.read()
            return named and self.file(path).get([servers, _SERVER, "args"]) == [*own_command()[1:], "mcp"]
        return False

    def add_server(self) -> bool:
        """False if the user has listed a server of that name."""
        (path, servers, _), (program, *arguments) = self.layout.mcp, own_command()
        server = {"command": program, "args": [*arguments, "mcp"]}
        if self.host == "codex":  # it passes a server only the variables that are named
            server["env_vars"] = ["GITPROJ_HOME", "GITPROJ_PROJECT", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]
        if (listed := self.file(path).get([servers, _SERVER])) is not None:
            if not self.has_own_server() or listed.get("command") == program:
                return self.has_own_server()
            self.remove_server()
        self.put(path, [servers, _SERVER], server)
        return True

    def remove_server(self) -> None:
        path, servers, _ = self.layout.mcp
        self.file(path).delete([servers, _SERVER])

    def command_file(self) -> bytes | None:
        with suppress(FileNotFoundError), open(self.layout.command, "rb") as file:
            return file.read()
        return None

    def will_create(self, path: str) -> None:
        while not os.path.lexists(path):
            self.paths += [path] * (path not in self.paths)
            path = os.path.dirname(path)


def install(host: str, *, mcp: bool = False) -> Outcome:
    """Every file is read and edited in memory first, so one that cannot be parsed stops it with nothing written."""
    job, notes = _Installation(host), []
    places = job.layout
    hooks = job.file(places.hooks)
    for event, (group,) in json.loads(read_template(f"{host}/hooks.json"))["hooks"].items():
        group["hooks"][0]["command"] = filled(group["hooks"][0]["command"])
        there = [
            hooks.get(["hooks", name, number]) for name, number, _ in own_hooks(host, hooks.value()) if name == event
        ]
        if there != [group] and (mcp or there or event != places.mcp[2]):
            job.remove_hooks(event)
            job.put(places.hooks, ["hooks", event, len(hooks.get(["hooks", event]) or "")], group)
    notes.append(f"hooks: {places.hooks}")
    if places.checklist:
        path, key, on = places.checklist
        if (now := job.file(path).get(key)) is None:
            job.put(path, key, now := on)
        state = "turned on" if now == on else "left as you set it, so todos may not be recorded"
        notes.append(f"checklist tool: {state} ({'.'.join(key)} in {path})")
    else:
        notes.append("checklist tool: no setting turns it on; only Gemini 2 models have one")
    if mcp or job.has_own_server():
        notes.append(f"MCP server: {places.mcp[0]}" + ("" if job.add_server() else " has your own, which was left"))
    wanted, present = read_template(f"{host}/{places.command_template}").encode(), job.command_file()
    is_ours = present is None or _OWN_FILE in present
    name = "$project" if host == "codex" else "/project"
    notes.append(f"{name}: {places.command}" + ("" if is_ours else " is your own, and was left as it is"))
    changed = [file for file in job.files.values() if file.changed]
    write_command = is_ours and present != wanted
    if changed or write_command:
        for path in [file.path for file in changed] + [places.command] * write_command:
            job.will_create(path)
        write_json(job.record_path, {"keys": job.keys, "paths": job.paths})
    for file in changed:
        file.save()
    if write_command:
        os.makedirs(os.path.dirname(places.command), exist_ok=True)
        write_atomic(places.command, wanted)
    return Outcome(bool(changed or write_command), notes)


def uninstall(host: str) -> Outcome:
    job = _Installation(host)
    places = job.layout
    hooks = job.file(places.hooks)
    # Without a record, what gitproj's hooks leave empty is taken to have been made for them.
    events = [[places.hooks, "hooks", event] for event, _, _ in own_hooks(host, hooks.value())]
    made = job.keys if os.path.exists(job.record_path) or not events else [[places.hooks, "hooks"], *events]
    job.remove_hooks()
    if job.has_own_server():
        job.remove_server()
    for path, *key in reversed(made):
        value = job.file(path).get(key)
        if value in ({}, []) or (path, tuple(key), value) == places.checklist:
            job.file(path).delete(key)
    changed = [file.path for file in job.files.values() if file.changed]
    for file in job.files.values():
        file.save(remove_if_empty=file.path in job.paths)
    if _OWN_FILE in (job.command_file() or b""):
        remove(places.command)
        changed.append(places.command)
    for path in sorted(job.paths, reverse=True):
        with suppress(OSError):
            os.rmdir(path)
    remove(job.record_path)
    return Outcome(bool(changed), changed)
