"""Adding to and removing from another program's config, leaving every other byte as it was."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from gitproj.errors import BadFile
from gitproj.store.files import remove, write_atomic

Path = Sequence[str | int]
_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_TOKEN = re.compile(rf'{_STRING}|{_COMMENT}|[\[\]{{}}]|[^\s\[\]{{}},:"/\ufeff]++', re.DOTALL)


class _Span(NamedTuple):
    """A value's place in the text. A member of an object starts at its key."""

    start: int
    open: int
    end: int
    children: dict[str | int, _Span]


class ConfigFile(ABC):
    def __init__(self, path: str) -> None:
        self.path = path
        self.text = self._read = ""
        try:
            if os.path.exists(path):
                with open(path, encoding="utf-8", newline="") as file:
                    self.text = self._read = file.read()
            if not isinstance(self.value(), dict):
                raise ValueError("it does not hold an object")
        except (ValueError, RecursionError) as error:
            raise self.refusal(error) from None

    def refusal(self, why: object) -> BadFile:
        return BadFile(f"cannot use {self.path}: {why}", "fix that file and run the command again; it was not changed")

    @abstractmethod
    def value(self) -> Any: ...

    @abstractmethod
    def _insert(self, path: Path, value: Any) -> None: ...

    @abstractmethod
    def delete(self, path: Path) -> None: ...

    def get(self, path: Path) -> Any:
        value = self.value()
        try:
            for step in path:
                value = value[step]
        except LookupError, TypeError:
            return None
        return value

    def put(self, path: Path, value: Any) -> list[Path]:
        """Add a key that is not there, or an element at a list's end. Returns the paths that this creates."""
        depth = next(depth for depth in reversed(range(len(path))) if self.get(path[:depth]) is not None)
        holder = self.get(path[:depth])
        if not isinstance(holder, dict if isinstance(path[depth], str) else list):
            raise self.refusal(f"`{'.'.join(map(str, path[:depth]))}` is not what it should be")
        if isinstance(holder, dict) and path[depth] in holder:  # it is null
            self.delete(path[: depth + 1])
        self._insert(path[: depth + 1], nested(path[depth + 1 :], value))
        return [path[:length] for length in range(depth + 1, len(path) + 1)]

    @property
    def changed(self) -> bool:
        return self.text != self._read

    def save(self, *, remove_if_empty: bool = False) -> None:
        if remove_if_empty and self.text.strip() in ("", "{}"):
            remove(self.path)
        elif self.changed:
            self.value()
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            # Through a link, since many people keep these files with their dotfiles.
            write_atomic(os.path.realpath(self.path), self.text.encode())


class JsonFile(ConfigFile):
    """The json module would lose the user's layout, so edits are made in the text."""

    def __init__(self, path: str, *, comments: bool = False) -> None:
        self.comments = comments
        super().__init__(path)

    def value(self) -> Any:
        text = self.text.removeprefix("\ufeff")
        if self.comments:
            text = _TOKEN.sub(lambda token: "\n" * token[0].count("\n") if token[0][0] == "/" else token[0], text)
        return json.loads(text) if text.strip() else {}

    def _span(self, path: Path) -> _Span:
        tokens = (token for token in _TOKEN.finditer(self.text) if token[0][0] != "/")

        def read(start: int, first: re.Match[str]) -> _Span:
            children: dict[str | int, _Span] = {}
            last = first
            while first[0] in "[{" and (last := next(tokens))[0] not in "]}":
                key = json.loads(last[0]) if first[0] == "{" else len(children)
                children.pop(key, None)
                children[key] = read(last.start(), next(tokens) if first[0] == "{" else last)
            return _Span(start, first.start(), last.end(), children)

        span = read(0, next(tokens))
        for step in path:
            span = span.children[step]
        return span

    def _insert(self, path: Path, value: Any) -> None:
        if not self.value() and "{" not in self.text:
            self.text += "{}\n"
        text, holder = self.text, self._span(path[:-1])
        found = re.search(r'(?m)^([ \t]+)"', text)
        unit, newline = found[1] if found else "  ", "\r\n" if "\r\n" in text else "\n"
        outer = newline + unit * (len(path) - 1)
        key = f"{json.dumps(path[-1])}: " if isinstance(path[-1], str) else ""
        member = f"\n{key}{json.dumps(value, indent=unit, ensure_ascii=False)}".replace("\n", outer + unit)
        if holder.children:
            at, member = list(holder.children.values())[-1].end, "," + member
        else:
            at, member = holder.open + 1, member + outer * (holder.end == holder.open + 2)
        self.text = text[:at] + member + text[at:]

    def delete(self, path: Path) -> None:
        text, holder = self.text, self._span(path[:-1])
        siblings = list(holder.children.values())
        number = siblings.index(span := holder.children[path[-1]])
        before, after = text[: span.start].rstrip(), text[span.end :]
        if number:
            gap = text[siblings[number - 1].end : span.start]
            before = text[: siblings[number - 1].end] + _without_comma(gap) if "/" in gap else before[:-1]
        elif len(siblings) > 1:
            gap = text[span.end : siblings[1].start]
            before, after = text[: span.start], _without_comma(gap).lstrip() + after[len(gap) :]
        elif len(before) == holder.open + 1 and not text[span.end : holder.end - 1].strip():
            after = after.lstrip() if "\n" in text[span.end : holder.end] else after
        elif "/" in text[holder.open : span.start]:
            before += "\n"
        self.text = before + after


def _without_comma(gap: str) -> str:
    """What lies between two members, with its comments."""
    return re.sub(rf"(?s)({_COMMENT})|,", r"\1", gap)


def nested(path: Path, value: Any) -> Any:
    for step in reversed(path):
        value = {step: value} if isinstance(step, str) else [value]
    return value
