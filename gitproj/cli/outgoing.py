"""The outgoing command."""

from typing import TYPE_CHECKING, Annotated

import typer

from gitproj import text
from gitproj.cli import common, output
from gitproj.cli.common import Json
from gitproj.store.entry import Entry
from gitproj.store.folder import NAME

if TYPE_CHECKING:
    from gitproj.sharing.outgoing import Outgoing

_FROM_OTHER_REMOTES = 10
_FATES = {"undone": "Undone", "removed": "Removed", "edited": "Edited out", None: "Changed or deleted since"}
_STATES = {"unpushed": "in unpushed commits, so a push publishes them", "staged": "staged for your next commit"}


def outgoing(
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Decisions and todos, for a pull request's description.")
    ] = False,
    remote: Annotated[
        str | None, typer.Option(metavar="NAME", help="A push to this remote, not to the branch's own.")
    ] = None,
    json: Json = False,
) -> None:
    """List what a push would publish and what is still private, by session and turn."""
    import gitproj.sharing.outgoing

    checkout = common.checkout()
    memory = checkout.load()
    if markdown:
        output.say(gitproj.sharing.outgoing.as_markdown(checkout, memory))
        return
    found = gitproj.sharing.outgoing.outgoing(checkout, memory, remote)
    if json:
        output.as_json(found.as_json())
        return
    _show_group("In unpushed commits, so a push publishes them", found.unpushed)
    _show_group("Staged for your next commit", found.staged)
    _show_leftovers(found)
    _show_unlisted(found)
    _show_group("Private, until `gitproj commit`", found.private)
    _show_group("Private, from other branches, until `gitproj commit --all`", found.elsewhere)
    going = found.unpushed or found.staged or found.leftovers or found.other_files or found.old_logs or found.withheld
    if not (going or found.private or found.elsewhere):
        push = f"a push to {found.remote}" if found.other_remotes and found.remote else "a push"
        output.say(f"Nothing is waiting: {push} would publish no entries, and no private ones are due.")
    for name, entries in found.other_remotes:
        output.say(f"A push to {name} would also publish these, which it lacks ({len(entries):,}):", "bold")
        output.show_entries(entries[-_FROM_OTHER_REMOTES:], kinds=True, indent="  ")
        if len(entries) > _FROM_OTHER_REMOTES:
            output.say(f"  `gitproj outgoing --remote {name}` lists them all", "dim")


def _show_group(title: str, entries: list[Entry]) -> None:
    from gitproj.sharing.overview import by_session

    if entries:
        output.say(f"{title} ({len(entries):,}):", "bold")
    for session, turns in by_session(entries).items():
        output.say(f"  session {session}" if session else "  manual")
        for turn, written in turns.items():
            if turn:
                output.say(f"    turn {turn}")
            output.show_entries(written, kinds=True, indent="      ")


def _show_leftovers(found: Outgoing) -> None:
    for fate, what in _FATES.items():
        for state, where in _STATES.items():
            if entries := [one.entry for one in found.leftovers if one.fate == fate and one.state == state]:
                output.say(f"{what}, but still {where} ({len(entries):,}):", "red" if fate else "bold")
                output.show_entries(entries, kinds=True, indent="  ")
    if found.undone:
        undone = text.count(found.undone, "undone entry")
        staged = any(one.fate == "undone" and one.state == "staged" for one in found.leftovers)
        holder = "The index or unpushed commits" if staged else "Unpushed commits"
        output.say(f"{holder} still hold {undone}; `gitproj undo --rewrite-only` takes them out.", "red")
    if any(one.fate in ("removed", "edited") for one in found.leftovers):
        output.say("`gitproj undo --rewrite-only` takes out what was removed or edited out.", "red")


def old_logs_notice(count: int) -> str:
    logs = text.count(count, "earlier log file")
    return f"A first push also publishes {logs}; `gitproj log --all` lists their lines."


def _show_unlisted(found: Outgoing) -> None:
    if found.other_files:
        output.say(f"A push also publishes these files, which are not entries ({len(found.other_files):,}):", "bold")
        for name in found.other_files:
            output.say(f"  {NAME}/{name}")
    if found.old_logs:
        output.say(old_logs_notice(found.old_logs))
    if found.withheld:
        more = text.count(found.withheld, "more entry")
        output.say(f"A push also publishes {more}, which `gitproj outgoing` lists in your own terminal.")
