"""Commands for other programs. `__main__` runs `hook` and `turn` before typer loads; here they have their help."""

import os
import signal
from contextlib import suppress
from typing import Annotated

import typer

from gitproj.cli import common, output
from gitproj.errors import GitprojError, describe
from gitproj.serve.programs import serve


def hook(
    host: Annotated[str, typer.Argument(metavar="HOST", help="An assistant's name, as for `gitproj install`.")],
) -> None:
    """Handle one hook payload from an assistant, on stdin. It always exits 0. `gitproj install` sets this up."""
    raise typer.Exit(serve("hook", [host], common.chosen.project))


def turn() -> None:
    """Record one turn of any assistant, from a JSON object on stdin.

    It needs `session` and `turn`. It may have `files` (paths), `checklist` (objects with `content` and `status`),
    `outcome` (done, interrupted or error), `prompt`, `reply`, `journal` and `assistant`.
    It prints `written`, `skipped` and `error`.
    """
    raise typer.Exit(serve("turn", [], common.chosen.project))


def run(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND", help="Such as aider, or a script.")],
) -> None:
    """Run any command as one recorded turn. Its terminal, signals and exit code pass through."""
    from gitproj.serve.run import run_as_turn

    try:
        common.checkout(manual=False)
    except GitprojError as error:
        output.warn(f"gitproj: this run is not recorded: {error}")
    try:
        code = run_as_turn(command, common.chosen.project)
    except OSError as error:
        output.warn(f"error: cannot run {describe(error)}", "red")
        code = 127 if isinstance(error, FileNotFoundError) else 126
    if code < 0:  # end as the command did, so that a shell's loop stops on Ctrl-C
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
        code = 128 - code
    elif code >= 2**31:  # Windows reports a crash or Ctrl-C unsigned, and takes it back only signed
        code -= 2**32
    raise typer.Exit(code)


def mcp() -> None:
    """Serve this folder's project to an MCP client, over stdio. It needs the `mcp` extra."""
    from gitproj.cli.install import require_mcp

    require_mcp()
    from gitproj.serve.mcp import build

    build(common.chosen.project).run()
