"""Sends what programs call straight to `serve`, before typer loads, and everything else to `cli`."""

import gc
import os
import sys

_FOR_PROGRAMS = ("hook", "turn", "git-hook", "extract", "index")
_HELP = frozenset(("--help", "-h"))


def split_project(arguments: list[str]) -> tuple[str | None, list[str]]:
    """Take out `--project NAME`, which may stand before or after the command."""
    for number, argument in enumerate(arguments):
        if argument == "--" or arguments[:number] == ["run"]:
            break
        if argument.startswith("--project="):
            return argument.partition("=")[2], arguments[:number] + arguments[number + 1 :]
        if argument == "--project" and number + 1 < len(arguments):
            return arguments[number + 1], arguments[:number] + arguments[number + 2 :]
    return None, arguments


def main() -> None:
    # Most runs end within a tenth of a second, and collecting would take a tenth of that.
    gc.set_threshold(100_000)
    project, arguments = split_project(sys.argv[1:])
    if arguments and arguments[0] in _FOR_PROGRAMS and _HELP.isdisjoint(arguments):
        from gitproj.serve.programs import serve

        os._exit(serve(arguments[0], arguments[1:], project))
    from gitproj.cli.app import run

    try:
        run(arguments, project)
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
