"""Sparing commands the import of pydantic, which typer uses to convert every parameter that is not a plain flag.

That import doubles a command's time, and a string needs no converting. A parameter's converter is therefore put behind
a check that lets only plainly valid values through. All else, and so every error, still goes to typer. If typer renames
what is used here, or gains a constraint, commands get slower but not wrong, and `test_startup.py` says so.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_args, get_origin

import typer

# What a parameter may set without bearing on which values are valid, and the two bounds that `_Converter` checks.
_UNDERSTOOD = frozenset(
    """autocompletion callback default expose_value help hidden is_eager metavar param_decls rich_help_panel
    show_default min max""".split()  # noqa: SIM905
)


class _NotPlain(Exception):
    pass


class _Converter:
    """Stands in for typer's `RuntimeParam`."""

    def __init__(self, annotation: Any, declared: Any, typers: Callable[[], Any]) -> None:
        self.annotation = annotation
        self.minimum = declared.min
        self.maximum = declared.max
        self.typers = typers

    def coerce(self, value: Any, *arguments: Any, **options: Any) -> Any:
        if value is None:
            return None
        with suppress(_NotPlain):
            if get_origin(self.annotation) is list and isinstance(value, list | tuple):
                [each] = get_args(self.annotation)
                return [self._plain(element, each) for element in value]
            return self._plain(value, self.annotation)
        return self.typers().coerce(value, *arguments, **options)

    def _plain(self, value: Any, wanted: Any) -> Any:
        if wanted in (str, bool) and type(value) is wanted:
            return value
        if wanted is int and type(value) in (str, int) and _is_small_number(str(value)):
            number = int(value)
            if (self.minimum is None or number >= self.minimum) and (self.maximum is None or number <= self.maximum):
                return number
        raise _NotPlain

    def __getattr__(self, name: str) -> Any:
        return getattr(self.typers(), name)


def _is_small_number(typed: str) -> bool:
    return typed.isascii() and typed.isdigit() and len(typed) < 10


def skip_conversion(parameter: Any) -> None:
    """Let the plainly valid values of one of a command's parameters pass unconverted."""
    with suppress(AttributeError):
        descriptor = parameter.type_descriptor
        declared = descriptor.parameter_info
        bare = vars(typer.Option() if parameter.param_type_name == "option" else typer.Argument())
        if all(name in _UNDERSTOOD or value == bare.get(name) for name, value in vars(declared).items()):
            converter = _Converter(descriptor.validation_annotation, declared, parameter.get_runtime_param)
            parameter.get_runtime_param = lambda: converter
