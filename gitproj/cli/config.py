"""The config command."""

import os
from typing import Annotated

import typer

from gitproj.cli import output
from gitproj.cli.common import Json
from gitproj.state import settings
from gitproj.store.secrets import redact


def _shown(name: str) -> str:
    value, _ = redact(settings.get(name))
    return value


def config(
    name: Annotated[str | None, typer.Argument(help=f"One of: {', '.join(settings.SETTINGS)}.")] = None,
    value: Annotated[str | None, typer.Argument(help="The value to save.")] = None,
    unset: Annotated[bool, typer.Option("--unset", help="Go back to the default.")] = False,
    json: Json = False,
) -> None:
    """Show or change your settings. They hold for all projects, and an environment variable overrides each."""
    if unset and (not name or value is not None):
        raise typer.BadParameter("--unset takes a setting's name, and no value")
    is_change = unset or value is not None
    if name and is_change:
        settings.put(name, value)
        if os.environ.get(variable := settings.SETTINGS[name].variable):
            output.warn(f"saved, but {variable} is set and overrides it")
    names = [name] if name else settings.SETTINGS
    values = {one: _shown(one) for one in names}
    if json:
        output.as_json(values)
    elif name and is_change:
        output.say(f"{name} is {values[name] or 'not set'}")
    elif name:
        output.say(values[name])
    else:
        rows = [(one, values[one] or "-", about.meaning) for one, about in settings.SETTINGS.items()]
        output.table([("setting", "value", "meaning"), *rows])
