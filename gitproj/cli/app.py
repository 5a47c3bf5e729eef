"""The command line: its table of commands, and the one place where errors become messages."""

import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from gitproj.cli import common, completion, output
from gitproj.cli.plain_values import skip_conversion
from gitproj.errors import GitprojError, describe
from gitproj.state.database import closing_databases

# By group: each module and its commands. A command's function has its name, with `_` after one that Python has taken.
COMMANDS: dict[str, dict[str, tuple[str, ...]]] = {
    "Start": {"track": ("track",), "status": ("status",), "install": ("install", "uninstall"), "demo": ("demo",)},
    "Remember": {
        "remember": ("note", "decision"),
        "todo": ("todo",),
        "show": ("show",),
        "change": ("edit", "keep", "rm"),
    },
    "Recall": {"recall": ("context", "search", "why"), "log": ("log", "sessions")},
    "Undo": {"undo": ("undo", "redo", "review"), "restore": ("restore",)},
    "Publish": {"publish": ("stage", "commit"), "share": ("share",), "outgoing": ("outgoing",)},
    "Projects": {
        "projects": ("list", "use", "rename", "archive", "unarchive", "untrack"),
        "config": ("config",),
        "transfer": ("import", "export"),
        "doctor": ("doctor",),
    },
    "Programs": {"programs": ("hook", "turn", "run", "mcp")},
}
_PLACES = {
    name: (group, module) for group, modules in COMMANDS.items() for module, names in modules.items() for name in names
}


class _InTableOrder(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in _PLACES if name in self.commands]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        output.say(f"gitproj {version('gitproj')}")
        raise typer.Exit


def _options(
    project: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Use this project, not the working folder's.", autocompletion=completion.projects
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Project memory for AI assistants, kept as YAML in the repository's .ankita/ folder.

    New here? `gitproj demo` shows it at work, and `gitproj track` starts on this repository.
    """


def build(only: str | None = None) -> typer.Typer:
    """typer inspects every command that it is given, so a run that names one is given no other."""
    app = typer.Typer(
        cls=_InTableOrder,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        add_completion=not only,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_options)
    for name in [only] if only else _PLACES:
        group, module_name = _PLACES[name]
        module = importlib.import_module(f"{__package__}.{module_name}")
        command = getattr(module, name + "_", None) or getattr(module, name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=group)
        else:
            settings = {"allow_interspersed_args": False} if name == "run" else None
            app.command(name, rich_help_panel=group, context_settings=settings)(command)
    return app


def _parser(arguments: list[str]) -> Any:
    only = arguments[0] if arguments and arguments[0] in _PLACES else None
    root = typer.main.get_command(build(only))
    for command in (root, *_below(root)):
        for parameter in command.get_params(typer.Context(command, **root.context_settings)):
            skip_conversion(parameter)
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""  # typer's `<bool>` reads as if the flag took a value
    if not only:
        # `__main__` takes `--project` from anywhere in the line. Completion reads the line itself, so it is told too.
        [project] = (parameter for parameter in root.params if parameter.name == "project")
        for command in _below(root):
            command.params.append(project)
    return root


def _below(group: Any) -> Iterator[Any]:
    for command in getattr(group, "commands", {}).values():
        yield command
        yield from _below(command)


def run(arguments: list[str], project: str | None) -> None:
    output.prepare_streams()
    common.chosen.project = project
    try:
        with closing_databases():
            try:
                _parser(arguments)(arguments, prog_name="gitproj")
            finally:
                common.finish()
                sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from gitproj.serve import relay

        if relay.leave(arguments, project, error):
            output.warn(relay.LEFT, None)
            return
        output.warn(f"error: {describe(error)}", "red")
        if hint := _hint(error):
            output.warn(f"hint: {hint}", None)
        sys.exit(1)


def _hint(error: Exception) -> str:
    if isinstance(error, GitprojError):
        return error.hint
    if isinstance(error, OSError):
        return "nothing was lost; remove that cause and run the command again"
    import traceback

    from gitproj.state.homes import state_path
    from gitproj.store.files import make_private_folder, write_atomic
    from gitproj.store.secrets import redact

    details, _ = redact(traceback.format_exc())
    with suppress(OSError):
        make_private_folder(state_path())
        write_atomic(state_path("crash.log"), details.encode(errors="replace"))
    return f"this is a bug in gitproj; the details are in {state_path('crash.log')}"
