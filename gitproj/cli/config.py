"""The config command."""

import os
from typing import Annotated

import typer

from gitproj.cli import output
from gitproj.cli.common import Json
from gitproj.state import settings
from gitproj.store.secrets import redact


def config(
    name: Annotated[str | None, typer.Argument(help=f"One of: {', '.join(settings.SETTINGS)}.")] = None,
    value: Annotated[str | None, typer.Argument(help="The value to save.")] = None,
    unset: Annotated[bool, typer.Option("--unset", help="Go back to the default.")] = False,
    json: Json = False,
) -> None:
    """Show or change your settings. They hold for all projects, and an environment variable overrides each."""
    if name and (value is not None or unset):
        settings.put(name, None if unset else value)
        if os.environ.get(variable := settings.SETTINGS[name].variable):
            output.warn(f"saved, but {variable} is set and overrides it")
    values = {one: redact(settings.get(one))[0] for one in ([name] if name else settings.SETTINGS)}
    if json:
        output.as_json(values)
    elif name:
        output.say(values[name] if value is None and not unset else f"{name} is {values[name] or 'not set'}")
    else:
        rows = [(one, values[one] or "-", about.meaning) for one, about in settings.SETTINGS.items()]
        output.table([("setting", "value", "meaning"), *rows])
