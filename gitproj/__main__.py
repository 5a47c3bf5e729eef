"""Sends what programs call straight to `serve`, before typer loads, and everything else to `cli`."""

import os
import sys

from gitproj import startup

_FOR_PROGRAMS = ("hook", "turn", "git-hook", "extract", "index")
_HELP = frozenset(("--help", "-h"))


def split_project(arguments: list[str]) -> tuple[str | None, list[str]]:
    """Take out `--project NAME`, which may stand before or after the command."""
    for number, argument in enumerate(arguments):
        if argument == "--" or arguments[:number] == ["run"]:
            break
        if argument.startswith("--project="):
            return argument.removeprefix("--project="), arguments[:number] + arguments[number + 1 :]
        if argument == "--project" and number + 1 < len(arguments):
            return arguments[number + 1], arguments[:number] + arguments[number + 2 :]
    return None, arguments


def _run_command(arguments: list[str], project: str | None) -> int:
    startup.load_typer()
    from gitproj.cli.app import run

    try:
        run(arguments, project)
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        return end.code
    return 0


def main() -> None:
    startup.prepare()
    project, arguments = split_project(sys.argv[1:])
    if arguments and arguments[0] in _FOR_PROGRAMS and _HELP.isdisjoint(arguments):
        from gitproj.serve.programs import serve

        command, *rest = arguments
        code = serve(command, rest, project)
    else:
        code = _run_command(arguments, project)
    # Output is flushed and databases are closed by now, and taking the interpreter apart would only cost time.
    os._exit(code)


if __name__ == "__main__":
    main()
