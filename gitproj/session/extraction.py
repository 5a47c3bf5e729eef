"""Extraction: after the reply, a detached process asks a model what the session decided. Off by default."""

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress

from gitproj.errors import Locked
from gitproj.installation import own_command
from gitproj.memory.checkout import Change, Checkout
from gitproj.memory.rules import Memory
from gitproj.memory.turns.turn import Turn
from gitproj.process import start_detached
from gitproj.state import failures, journals
from gitproj.state.database import closing_databases
from gitproj.state.homes import state_path
from gitproj.state.journals import Journal
from gitproj.state.sessions import Sessions
from gitproj.store.entry import AUTO_EXTRACTED, Kind, Source, derived_id, text_print
from gitproj.store.files import make_private_folder
from gitproj.store.lock import locked
from gitproj.store.render import entry_file
from gitproj.store.secrets import redact
from gitproj.text import storable

MIN_UNREAD = 400
MAX_UNREAD = 12_000
# Far more than is kept, so that a secret at the edge of what is kept is seen whole.
_READ = 100_000

# Given the host, a transcript's path and an offset in it: what was said from there on, and the next offset.
TranscriptReader = Callable[[str, str, int], tuple[str, int]]


def after_turn(
    sessions: Sessions, checkout: Checkout, turn: Turn, *, text: object = "", transcript: str = "", start: int = 0
) -> None:
    """Note what the turn added to the journal, as `text` or in a `transcript`, and start the process when enough."""
    project = checkout.project.id
    with sessions.change():
        journal = journals.journal(sessions, project, turn.session)._replace(turn=turn.turn)
        if transcript:
            offset = max(journal.offset, start) if journal.transcript == transcript else start
            end = journals.transcript_size(transcript)
            journal = journal._replace(transcript=transcript, host=turn.host, offset=offset, end=end)
        else:
            journal = _with_passed(journal, text if isinstance(text, str) else json.dumps(text, ensure_ascii=False))
        journals.save(sessions, project, turn.session, journal)
    if len(journal.unread) + max(journal.end - journal.offset, 0) >= MIN_UNREAD:
        start_detached([*own_command(), "extract", project, checkout.root, turn.session], state_path())


def _with_passed(journal: Journal, passed: str) -> Journal:
    """A program may pass the whole conversation each time, or only what is new."""
    passed = storable(passed)
    length, checksum = journal.passed
    new = passed[length:] if zlib.crc32(passed[:length].encode()) == checksum else passed
    return _with_said(journal, new)._replace(passed=(len(passed), zlib.crc32(passed.encode())))


def _with_said(journal: Journal, said: str) -> Journal:
    if not said.strip():
        return journal
    # Joined first, because one turn may end with a secret's name and the next begin with its value.
    unread, _ = redact(f"{journal.unread}\n{storable(said[-_READ:])}".lstrip())
    added = max(len(unread) - len(journal.unread), 0)
    return journal._replace(unread=unread[-MAX_UNREAD:], total=journal.total + added)


def extract(checkout: Checkout, session: str, read_transcript: TranscriptReader) -> None:
    """The detached process's work. It goes on while there is enough to read, and never raises."""
    project = checkout.project.id
    locks = state_path("extracting")
    try:
        make_private_folder(locks)
        # Whoever holds the lock looks for more before it ends; the short wait covers the moment after its last look.
        with closing_databases(), suppress(Locked), locked(os.path.join(locks, derived_id(project, session)), wait=1):
            sessions = Sessions()
            while len((journal := _caught_up(sessions, project, session, read_transcript)).unread) >= MIN_UNREAD:
                _extract_from(journal, sessions, checkout, session)
    except Exception as error:
        failures.record_error("extraction", error, project)


def _caught_up(sessions: Sessions, project: str, session: str, read_transcript: TranscriptReader) -> Journal:
    """The journal, with what its transcript has gained."""
    seen = journals.journal(sessions, project, session)
    if seen.end <= seen.offset:
        return seen
    said, offset = read_transcript(seen.host, seen.transcript, seen.offset)
    with sessions.change():
        journal = journals.journal(sessions, project, session)
        if journal.offset == seen.offset:  # else an undo came between
            end = offset if journal.end == seen.end else journal.end
            journal = _with_said(journal, said)._replace(offset=offset, end=end)
            journals.save(sessions, project, session, journal)
    return journal


def _extract_from(asked: Journal, sessions: Sessions, checkout: Checkout, session: str) -> None:
    """If asking fails, the text is offered again after the next turn. A useless answer is not asked for twice."""
    from gitproj.session import answer, model

    project = checkout.project.id
    # It may have been stored by a release that found fewer secrets.
    conversation, _ = redact(asked.unread)
    reply = model.ask(answer.QUESTION % conversation)
    with checkout.writing() as memory:
        with sessions.change():
            journal = journals.journal(sessions, project, session)
            if journal.undos != asked.undos:
                return
            said_since = journal.total - asked.total
            unread = journal.unread[-said_since:] if said_since else ""
            journals.save(sessions, project, session, journal._replace(unread=unread))
        items = answer.supported(reply, conversation)
        checkout.apply(_new_entries(checkout, memory, items, Source(AUTO_EXTRACTED, session, asked.turn)))
    sessions.mark(f"extracted {project}")


def _new_entries(checkout: Checkout, memory: Memory, items: list[tuple[Kind, str]], source: Source) -> Change:
    # No assistant is shown a held-back entry, so one with the same text must not stand in for the user's own.
    known = {text_print(entry) for entry in memory.without_held().scan.entries}
    known |= checkout.undos.rejected_texts() | checkout.ledger.removed_texts()
    change = Change()
    head = checkout.head()
    for kind, text in items:
        entry = checkout.new_entry(kind, text, head, source)
        if text_print(entry) not in known:
            known.add(text_print(entry))
            change.add(entry_file(entry))
    return change
