"""Wiring gitproj into an assistant, and taking exactly that out again."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitproj.assistants.plan import File, Hooks, Plan, Setting
from gitproj.errors import BadFile
from gitproj.setup.configfile import Key, dotted, write_through_links
from gitproj.setup.installed import Installed, OwnHook, is_own_file, plan_for, read_text
from gitproj.store.files import remove


class Outcome(NamedTuple):
    changed: bool
    notes: list[str]


def install(host: str, *, mcp: bool = False) -> Outcome:
    """Every file is read and edited in memory first, so one that cannot be used stops it with nothing written."""
    job = _Installation(host)
    plan = plan_for(host, mcp=mcp or job.has_mcp())
    notes = [job.add_hooks(plan)]
    notes += [job.add_setting(setting) for setting in plan.settings]
    notes += [job.add_rules(rules) for rules in plan.rules]
    if plan.server:
        notes.append(job.add_server(plan.server))
    notes += [job.add_file(file) for file in plan.files]
    job.record.mcp = plan.mcp and not job.has_own_server()
    return Outcome(job.save(), notes + plan.notes)


def uninstall(host: str) -> Outcome:
    job = _Installation(host)
    plan = job.whole
    files = list(plan.files)
    if isinstance(plan.hooks, Hooks):
        job.remove_merged_hooks(plan.hooks)
    elif plan.hooks:
        files.append(plan.hooks)
    for rules in plan.rules:
        job.remove_rules(rules)
    if plan.server and job.has_own_server():
        job.config(plan.server.path).delete(plan.server.key)
    job.remove_created_keys()
    changed = [config.path for config in job.configs.values() if config.changed]
    for config in job.configs.values():
        config.save(remove_if_empty=config.path in job.record.paths)
    for file in files:
        if is_own_file(file.path):
            remove(file.path)
            changed.append(file.path)
    for path in sorted(job.record.paths, reverse=True):
        with suppress(OSError):
            Path(path).rmdir()
    remove(job.record.path)
    return Outcome(bool(changed), changed)


class _Installation(Installed):
    """Edits to one assistant's config. Each `add_` method returns a line that tells the user of it."""

    def __init__(self, host: str) -> None:
        super().__init__(host)
        self.to_write: list[File] = []

    def put(self, path: str, key: Key, value: object) -> None:
        for created in self.config(path).put(key, value):
            *_, last = created
            if isinstance(last, str) and [path, *created] not in self.record.keys:
                self.record.keys.append([path, *created])

    def append(self, path: str, key: Key, value: object) -> None:
        self.put(path, [*key, len(self.config(path).elements(key))], value)

    def add_hooks(self, plan: Plan) -> str:
        hooks = plan.hooks
        assert hooks, "every assistant has hooks"
        if isinstance(hooks, File):
            if Path(hooks.path).exists() and not is_own_file(hooks.path):
                raise BadFile(f"{hooks.path} was not installed by gitproj", "move it away; nothing was changed")
            return self.add_file(hooks)
        for event, group in hooks.groups.items():
            match [own for own in self.own_hooks(hooks) if own.event == event]:
                case [own] if own.group == group:
                    pass
                case [own] if own.is_alone:
                    # In its place, because Codex withdraws its approval from every hook that moves.
                    self.config(hooks.path).replace(own.group_key, group)
                case others:
                    self.remove_hooks(hooks, others)
                    self.append(hooks.path, ["hooks", event], group)
        return f"hooks: {hooks.path}"

    def add_setting(self, setting: Setting) -> str:
        if self.value(setting) is None:
            self.put(setting.path, setting.key, setting.value)
        state = "turned on" if self.value(setting) == setting.value else "left as you set it"
        return f"{setting.label}: {state} ({dotted(setting.key)} in {setting.path})"

    def add_rules(self, rules: Setting) -> str:
        for rule in rules.value:
            if rule not in self.config(rules.path).elements(rules.key):
                self.append(rules.path, rules.key, rule)
                self.record.rules.append(rule)
        return f"{rules.label}: {dotted(rules.key)} in {rules.path}"

    def add_server(self, server: Setting) -> str:
        listed = self.value(server)
        if listed is None:
            self.put(server.path, server.key, server.value)
        elif not self.has_own_server():
            return f"{server.label}: {server.path} has your own, which was left"
        elif (wanted := server.value | listed | {"command": server.value["command"]}) != listed:
            self.config(server.path).replace(server.key, wanted)
        return f"{server.label}: {server.path}"

    def add_file(self, file: File) -> str:
        present = read_text(file.path)
        if present is not None and not is_own_file(file.path):
            return f"{file.label}: {file.path} is your own, and was left as it is"
        if present != file.text:
            self.to_write.append(file)
        return f"{file.label}: {file.path}"

    def save(self) -> bool:
        """The record is written first, so that `uninstall` knows of all that an interrupted install made."""
        configs = [config for config in self.configs.values() if config.changed]
        if not configs and not self.to_write:
            return False
        for path in [config.path for config in configs] + [file.path for file in self.to_write]:
            for part in (Path(path), *Path(path).parents):
                if not part.exists(follow_symlinks=False) and str(part) not in self.record.paths:
                    self.record.paths.append(str(part))
        self.record.save()
        for config in configs:
            config.save()
        for file in self.to_write:
            write_through_links(file.path, file.text)
        return True

    def remove_hooks(self, hooks: Hooks, own_hooks: list[OwnHook]) -> None:
        config = self.config(hooks.path)
        for own in reversed(own_hooks):
            config.delete([*own.group_key, "hooks", own.number])
            if not config.elements([*own.group_key, "hooks"]):
                config.delete(own.group_key)

    def remove_merged_hooks(self, hooks: Hooks) -> None:
        own_hooks = self.own_hooks(hooks)
        if own_hooks and not self.record.exists:
            # Without a record, what gitproj's hooks leave empty is taken to have been made for them.
            self.record.keys = [[hooks.path, "hooks"], *([hooks.path, "hooks", own.event] for own in own_hooks)]
        self.remove_hooks(hooks, own_hooks)

    def remove_rules(self, rules: Setting) -> None:
        """Without a record, as on a machine that got its settings from another, every rule of gitproj's goes."""
        added = self.record.rules if self.record.exists else rules.value
        config = self.config(rules.path)
        if not self.record.exists and not config.changed:  # gitproj was not wired, so any such rule is the user's
            return
        for number, rule in reversed(list(enumerate(config.elements(rules.key)))):
            if rule in added:
                config.delete([*rules.key, number])

    def remove_created_keys(self) -> None:
        """Those that are empty now, and settings that the user has not changed."""
        settings = [(Path(setting.path), setting.key, setting.value) for setting in self.whole.settings]
        for path, *key in reversed(self.record.keys):
            config = self.config(str(Path(path)))
            value = config.get(key)
            if value in ({}, []) or (Path(path), tuple(key), value) in settings:
                config.delete(key)
