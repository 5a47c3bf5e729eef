"""Editing another program's TOML config."""

import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

from gitproj.setup.configfile import ConfigFile, Key, dotted, nested


class TomlFile(ConfigFile):
    """A new table goes at the end and a plain key at the top, where they can be cut out again exactly.

    Other edits go through tomlkit. Each result is read back, because tomlkit can move a key into the wrong table
    when it adds one among dotted keys.
    """

    def value(self) -> Any:
        return tomllib.loads(self.text.removeprefix("\ufeff"))

    def _spelled(self, key: Key, value: Any) -> str:
        """A table with a blank line before it, or a plain key's line."""
        text = tomlkit.dumps(nested(key, value))
        if self.text and text.startswith("["):
            text = "\n" + text
        return text.replace("\n", "\r\n") if "\r\n" in self.text else text

    def _edit(self, key: Key, value: Any, plain: str) -> None:
        """Set the key at `key`, or with None remove it. `plain` is the text to take, if it does just that."""
        expected = self.value()
        document = tomlkit.parse(self.text.removeprefix("\ufeff"))
        byte_order_mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        *outer, name = key
        holder: Any
        for holder in (expected, document):
            for step in outer:
                holder = holder[step]
            if value is None:
                del holder[name]
            else:
                holder[name] = value
        for text in (plain, byte_order_mark + tomlkit.dumps(document)):
            with suppress(ValueError):
                if text != self.text and _settings(tomllib.loads(text.removeprefix("\ufeff"))) == _settings(expected):
                    self.text = text
                    return
        raise self.refusal(f"`{dotted(key)}` cannot be changed without changing more")

    def _insert(self, key: Key, value: Any) -> None:
        added = self._spelled(key, value)
        if added.lstrip().startswith("["):
            self._edit(key, value, self.text + added)
        else:
            rest = self.text.removeprefix("\ufeff")
            self._edit(key, value, self.text.removesuffix(rest) + added + rest)

    def delete(self, key: Key) -> None:
        added = self._spelled(key, self.get(key))
        self._edit(key, None, self.text.replace(added if added in self.text else added.lstrip(), "", 1))


def _settings(table: dict[str, Any]) -> dict[str, Any]:
    """Without empty tables, which set nothing."""
    inner = {name: _settings(value) if isinstance(value, dict) else value for name, value in table.items()}
    return {name: value for name, value in inner.items() if value != {}}
