"""Reading YAML that anyone may have written.

The value is built from the parser's events, so that limits apply while reading, no tag is ever constructed, and a
scalar stays the text that was typed: `no`, `1.50` and `007` are not a boolean and two numbers.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import YAMLError

MAX_DEPTH = 20
MAX_VALUES = 200_000
MAX_ALIASED_CHARACTERS = 1_000_000


class Bare(str):
    """A scalar typed without quotes, which a reader may choose to take as a number or a boolean."""


class Item(NamedTuple):
    """A document, or one element of a document that is a list. Lines count from 0, and `end` is exclusive."""

    value: Any
    start: int
    end: int


class _Anchored(NamedTuple):
    """A value, and what each alias of it counts toward the limits."""

    value: Any
    values: int
    characters: int
    height: int


class YamlError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line + 1}: {cause}")


class _Builder:
    def __init__(self, stream: Iterator[Any]) -> None:
        self.stream = stream
        self.anchors: dict[str, _Anchored] = {}
        # So far, with what aliases repeat.
        self.values = 0
        self.characters = 0
        # The characters that aliases repeat.
        self.aliased = 0
        # The greatest depth within the value that is being built.
        self.deepest = 0
        self.last_line = 0

    def until(self, end: type) -> Iterator[Any]:
        while not issubclass(type(event := next(self.stream)), end):
            yield event
        if event.end_mark.index > event.start_mark.index:  # a closing bracket, not a change of indentation
            self.last_line = event.end_mark.line + 1

    def check_limits(self, line: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise YamlError(line, f"nested more than {MAX_DEPTH} deep")
        if self.values > MAX_VALUES or self.aliased > MAX_ALIASED_CHARACTERS:
            raise YamlError(line, "too many values, counting what its aliases repeat")

    def alias(self, event: Any, depth: int) -> Any:
        line = event.start_mark.line
        if event.anchor not in self.anchors:
            raise YamlError(line, f"*{event.anchor} names no anchor; put text that starts with * in quotes")
        anchored = self.anchors[event.anchor]
        self.values += anchored.values
        self.characters += anchored.characters
        self.aliased += anchored.characters
        self.deepest = max(self.deepest, depth + anchored.height)
        self.last_line = line + 1
        self.check_limits(line, depth + anchored.height)
        return anchored.value

    def build(self, event: Any, depth: int) -> Any:
        if isinstance(event, events.AliasEvent):
            return self.alias(event, depth)
        values_before = self.values
        characters_before = self.characters
        deepest_outside = self.deepest
        self.values += 1
        self.deepest = depth
        self.check_limits(event.start_mark.line, depth)
        value: Any
        if isinstance(event, events.ScalarEvent):
            value = self.scalar(event)
        elif isinstance(event, events.SequenceStartEvent):
            value = [self.build(child, depth + 1) for child in self.until(events.SequenceEndEvent)]
        else:
            value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(
                value, self.values - values_before, self.characters - characters_before, self.deepest - depth
            )
        self.deepest = max(deepest_outside, self.deepest)
        return value

    def scalar(self, event: Any) -> str | None:
        text: str = event.value
        self.characters += len(text)
        # A block scalar ends at the start of the line after its last.
        self.last_line = event.end_mark.line + 1 if event.end_mark.column else event.end_mark.line
        if not event.style:
            return None if text in ("", "~", "null", "Null", "NULL") else Bare(text)
        return text.rstrip("\n") if event.style in "|>" else text

    def mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for event in self.until(events.MappingEndEvent):
            key = self.build(event, depth)
            if not isinstance(key, str) or key in own:
                raise YamlError(event.start_mark.line, f"the key {key!r:.40} is repeated, or is not text")
            own[str(key)] = self.build(next(self.stream), depth)
        return {**own.pop("<<"), **own} if isinstance(own.get("<<"), dict) else own

    def items(self) -> Iterator[Item]:
        for event in self.stream:
            if isinstance(event, events.DocumentStartEvent):
                top = next(self.stream)
                is_list = isinstance(top, events.SequenceStartEvent)
                for child in self.until(events.SequenceEndEvent) if is_list else [top]:
                    if (value := self.build(child, 1)) is not None:
                        yield Item(value, child.start_mark.line, self.last_line)


def tidy(text: str) -> str:
    """Spaces where a person typed what YAML never takes there: a tab to indent, or a no-break space after a key."""
    if "\t" in text:
        text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs.group()), text)
    return re.sub(r"(?m)^([ -]*+\w++:|[ ]*+-)\xa0", r"\1 ", text) if "\xa0" in text else text


def load_items(text: str) -> list[Item]:
    """Everything at the top of `text`. Raises YamlError, which names the line."""
    if "<<<<<<< " in text:
        for number, line in enumerate(text.split("\n")):
            if line.startswith("<<<<<<< "):
                raise YamlError(number, "holds git conflict markers")
    try:
        # Not `YAML().parse`, which makes a class for every file and keeps its buffers until a garbage collection.
        return list(_Builder(iter(CParser(tidy(text)).get_event, None)).items())
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line_number = mark.line if mark else text.encode()[: getattr(error, "position", 0)].count(b"\n")
        cause = getattr(error, "problem", None) or getattr(error, "reason", "cannot be read")
        raise YamlError(line_number, f"not valid YAML ({cause})") from None
