"""Commands that move memory in and out."""

import sys
from collections import Counter
from typing import Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json

_LONG_IMPORT = 500
_SHOWN = 20


def _progress(done: int, total: int) -> None:
    if total >= _LONG_IMPORT and (done == total or done % (100 if sys.stderr.isatty() else 1_000) == 0):
        end = "\r" if sys.stderr.isatty() and done < total else "\n"
        print(f"importing {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)


def import_(
    path: Annotated[str, typer.Argument(help="A file or a folder.", show_default=False)],
    name: Annotated[
        str | None, typer.Option(metavar="N", help="Which project of an Ankita file; by default this root's.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would come in, and change nothing.")] = False,
    json: Json = False,
) -> None:
    """Bring in memory from another tool. Importing twice adds nothing.

    It tells the format by itself: Ankita's projects.json, beads' issues.jsonl, a Backlog.md folder,
    a Markdown checklist, a folder of Markdown notes, or the output of `gitproj export --json`.
    """
    from gitproj.sharing.publish import counted
    from gitproj.transfer import importers

    checkout = common.checkout(writes=not dry_run)
    batch = importers.read(path, checkout.project.root, name)
    report = importers.import_batch(checkout, batch, dry_run=dry_run, progress=None if dry_run else _progress)
    output.told_of_secrets(report.secrets)
    if json:
        kinds = Counter(entry.kind for entry in report.added)
        return output.as_json(report._asdict() | {"added": len(report.added), "kinds": kinds, "dry_run": dry_run})
    what = ", ".join(counted(report.added)) or "nothing"
    output.say(f"{'would import' if dry_run else 'imported'} {what} from {report.format}")
    if dry_run:
        closed = {entry.closes for entry in report.added}
        shown = [entry._replace(done=entry.done or entry.id in closed) for entry in report.added if entry.text]
        output.show_entries(shown, kinds=True, indent="  ")
    if report.already_there:
        output.say(f"already here: {text.count(report.already_there, 'entry')}")
    for why in report.skipped[: None if dry_run else _SHOWN]:
        output.say(f"skipped {why}")
    if len(report.skipped) > _SHOWN and not dry_run:
        output.say(f"and {len(report.skipped) - _SHOWN:,} more; --dry-run lists them all")


def export(
    json: Annotated[bool, typer.Option("--json", help="Everything, in the form that `import` reads.")] = False,
) -> None:
    """Print conventions, decisions, open todos and notes as Markdown for AGENTS.md; or all of it as JSON."""
    from gitproj.transfer import export as exporting

    checkout = common.checkout()
    if json:
        return output.as_json(exporting.as_json(checkout, checkout.load()))
    output.say(exporting.as_markdown(checkout, checkout.load()))
