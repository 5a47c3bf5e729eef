"""The brief: what an assistant is told when its session starts, ordered by need."""

import os

from gitproj import clock, text
from gitproj.light_typing import NamedTuple
from gitproj.memory.checkout import Checkout
from gitproj.memory.index.rows import Need
from gitproj.memory.view import View
from gitproj.recall import handoff, past, wording
from gitproj.recall.sections import Sections, gather
from gitproj.recall.wording import Told, as_data, size_of
from gitproj.state.sessions import TURN, Given
from gitproj.store.entry import Kind

MAX_CHARACTERS = 4_000
_HOW_TO = (
    "Look things up with `gitproj search WORDS` and `gitproj why PATH`. When you or the user make a choice that later "
    'work must respect, record it: `gitproj decision add --auto "TEXT" --why "REASON" --on PATH`. Likewise '
    "`note add --auto`, `todo add --auto` and `todo done --auto ID`. Omit `--auto` if the user asked for the entry."
)
# The most that the handoff leaves for a first line of each list.
_LISTS_ROOM = 700
_WORKTREES = 3
_WORKTREE_DAYS = 3
_WORKTREE_TURNS = 5


class Brief(NamedTuple):
    told: Told
    pinned_left_out: int


def title(checkout: Checkout) -> str:
    line = f"gitproj project: {as_data(checkout.project.name, 100)}"
    branch = checkout.head().branch
    return f"{line}, branch {as_data(branch, 80)}" if branch else line


def _other_worktrees(checkout: Checkout, view: View) -> list[str]:
    since = clock.days_ago(_WORKTREE_DAYS)
    by_time = {}
    for root in checkout.other_roots():
        turns = view.standing_turns(checkout.turns.with_files(checkout.sibling(root).key, since, _WORKTREE_TURNS))
        if turns:
            latest = turns[0]
            name = as_data(latest.branch or os.path.basename(root), 50)
            paths = tuple(dict.fromkeys(path for turn in turns for path in turn.paths))
            by_time[latest.at] = f"- {name} ({clock.age(latest.at)}): changed {wording.files(paths)}"
    lines = [by_time[at] for at in sorted(by_time, reverse=True)[:_WORKTREES]]
    return ["Other worktrees at work:", *lines] if lines else []


def _left_out(sections: Sections, others_steps: int) -> list[str]:
    counts = [text.count(section.left_out(), section.noun) for section in sections if section.left_out()]
    if others_steps:
        counts.append(f"{text.count(others_steps, 'step')} of other branches")
    return [f"Left out: {', '.join(counts)}."] if counts else []


def _notices(checkout: Checkout, view: View) -> list[str]:
    lines = []
    if held := view.held_count():
        lines.append(f"Held back until the user accepts them in `gitproj review`: {text.count(held, 'entry')}.")
    if problems := checkout.problems():
        lines.append(f"Unreadable: {text.count(len(problems), 'file')}; see `gitproj doctor`.")
    if not view.complete:
        lines.append("More of this memory is still being read.")
    return lines


def compose(checkout: Checkout, view: View, session: str = "") -> Brief:
    """`view` must be a safe one. `session` is the one that the brief is for."""
    branch = checkout.branch()
    stopped = handoff.latest(view, branch, session)
    sections = gather(view, branch, stopped.turns() if stopped else [])
    others_steps = view.count(Kind.TODO, Need.STEP, Need.STEP) - sections.steps.total
    heading = title(checkout)
    notices = _notices(checkout, view)

    # With nothing shown yet, the line that counts what is left out is at its longest.
    frame = [heading, *wording.fenced([]), *_left_out(sections, others_steps), *notices, _HOW_TO]
    pinned, *lists = sections
    pinned.grow(pinned.share, up_to=pinned.share)
    room = MAX_CHARACTERS - size_of(frame + pinned.block())
    reserved = min(sum(section.least_size() for section in lists), _LISTS_ROOM)
    stopped_lines = handoff.describe(stopped, sections.steps.entries, room - reserved) if stopped else []
    room -= size_of(stopped_lines)
    worktrees = _other_worktrees(checkout, view)
    if size_of(worktrees) > room - reserved:
        worktrees = []
    sections.fill(room - size_of(worktrees))
    if view.complete and view.is_stale([entry for section in sections for entry in section.shown()]):
        return compose(checkout, view, session)

    body = [*pinned.block(), *stopped_lines, *(line for section in lists for line in section.block()), *worktrees]
    lines = wording.fenced(body) if body else []
    lines += _left_out(sections, others_steps) + notices
    whole = "\n".join([heading, *(lines or ["Nothing is recorded yet."]), _HOW_TO])
    # A line of recent work has only the start of a request, so its turn can still be recalled.
    items = [item for section in sections if section is not sections.recent for item in section.given()]
    if stopped and stopped_lines:
        items.append(Given(past.id_of(view, stopped.turn), TURN, whole=True, reason=wording.IN_BRIEF))
    return Brief(Told(whole, tuple(items)), pinned.left_out())
