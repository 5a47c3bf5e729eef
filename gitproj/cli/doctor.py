"""The doctor command."""

from contextlib import suppress
from textwrap import indent
from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError
from gitproj.setup.doctor import Finding, examine


def _findings() -> list[Finding]:
    return examine(common.caller(), common.chosen.project)


def _show(finding: Finding, fixing: bool) -> None:
    if finding.is_problem:
        output.say(f"problem: {finding.what}", "red")
    else:
        output.say(f"note: {finding.what}")
    if finding.traceback:
        output.say(indent(finding.traceback, "    "), "dim")
    offer = " (--fix does this)" if finding.repair and not fixing else ""
    output.say(f"  fix: {finding.fix}{offer}")


def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that lose nothing.")] = False, json: Json = False
) -> None:
    """Check the registry, this project's files, and the wiring of assistants and git. Exits 1 on a problem."""
    before = _findings()
    findings = before
    if fix:
        for finding in before:
            with suppress(GitprojError, OSError):  # it is then found again below
                if finding.repair:
                    finding.repair()
        findings = _findings()
    left = {finding.what for finding in findings}
    fixed = [finding.what for finding in before if finding.what not in left]
    problems = sum(finding.is_problem for finding in findings)
    if json:
        output.as_json({"problems": problems, "findings": [finding.as_json() for finding in findings], "fixed": fixed})
    else:
        for what in fixed:
            output.say(f"fixed: {what}", "green")
        for finding in findings:
            _show(finding, fix)
        output.say(text.count(problems, "problem") if problems else "no problems found")
    if problems:
        raise typer.Exit(1)
