"""Hooks that another tool owns in the user's own files, and the text that makes each of them call gitproj."""

import re
from pathlib import Path
from typing import NamedTuple

from gitproj.git.hooks_chain import OLD_COMMAND, content, is_lefthooks, is_runnable
from gitproj.store.files import write_atomic

# The clone's own copy knows where gitproj is installed. A teammate who does not share has none, and nothing runs.
_SCRIPT = '"$(git rev-parse --git-common-dir)/gitproj/hooks/{event}"'
# Wherever it stands, the line leaves the exit code of the one before it.
_SHELL_LINE = f'was=$?; gitproj={_SCRIPT}; [ ! -f "$gitproj" ] || . "$gitproj"; (exit $was)'
_LEFTHOOK_CONFIGS = [
    f"{folder}lefthook{local}.{extension}"
    for local in ("", "-local")
    for folder in ("", ".", ".config/")
    for extension in ("yml", "yaml", "toml", "json", "jsonc")
]
_ENDS_THE_HOOK = re.compile(rb"exit\b|exec [^<>\d]")
_READS_THE_REFS = re.compile(rb".*(lfs pre-push|while .*\bread\b|\$\(cat\))")


class Snippet(NamedTuple):
    """Text for the user to add to a file of theirs."""

    file: Path
    where: str
    text: str


def _commands(path: Path) -> list[bytes]:
    return [line for line in content(path).splitlines() if not line.lstrip().startswith(b"#")]


def _calls_gitproj(line: bytes, event: str) -> bool:
    return f"gitproj/hooks/{event}".encode() in line or f"gitproj git-hook {event}".encode() in line


class ShellHook:
    """A script in the folder that `core.hooksPath` names."""

    def __init__(self, hook: Path) -> None:
        self.hook = hook
        self.event = hook.name
        # husky points git at generated stubs in `.husky/_`, which run the files one level up.
        self.is_husky = hook.parent.name == "_"
        self.file = hook.parent.parent / self.event if self.is_husky else hook

    def mentions_gitproj(self) -> bool:
        return any(_calls_gitproj(line, self.event) for line in _commands(self.file))

    def reaches_gitproj(self) -> bool:
        """Whether the call comes before the script ends, and before anything has used up its input."""
        for line in _commands(self.file):
            if _calls_gitproj(line, self.event):
                return True
            if _ENDS_THE_HOOK.match(line) or (self.event == "pre-push" and _READS_THE_REFS.match(line)):
                break
        return False

    def snippet(self) -> Snippet:
        line = _SHELL_LINE.format(event=self.event)
        if not self.file.exists() and not self.is_husky:
            return Snippet(self.file, "as a new file, made executable", f"#!/bin/sh\n{line}")
        if self.event == "pre-push":
            return Snippet(self.file, "as its first command", line)
        return Snippet(self.file, "at the end, before any `exit` or `exec`", line)

    def has_old_command(self) -> bool:
        return bool(OLD_COMMAND.search(content(self.file)))

    def replace_old_command(self) -> None:
        script = self.file.read_bytes()
        line = _SHELL_LINE.format(event=self.event).encode() + b"\n"
        if self.event == "pre-push":
            lines = OLD_COMMAND.sub(b"", script).splitlines(keepends=True)
            lines.insert(1 if script.startswith(b"#!") else 0, line)
            script = b"".join(lines)
        else:
            script = OLD_COMMAND.sub(line, script)
        write_atomic(str(self.file.resolve()), script)

    def runs_gitproj(self) -> bool:
        return is_runnable(self.hook) and self.reaches_gitproj()


class Lefthook:
    """lefthook writes its files in `.git/hooks` anew at each install, and whenever its config has changed."""

    def __init__(self, top: str, hook: Path) -> None:
        self.top = Path(top)
        self.hook = hook
        self.event = hook.name
        self.configs = [self.top / name for name in _LEFTHOOK_CONFIGS if (self.top / name).is_file()]

    def mentions_gitproj(self) -> bool:
        return any(_calls_gitproj(line, self.event) for config in self.configs for line in _commands(config))

    def runs_gitproj(self) -> bool:
        return is_runnable(self.hook) and is_lefthooks(self.hook) and self.mentions_gitproj()

    def snippet(self) -> Snippet:
        in_yaml = (config for config in self.configs if config.suffix in (".yml", ".yaml"))
        file = next(in_yaml, self.top / "lefthook-local.yml")
        # lefthook skips a command when it finds no changed files, as in a push to a second remote. So it is given one.
        run = f'true {{files}}; gitproj={_SCRIPT.format(event=self.event)}; [ ! -f "$gitproj" ] || sh "$gitproj"'
        settings = [f"files: echo {file.relative_to(self.top).as_posix()}"]
        if self.event == "pre-push":
            settings += [f"run: {run} '{{1}}' '{{2}}'", "use_stdin: true"]
        else:
            settings.append(f"run: {run}")
        lines = [f"{self.event}:", "  commands:", "    gitproj:", *(f"      {setting}" for setting in settings)]
        where = f"merged with any `{self.event}` there, and then run `lefthook install`"
        return Snippet(file, where, "\n".join(lines))
