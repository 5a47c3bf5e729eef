"""Keeping what was asked and answered in a turn."""

from contextlib import suppress

from gitproj import clock
from gitproj import text as texts
from gitproj.errors import StateError
from gitproj.memory.excerpts import ends_of
from gitproj.memory.location import Location
from gitproj.state import settings
from gitproj.state.turns import PastTurn
from gitproj.store.secrets import MARK, redact

MAX_CHARACTERS = 600
# Of each end of a long text. Room for a private key that straddles the cut to be seen whole.
_READ = 20_000


def excerpt(text: str) -> tuple[str, int]:
    """The start and the end, since a long reply ends with what is left to do; and the secrets replaced in those."""
    if len(text) > 2 * _READ:
        text = f"{text[:_READ]} {text[-_READ:]}"
    clean, secrets = redact(" ".join(texts.storable(text).split()))
    line = ends_of(clean, MAX_CHARACTERS)
    return line, min(secrets, line.count(MARK))


def keep(location: Location, turn: PastTurn) -> int:
    """Add this to what is known of the turn, which gives it its time and place. Returns the secrets replaced."""
    wanted = settings.is_on("handoff")
    prompt, in_prompt = excerpt(turn.prompt if wanted else "")
    reply, in_reply = excerpt(turn.reply if wanted else "")
    with suppress(StateError), location.turns.change():
        known = location.turns.get(turn.session, turn.turn)
        # Closing a turn long after it was cut off does not make it recent.
        if known and turn.outcome == "interrupted":
            turn = turn._replace(at=known.at, branch=known.branch, head=known.head)
        else:
            head = location.head()
            at = clock.after(location.turns.latest_stamp())
            turn = turn._replace(at=at, branch=head.branch, head=head.commit[:12])
        turn = turn._replace(checkout=location.key, prompt=prompt, reply=reply)
        location.turns.save(_added_to(known, turn) if known else turn)
    return in_prompt + in_reply


def _added_to(known: PastTurn, turn: PastTurn) -> PastTurn:
    # Text that is typed while a turn runs is part of its request.
    prompts = dict.fromkeys(filter(None, [known.prompt, turn.prompt]))
    return turn._replace(
        host=turn.host or known.host,
        prompt=ends_of(" … ".join(prompts), MAX_CHARACTERS),
        reply=turn.reply or known.reply,
        worked=turn.worked or known.worked,
        line=turn.line or known.line,
        paths=tuple(dict.fromkeys([*known.paths, *turn.paths])),
        file_count=known.file_count + turn.file_count - len(set(known.paths) & set(turn.paths)),
    )
