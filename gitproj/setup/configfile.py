"""Adding to and removing from another program's config, leaving every other byte as it was."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gitproj.errors import BadFile
from gitproj.store.files import remove, write_atomic

# The way to a value: names in objects, and positions in lists.
Key = Sequence[str | int]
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
        self.text = ""
        try:
            if Path(path).exists():
                self.text = Path(path).read_text(encoding="utf-8", newline="")
            if not isinstance(self.value(), dict):
                raise ValueError("it does not hold an object")
        except (ValueError, RecursionError) as error:
            raise self.refusal(error) from None
        self._read = self.text

    def refusal(self, why: object) -> BadFile:
        return BadFile(f"cannot use {self.path}: {why}", "fix that file and run the command again; it was not changed")

    @abstractmethod
    def value(self) -> Any: ...

    @abstractmethod
    def _insert(self, key: Key, value: Any) -> None: ...

    @abstractmethod
    def delete(self, key: Key) -> None: ...

    def replace(self, key: Key, value: Any) -> None:
        self.delete(key)
        self.put(key, value)

    def get(self, key: Key) -> Any:
        value = self.value()
        try:
            for step in key:
                value = value[step]
        except LookupError, TypeError:
            return None
        return value

    def put(self, key: Key, value: Any) -> list[Key]:
        """Add a key that is not there, or an element at a list's end. Returns the keys that this creates."""
        depth = next(depth for depth in reversed(range(len(key))) if self.get(key[:depth]) is not None)
        holder = self.get(key[:depth])
        if not isinstance(holder, dict if isinstance(key[depth], str) else list):
            raise self.refusal(f"`{dotted(key[:depth])}` is not what it should be")
        if isinstance(holder, dict) and key[depth] in holder:  # it is null
            self.delete(key[: depth + 1])
        self._insert(key[: depth + 1], nested(key[depth + 1 :], value))
        return [key[:length] for length in range(depth + 1, len(key) + 1)]

    def elements(self, key: Key) -> list[Any]:
        """The list at `key`. Empty if there is none."""
        value = self.get(key)
        return value if isinstance(value, list) else []

    @property
    def changed(self) -> bool:
        return self.text != self._read

    def save(self, *, remove_if_empty: bool = False) -> None:
        if remove_if_empty and self.text.strip() in ("", "{}"):
            remove(self.path)
        elif self.changed:
            self.value()  # raises, rather than write what does not parse
            write_through_links(self.path, self.text)


class JsonFile(ConfigFile):
    """The json module would lose the user's layout, so edits are made in the text."""

    def __init__(self, path: str, *, comments: bool = False) -> None:
        self.comments = comments
        super().__init__(path)

    def value(self) -> Any:
        text = self.text.removeprefix("\ufeff")
        if self.comments:
            text = _TOKEN.sub(_blank_if_comment, text)
        return json.loads(text) if text.strip() else {}

    def _tokens(self) -> Iterator[re.Match[str]]:
        """Without comments."""
        return (token for token in _TOKEN.finditer(self.text) if not token.group().startswith("/"))

    def _span(self, key: Key) -> _Span:
        tokens = self._tokens()

        def read(start: int, first: re.Match[str]) -> _Span:
            children: dict[str | int, _Span] = {}
            last = first
            while first.group() in "[{" and (last := next(tokens)).group() not in "]}":
                if first.group() == "[":
                    children[len(children)] = read(last.start(), last)
                else:
                    name = json.loads(last.group())
                    children.pop(name, None)  # of two members with one name, the last counts
                    children[name] = read(last.start(), next(tokens))
            return _Span(start, first.start(), last.end(), children)

        span = read(0, next(tokens))
        for step in key:
            span = span.children[step]
        return span

    def _line_break(self, depth: int) -> str:
        """A line break and the indentation for that depth, as this file spells them."""
        newline = "\r\n" if "\r\n" in self.text else "\n"
        return newline + self._indent() * depth

    def _indent(self) -> str:
        found = re.search(r'(?m)^[ \t]+(?=")', self.text)
        return found.group() if found else "  "

    def _spelled(self, value: Any, depth: int) -> str:
        return json.dumps(value, indent=self._indent(), ensure_ascii=False).replace("\n", self._line_break(depth))

    def _insert(self, key: Key, value: Any) -> None:
        if not any(self._tokens()):
            if "//" in self.text and not self.text.endswith("\n"):  # or the comment would swallow what follows
                self.text += self._line_break(0)
            self.text += "{}\n"
        *outer, name = key
        holder = self._span(outer)
        label = f"{json.dumps(name)}: " if isinstance(name, str) else ""
        member = self._line_break(len(key)) + label + self._spelled(value, len(key))
        at = holder.open + 1
        if holder.children:
            at = max(child.end for child in holder.children.values())
            member = "," + member
        elif holder.end == at + 1:  # nothing is between the brackets
            member += self._line_break(len(outer))
        self.text = self.text[:at] + member + self.text[at:]

    def replace(self, key: Key, value: Any) -> None:
        span = self._span(key)
        self.text = self.text[: span.open] + self._spelled(value, len(key)) + self.text[span.end :]

    def delete(self, key: Key) -> None:
        *outer, name = key
        text = self.text
        holder = self._span(outer)
        span = holder.children[name]
        siblings = list(holder.children.values())
        number = siblings.index(span)
        before = text[: span.start].rstrip()
        after = text[span.end :]
        if number > 0:
            previous = siblings[number - 1]
            gap = text[previous.end : span.start]
            has_comment = "/" in gap
            before = text[: previous.end] + _without_comma(gap) if has_comment else before.removesuffix(",")
        elif len(siblings) > 1:
            following = siblings[number + 1]
            before = text[: span.start]
            after = _without_comma(text[span.end : following.start]).lstrip() + text[following.start :]
        elif len(before) == holder.open + 1 and not text[span.end : holder.end - 1].strip():
            if "\n" in text[span.end : holder.end]:
                after = after.lstrip()
        elif "/" in text[holder.open : span.start]:  # a line comment would swallow the closing bracket
            before += "\n"
        self.text = before + after


def _blank_if_comment(token: re.Match[str]) -> str:
    """A comment leaves its line breaks, so that an error names the right line."""
    found = token.group()
    return "\n" * found.count("\n") if found.startswith("/") else found


def _without_comma(gap: str) -> str:
    """What lies between two members, with its comments."""
    return re.sub(rf"(?s)({_COMMENT})|,", r"\1", gap)


def nested(key: Key, value: Any) -> Any:
    for step in reversed(key):
        value = {step: value} if isinstance(step, str) else [value]
    return value


def dotted(key: Key) -> str:
    return ".".join(map(str, key))


def write_through_links(path: str, text: str) -> None:
    """Many people keep these files with their dotfiles, behind a link."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    write_atomic(str(Path(path).resolve()), text.encode())
