"""Where work stopped on a branch, and how the brief says it."""

from gitproj import clock
from gitproj.light_typing import NamedTuple
from gitproj.memory import threads
from gitproj.memory.branches import Branch
from gitproj.memory.checklist import Side, side_of
from gitproj.memory.excerpts import ends_of, without_markup
from gitproj.memory.view import View
from gitproj.recall.wording import as_data, size_of
from gitproj.state import settings
from gitproj.state.sessions import Phase, Sessions
from gitproj.state.turns import PastTurn
from gitproj.store.entry import Entry

_LOOK_BACK = 30
_SHORTEST_LINE = 60


class Handoff(NamedTuple):
    # The latest turn that changed files, moved the checklist or never ended. Without one, the latest of all.
    turn: PastTurn
    # The earlier turn whose request began that work.
    beginning: PastTurn | None = None
    # For a turn that was cut off before it replied: the last reply of the work that it carried on.
    last_reply: str = ""
    # The latest request since, which led to no work.
    since: str = ""

    def turns(self) -> list[PastTurn]:
        return [self.turn, self.beginning] if self.beginning else [self.turn]


class _Line(NamedTuple):
    label: str
    text: str
    limit: int


def latest(view: View, branch: Branch, session: str = "") -> Handoff | None:
    """The turn that `session` is in now is not where work stopped."""
    location = view.location

    def counts(turn: PastTurn) -> bool:
        if turn.session == session and not turn.outcome:
            return False
        return branch.owns(turn.branch, turn.head, turn.at) and bool(branch.name or turn.checkout == location.key)

    found: set[PastTurn] = set()
    for name in branch.names:
        found.update(location.turns.on_branch(name, _LOOK_BACK), location.turns.latest_work(name, _LOOK_BACK))
    turns = sorted(view.standing_turns(list(filter(counts, found))), key=lambda turn: turn.at, reverse=True)
    if not turns:
        return None
    turn = next((turn for turn in turns if turn.worked or turn.outcome != "done"), turns[0])
    if not settings.is_on("handoff"):
        return Handoff(turn._replace(prompt="", reply=""))
    thread = threads.thread_of(turn, [earlier for earlier in turns if earlier.at < turn.at])
    beginning = threads.beginning_of(thread)
    replies = (earlier.reply for earlier in thread if earlier.worked and earlier.reply)
    asked_since = (later.prompt for later in turns if later.at > turn.at and not threads.is_short(later.prompt))
    return Handoff(
        turn=turn,
        beginning=beginning if beginning and beginning.prompt != turn.prompt else None,
        last_reply="" if turn.reply else next(replies, ""),
        since=next(asked_since, ""),
    )


def _unrecorded_items(turn: PastTurn, steps: list[Entry]) -> list[str]:
    """A turn that was killed has not turned its checklist into steps."""
    if turn.outcome:
        return []
    state = Sessions().get(turn.session)
    if state.phase != Phase.RUNNING or state.turn != turn.turn:
        return []
    known = {step.text for step in steps}
    return [item.text for item in state.checklist if side_of(item.status) == Side.OPEN and item.text not in known]


def _title(turn: PastTurn) -> str:
    facts = [as_data(turn.host, 30) or "an assistant", clock.age(turn.at)]
    if turn.outcome != "done":
        facts.append(as_data(turn.outcome, 20) or "not finished")
    return f"Where work stopped ({', '.join(facts)}):"


def describe(stopped: Handoff, steps: list[Entry], room: int) -> list[str]:
    """The brief's lines, in `room` characters. `steps` are those that it lists anyway."""
    turn = stopped.turn
    possible = [
        _Line("- It began with: ", stopped.beginning.prompt if stopped.beginning else "", 250),
        _Line("- The reply before: ", without_markup(stopped.last_reply), 350),
        _Line("- The user asked: ", turn.prompt, 300),
        _Line("- The reply: ", without_markup(turn.reply), 450 if stopped.beginning else 600),
        _Line("- Its checklist had left: ", "; ".join(_unrecorded_items(turn, steps)), 400),
        _Line("- Asked since, with no change made: ", stopped.since, 120),
    ]
    said = [line._replace(text=as_data(line.text, 20 * line.limit)) for line in possible if line.text]
    title = _title(turn)
    room -= size_of([title, *(line.label for line in said)])
    wanted = sum(min(len(line.text), line.limit) for line in said)
    if not said or room < min(wanted, _SHORTEST_LINE * len(said)):
        return []
    # Short of room, the longest texts give way.
    cap = max(line.limit for line in said)
    while sum(min(len(line.text), line.limit, cap) for line in said) > room:
        cap -= 1
    return [title, *(line.label + ends_of(line.text, min(line.limit, cap)) for line in said)]
