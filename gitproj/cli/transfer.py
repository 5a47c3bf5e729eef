"""Commands that move memory in and out."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json

if TYPE_CHECKING:
    from gitproj.transfer.importers import Imported
    from gitproj.transfer.importers.batch import Skipped

_LONG_IMPORT = 500
_SHOWN_ALIKE = 3


def _progress(done: int, total: int) -> None:
    on_terminal = sys.stderr.isatty()
    step = 100 if on_terminal else 1_000
    if total >= _LONG_IMPORT and (done == total or done % step == 0):
        end = "\r" if on_terminal and done < total else "\n"
        print(f"importing {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)


def _say_skipped(skipped: list[Skipped], *, in_full: bool) -> None:
    """Hundreds may share one reason, which must not crowd out the others."""
    by_reason: dict[str, list[Skipped]] = {}
    for one in skipped:
        by_reason.setdefault(one.why, []).append(one)
    for alike in by_reason.values():
        shown = alike if in_full else alike[:_SHOWN_ALIKE]
        for one in shown:
            output.say(f"skipped {one}")
        if len(alike) > len(shown):
            output.say(f"  and {len(alike) - len(shown):,} more like that; --dry-run lists them all")


def _say_report(report: Imported, *, dry_run: bool) -> None:
    from gitproj.sharing.publish import counted

    def did(verb: str, past: str) -> str:
        return f"would {verb}" if dry_run else past

    what = ", ".join(counted(report.added)) or "nothing"
    output.say(f"{did('import', 'imported')} {what} from {report.format}")
    if dry_run:
        closed = {entry.closes for entry in report.added}
        shown = [entry._replace(done=entry.done or entry.id in closed) for entry in report.added if entry.text]
        output.show_entries(shown, kinds=True, indent="  ")
    changed = [*report.added, *report.updated]
    if withdrawn := Counter(entry.withdrawn for entry in changed if entry.withdrawn):
        reasons = ", ".join(f"{count:,} {status}" for status, count in withdrawn.items())
        output.say(f"decisions that do not stand: {reasons}")
    if personal := sum(entry.personal for entry in changed):
        output.say(f"personal, and never published: {text.count(personal, 'entry')}")
    if report.updated:
        output.say(f"{did('update', 'updated')} {text.count(len(report.updated), 'entry')}")
    if report.replaced:
        notes = text.count(len(report.replaced), "note")
        output.say(f"{did('replace', 'replaced')} {notes} that an earlier import made of a whole file")
    if report.already_there:
        output.say(f"already here: {text.count(report.already_there, 'entry')}")
    _say_skipped(report.skipped, in_full=dry_run)


def import_(
    path: Annotated[str, typer.Argument(help="A file or a folder.", show_default=False)],
    name: Annotated[
        str | None, typer.Option(metavar="N", help="Which project of an Ankita file; by default this root's.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would come in, and change nothing.")] = False,
    with_removed: Annotated[
        bool, typer.Option("--with-removed", help="Also bring in entries that were removed from this project.")
    ] = False,
    json: Json = False,
) -> None:
    """Bring in memory from another tool. Importing twice adds nothing.

    It tells the format by the content: beads' issues.jsonl, a Backlog.md folder, decision records, a TODO.md,
    an AGENTS.md, a folder of Markdown notes, Ankita's projects.json, or the output of `gitproj export --json`.
    """
    from gitproj.transfer import importers

    checkout = common.checkout(writes=not dry_run)
    batch = importers.read(path, checkout.project.root, name)
    progress = None if dry_run else _progress
    report = importers.import_batch(checkout, batch, dry_run=dry_run, with_removed=with_removed, progress=progress)
    output.told_of_secrets(report.secrets)
    if not json:
        _say_report(report, dry_run=dry_run)
        return
    output.as_json(
        {
            "format": report.format,
            "added": len(report.added),
            "updated": len(report.updated),
            "replaced": len(report.replaced),
            "already_there": report.already_there,
            "skipped": [str(one) for one in report.skipped],
            "secrets": report.secrets,
            "kinds": Counter(entry.kind for entry in report.added),
            "dry_run": dry_run,
        }
    )


def export(
    json: Annotated[bool, typer.Option("--json", help="Everything, in the form that `import` reads.")] = False,
) -> None:
    """Print conventions, decisions, open todos and notes as Markdown for AGENTS.md; or all of it as JSON."""
    from gitproj.transfer import export as exporting

    checkout = common.checkout()
    if json:
        output.as_json(exporting.as_json(checkout, checkout.load()))
        return
    output.say(exporting.as_markdown(checkout, checkout.load()))
