"""The doctor command."""

from contextlib import suppress
from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.errors import GitprojError


def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that lose nothing.")] = False, json: Json = False
) -> None:
    """Check the registry, this project's files, and the wiring of assistants and git. Exits 1 on a problem."""
    from gitproj.setup.doctor import examine

    findings, fixed = examine(common.chosen.project, common.caller().pinned), []
    if fix:
        for finding in findings:
            with suppress(GitprojError, OSError):  # it is then found again below
                if finding.repair:
                    finding.repair()
        before, findings = findings, examine(common.chosen.project, common.caller().pinned)
        fixed = [finding.what for finding in before if finding.what not in {left.what for left in findings}]
    problems = sum(finding.is_problem for finding in findings)
    if json:
        output.as_json({"problems": problems, "findings": [finding.as_json() for finding in findings], "fixed": fixed})
    else:
        for what in fixed:
            output.say(f"fixed: {what}", "green")
        for finding in findings:
            output.say(
                f"{'problem' if finding.is_problem else 'note'}: {finding.what}", "red" if finding.is_problem else None
            )
            output.say(f"  fix: {finding.fix}" + " (--fix does this)" * bool(finding.repair and not fix))
        output.say(text.count(problems, "problem") if problems else "no problems found")
    if problems:
        raise typer.Exit(1)
