"""Editing Codex's config.toml."""

import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

from gitproj.setup.configfile import ConfigFile, Path, nested


class TomlFile(ConfigFile):
    """A new table goes at the end, where it can be cut out again exactly. Other edits go through tomlkit.

    Each result is read back, because tomlkit can move a key into the wrong table when it adds one among dotted keys.
    """

    def value(self) -> Any:
        return tomllib.loads(self.text.removeprefix("\ufeff"))

    def _table(self, path: Path, value: Any) -> str:
        table = "\n" * bool(self.text) + tomlkit.dumps(nested(path, value))
        return table.replace("\n", "\r\n") if "\r\n" in self.text else table

    def _edit(self, path: Path, value: Any, plain: str) -> None:
        """Set the key at `path`, or with None remove it. `plain` is the text to take, if it does just that."""
        expected, document = self.value(), tomlkit.parse(self.text.removeprefix("\ufeff"))
        holder: Any
        for holder in (expected, document):
            for step in path[:-1]:
                holder = holder[step]
            if value is None:
                del holder[path[-1]]
            else:
                holder[path[-1]] = value
        for text in (plain, "\ufeff" * self.text.startswith("\ufeff") + tomlkit.dumps(document)):
            with suppress(ValueError):
                if text != self.text and _settings(tomllib.loads(text.removeprefix("\ufeff"))) == _settings(expected):
                    self.text = text
                    return
        raise self.refusal(f"`{'.'.join(map(str, path))}` cannot be changed without changing more")

    def _insert(self, path: Path, value: Any) -> None:
        self._edit(path, value, self.text + self._table(path, value))

    def delete(self, path: Path) -> None:
        table = self._table(path, self.get(path))
        self._edit(
            path,
            None,
            self.text.replace(table, "", 1) if table in self.text else self.text.removeprefix(table.lstrip()),
        )


def _settings(table: dict[str, Any]) -> dict[str, Any]:
    """Without empty tables, which set nothing."""
    inner = {name: _settings(value) if isinstance(value, dict) else value for name, value in table.items()}
    return {name: value for name, value in inner.items() if value != {}}
