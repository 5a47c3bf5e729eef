"""A session's events, from any assistant, each sent to what handles it. Only that part is loaded."""

from gitproj.assistants.event import Event, Moment, Reply
from gitproj.session.current import Current


def handle(event: Event, project: str | None = None) -> Reply:
    current = Current(event, project)
    reply = _handle(current)
    for checkout in current.checkouts.values():
        if checkout.was_read:
            checkout.take_in()
    return reply


def _handle(current: Current) -> Reply:
    match current.event.kind:
        case Moment.TOOL:
            from gitproj.session.tools import after_tool

            return after_tool(current)
        case Moment.PROMPT:
            from gitproj.session.prompts import at_prompt

            return at_prompt(current)
        case Moment.START | Moment.COMPACTED:
            from gitproj.session.prompts import at_start

            return at_start(current)
        case Moment.FORGOT:
            from gitproj.session.telling import forget

            forget(current)
        case Moment.END:
            from gitproj.session.turns import end

            end(current)
        case Moment.CLOSE:
            from gitproj.session.turns import wind_up, write_waiting

            wind_up(current)
            current.sessions.prune()
            if checkout := current.checkout_at(current.state.root):
                write_waiting(checkout, patiently=True)
    return Reply()
