"""What happens when a session starts, and at each of its prompts."""

from contextlib import suppress

from gitproj import text
from gitproj.assistants.event import Moment, Reply
from gitproj.errors import GitprojError
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection
from gitproj.session import telling, turns
from gitproj.session.current import Current
from gitproj.state.sessions import Phase
from gitproj.state.turns import PastTurn


def at_start(current: Current) -> Reply:
    event = current.event
    if event.kind == Moment.START:
        turns.wind_up(current)
        current.sessions.prune()
    keeps_context = event.kind == Moment.START and event.resumed
    if not keeps_context and current.state.told_at:
        telling.forget(current)
    found = current.locate()
    if found.project:
        _tidy(current.checkout(found))
    return telling.tell(current, found, must_brief=not keeps_context)


def at_prompt(current: Current) -> Reply:
    event = current.event
    state = current.state
    is_mid_turn = state.phase == Phase.RUNNING and event.turn and event.turn == state.turn
    first_word = next(iter(event.prompt.split(maxsplit=1)), "")
    if not is_mid_turn and first_word in ("/project", "$project"):
        from gitproj.session.slash import run_command

        return run_command(current)
    if is_mid_turn:
        return _answer(current, current.detect(state.root))
    turns.close_unfinished(current)
    found = current.locate()
    if found.project:
        _tidy(current.checkout(found))
    with turns.beginning(current, found):
        return _answer(current, found)


def _answer(current: Current, found: Detection) -> Reply:
    # The brief comes before this prompt is kept: its handoff is where the work stopped before.
    try:
        reply = telling.tell(current, found, current.event.prompt)
    finally:
        secrets = _keep_prompt(current, current.checkout(found)) if found.project else 0
    secrets += current.state.redacted
    if secrets and current.save(redacted=0):
        return reply._replace(message=f"gitproj replaced {text.count(secrets, 'secret')} in what it recorded.")
    return reply


def _tidy(checkout: Checkout) -> None:
    # A branch that tracks `.ankita/.gitignore` takes it along when it goes, and git would then see what is private.
    if checkout.store.exists("") and not checkout.store.is_private():
        with suppress(GitprojError, OSError):
            checkout.prepare()
    turns.write_waiting(checkout)


def _keep_prompt(current: Current, checkout: Checkout) -> int:
    from gitproj.memory.turns import said

    event = current.event
    return said.keep(checkout, PastTurn(event.session, current.state.turn, "", host=event.host, prompt=event.prompt))
