"""How a project stands: what it holds, what waits, and what needs a person."""

from typing import Any, NamedTuple

from gitproj.memory import steps
from gitproj.memory.checkout import Checkout
from gitproj.recall import brief
from gitproj.sharing import publish, share
from gitproj.state import failures, settings
from gitproj.state.sessions import Sessions
from gitproj.store.entry import Kind
from gitproj.undoing import restore


class Extraction(NamedTuple):
    on: bool
    # The latest failure since it last worked.
    error: str | None


class Facts(NamedTuple):
    open_todos: int
    left_over: int
    decisions: int
    notes: int
    log_lines: int
    private: int
    other_branches: int
    share: bool
    # Why sharing does not do what it should.
    share_problems: list[str]
    lost: int
    held: int
    pinned_left_out: int
    extraction: Extraction
    failures: int

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"extraction": self.extraction._asdict()}


def facts_of(checkout: Checkout) -> Facts:
    memory = checkout.load()
    view = checkout.as_indexed(safe=checkout.for_assistant)
    todos = steps.sort_out(checkout, view.standing(Kind.TODO))
    waiting = publish.unpublished(checkout, memory)
    since = Sessions().marked(f"extracted {checkout.project.id}") or ""
    failed = failures.recent(checkout.project.id)
    extraction = [failure.cause for failure in failed if failure.doing == "extraction" and failure.at > since]
    return Facts(
        open_todos=len(todos.listed()),
        left_over=len(todos.left_over),
        decisions=view.count(Kind.DECISION),
        notes=view.count(Kind.NOTE),
        log_lines=view.count(Kind.WORKLOG),
        private=len(waiting.due) + len(waiting.elsewhere),
        other_branches=len(waiting.elsewhere),
        share=checkout.project.share,
        share_problems=[f"{problem.what}: {problem.fix}" for problem in share.wiring_problems(checkout)],
        lost=len(restore.lost(checkout, memory)),
        held=view.held_count(),
        pinned_left_out=brief.compose(checkout, checkout.as_indexed(safe=True)).pinned_left_out,
        extraction=Extraction(settings.is_on("extraction"), extraction[-1] if extraction else None),
        failures=sum(failure.doing != "extraction" for failure in failed),
    )
