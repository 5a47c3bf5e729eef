"""Sends what programs call straight to `serve`, before typer loads, and everything else to `cli`."""

import gc
import os
import sys

_FOR_PROGRAMS = ("hook", "turn", "git-hook", "extract", "index")
_HELP = frozenset(("--help", "-h"))
# Beside the standard library. Other packages may count on an import's side effects, and no quick command uses them.
_IMPORT_LAZILY = ("gitproj", "typer", "filelock")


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


def _imports_lazily(importer: str | None, _imported: str, _names: object) -> bool:
    package, _, _ = (importer or "").partition(".")
    return package in _IMPORT_LAZILY or package in sys.stdlib_module_names


def main() -> None:
    # Most runs end within a tenth of a second, and collecting would take a tenth of that.
    gc.set_threshold(100_000)
    project, arguments = split_project(sys.argv[1:])
    if arguments and arguments[0] in _FOR_PROGRAMS and _HELP.isdisjoint(arguments):
        from gitproj.serve.programs import serve

        command, *rest = arguments
        os._exit(serve(command, rest, project))
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports_filter(_imports_lazily)
        sys.set_lazy_imports("all")
    from gitproj.cli.app import run

    try:
        run(arguments, project)
    finally:
        # Spares the collection at exit, which would visit every entry that was read.
        gc.freeze()


if __name__ == "__main__":
    main()
