"""Sends what programs call straight to `serve`, before typer loads, and everything else to `cli`."""

import gc
import os
import sys

_FOR_PROGRAMS = ("hook", "turn", "git-hook", "extract", "index")
_HELP = frozenset(("--help", "-h"))
# Beside the standard library. Other packages may count on an import's side effects, and no quick command uses them.
_IMPORT_LAZILY = ("gitproj", "typer", "filelock")
# filelock and typer import these, which are slow to load, and a run that goes well seldom uses them.
_SELDOM_USED = ("traceback", "secrets", "platform", "subprocess")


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


def _load_on_first_use(name: str) -> None:
    """What a lazy import does, for Python 3.14. `importlib.util.LazyLoader` would load it at the next `import`."""
    stand_in = type(sys)(name)

    def from_the_real_one(attribute: str) -> object:
        if sys.modules.get(name) is stand_in:
            sys.modules.pop(name, None)
        return getattr(__import__(name), attribute)

    vars(stand_in)["__getattr__"] = from_the_real_one
    sys.modules.setdefault(name, stand_in)


def _run_command(arguments: list[str], project: str | None) -> int:
    from gitproj.cli.app import run

    try:
        run(arguments, project)
    except SystemExit as end:
        if not isinstance(end.code, int):
            raise
        return end.code
    return 0


def main() -> None:
    # Most runs end within a tenth of a second, and collecting would take a tenth of that.
    gc.set_threshold(100_000)
    if sys.version_info >= (3, 15):
        sys.set_lazy_imports_filter(_imports_lazily)
        sys.set_lazy_imports("all")
    else:
        for name in _SELDOM_USED:
            _load_on_first_use(name)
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
