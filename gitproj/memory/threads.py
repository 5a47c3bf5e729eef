"""Which earlier turns a turn carries on: by what they did and how long a prompt is, never by its words."""

from gitproj.state.turns import PastTurn

# A prompt this short, such as "go on", cannot say what the work is.
_SHORT_WORDS = 3
_SHORT_LETTERS = 24
# A longer one than this says what it wants, whatever came before.
_FOLLOW_UP_LETTERS = 100
# From here on a character stands for a syllable or a word, which is about three letters.
_FIRST_WIDE = "\u2e80"


def _letters(prompt: str) -> int:
    return sum(3 if letter >= _FIRST_WIDE else 1 for letter in prompt[: _FOLLOW_UP_LETTERS + 1])


def is_short(prompt: str) -> bool:
    return _letters(prompt) <= _SHORT_LETTERS and len(prompt.split()) <= _SHORT_WORDS


def _is_bare(prompt: str) -> bool:
    return is_short(prompt) and len(prompt.split()) < _SHORT_WORDS


def _is_unfinished(turn: PastTurn) -> bool:
    return turn.steps_left or turn.outcome != "done"


def _carries_on(turn: PastTurn, earlier: PastTurn) -> bool:
    is_follow_up = _letters(turn.prompt) <= _FOLLOW_UP_LETTERS
    same_files = not set(turn.paths).isdisjoint(earlier.paths)
    if turn.session != earlier.session:
        takes_over = _is_unfinished(earlier) and (is_short(turn.prompt) or (is_follow_up and same_files))
        return takes_over or _is_bare(turn.prompt)
    if is_short(turn.prompt) or _is_unfinished(earlier):
        return True
    return is_follow_up and (same_files or not earlier.worked)


def thread_of(turn: PastTurn, before: list[PastTurn]) -> list[PastTurn]:
    """The turns of `before` that led up to this one. Both lists are newest first."""
    thread: list[PastTurn] = []
    any_worked = any(earlier.worked for earlier in before)
    for session in dict.fromkeys([turn.session, *(earlier.session for earlier in before)]):
        own = [earlier for earlier in before if earlier.session == session and earlier.at < turn.at]
        # Another session's talk, such as a script's, is not what "go on" means while there is work to go on with.
        if session != turn.session and any_worked and not any(earlier.worked for earlier in own):
            continue
        for number, earlier in enumerate(own):
            if not _carries_on(turn, earlier):
                return thread
            is_talk = not earlier.worked and earlier.outcome == "done"
            # A question in the middle of unfinished work is passed over. Any other is where the work began.
            if is_talk and _is_amid_work(own[number + 1 :]):
                continue
            thread.append(earlier)
            if is_talk and not is_short(earlier.prompt):
                return thread
            turn = earlier
    return thread


def _is_amid_work(before: list[PastTurn]) -> bool:
    latest_work = next((turn for turn in before if turn.worked), None)
    return bool(latest_work and _is_unfinished(latest_work))


def beginning_of(thread: list[PastTurn]) -> PastTurn | None:
    """The earliest turn whose prompt can say what the work is, or else the one that says most."""
    telling = [turn for turn in thread if not is_short(turn.prompt)]
    return telling[-1] if telling else max(thread, key=lambda turn: len(turn.prompt), default=None)


def answered_by(turn: PastTurn, before: list[PastTurn]) -> str:
    """The request that a short prompt plainly goes on with: one left unfinished, or one that was only discussed."""
    own = [earlier for earlier in before if earlier.session == turn.session]
    for earlier in own or before:
        says_yes = bool(own) and _is_bare(turn.prompt) and not earlier.worked
        if not is_short(turn.prompt) or not (_is_unfinished(earlier) or says_yes):
            break
        if not is_short(earlier.prompt):
            return earlier.prompt
    return ""
