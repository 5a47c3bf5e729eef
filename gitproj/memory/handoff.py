"""Where a session's work stopped: its latest real prompt and its latest reply. Private, and never published."""

from contextlib import suppress

from gitproj import clock
from gitproj import text as texts
from gitproj.errors import StateError
from gitproj.memory.checkout import Checkout
from gitproj.state import settings
from gitproj.state.turns import PastTurn
from gitproj.store.secrets import MARK, redact

MAX_CHARACTERS = 600
_READ = 1_000_000
_LOOK_BACK = 30
_FILLER = """again ahead and carry continue cool do fine from go going good great here it keep left next no now off ok
okay on please proceed resume retry right sounds sure thank thanks that the try we where work y yeah yep yes you"""


def is_substantial(prompt: str) -> bool:
    """False for a prompt such as "ok, go on", which says nothing about the work."""
    words = [word.strip(".,!?") for word in prompt[:200].lower().split()]
    is_command = len(words) == 1 and prompt.startswith("/")
    return (
        len(prompt[:20].strip().encode(errors="replace")) >= 7
        and not is_command
        and not set(_FILLER.split()).issuperset(words)
    )


def _excerpt(text: str) -> tuple[str, int]:
    """The start and the end, since a long reply ends with what is left to do; and the secrets replaced in those."""
    clean, secrets = redact(texts.storable(text[:_READ]))
    clean, half = " ".join(clean.split()), MAX_CHARACTERS // 2
    kept = clean if len(clean) <= MAX_CHARACTERS else f"{clean[:half]} … {clean[3 - half :]}"
    return kept, min(secrets, kept.count(MARK))


def save(checkout: Checkout, session: str, turn: str, host: str, prompt: str, reply: str, outcome: str) -> int:
    """Returns how many secrets were replaced."""
    if not settings.is_on("handoff"):
        return 0
    (asked, in_prompt), (answered, in_reply) = _excerpt(prompt if is_substantial(prompt) else ""), _excerpt(reply)
    with suppress(StateError):
        turns = checkout.turns
        known = turns.get(session, turn)
        new = PastTurn(
            session, turn, clock.after(turns.latest_stamp()), checkout.key, checkout.head().branch, host=host
        )
        old = known or new
        base = old if outcome == "interrupted" else new
        turns.save(base._replace(prompt=asked or old.prompt, reply=answered or old.reply, outcome=outcome))
    return in_prompt + in_reply


def latest(checkout: Checkout) -> PastTurn | None:
    """This branch's. A session that was only told to continue shows the prompt that it continued."""
    if not settings.is_on("handoff"):
        return None
    turns = checkout.turns.on_branch(checkout.head().branch, _LOOK_BACK)
    if not (said := [turn for turn in turns if turn.prompt or turn.reply]):
        return None
    own = [turn for turn in turns if turn.session == said[0].session]
    prompt = next((turn.prompt for turn in own + said if turn.prompt), "")
    return own[0]._replace(prompt=prompt, reply=next((turn.reply for turn in own if turn.reply), ""))
