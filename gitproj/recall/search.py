"""Search: entries, turns and log lines, by the same ranking as recall."""

import json
from typing import NamedTuple

from gitproj.errors import GitprojError, StateError
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.index import turn_words
from gitproj.memory.requests import with_requests
from gitproj.memory.rules import find as find_among
from gitproj.memory.view import View, is_closed
from gitproj.recall import past, ranking
from gitproj.state import fulltext
from gitproj.state.database import AMONG
from gitproj.store.entry import Entry, Kind

MAX_QUERY = 1_000
# Of those that lack some word.
MAX_PARTIAL = 20


class Found(NamedTuple):
    entry: Entry
    match: ranking.Match

    def rank(self) -> tuple[bool, bool, bool, float]:
        """Turns repeat the same words and paths many times over, so they come after what someone chose to record."""
        complete = self.match.complete
        return not complete, is_closed(self.entry), complete and self.match.key < 0, -self.match.score


def all_lines(checkout: Checkout, view: View) -> list[Entry]:
    """The whole work log, with the lines that have left `log/`, in no order."""
    memory = checkout.indexed(("log", "undone"))
    return view.entries(Kind.WORKLOG) + worklog.older_lines(checkout, memory.without_held() if view.safe else memory)


def _index_lines(checkout: Checkout, view: View) -> dict[int, Entry]:
    """Log lines that no turn here stands for, such as teammates', by their documents' keys."""
    index = view.index
    with_turn = checkout.turns.with_lines()
    lines = {line.id: line for line in all_lines(checkout, view) if (line.session, line.turn) not in with_turn}
    numbers = dict(index.rows("SELECT id, number FROM lines"))
    if numbers.keys() != lines.keys():
        new = with_requests(checkout, [line for line in lines.values() if line.id not in numbers])
        with index.change():
            gone = numbers.keys() - lines.keys()
            fulltext.drop(index, [turn_words.line_key(numbers[line_id]) for line_id in gone])
            index.run(f"DELETE FROM lines WHERE id IN {AMONG}", json.dumps(list(gone)))
            index.run_each("INSERT OR IGNORE INTO lines (id) VALUES (?)", [(line.id,) for line in new])
            numbers = dict(index.rows("SELECT id, number FROM lines"))
            fulltext.put(index, [_document(numbers[line.id], line) for line in new])
    return {turn_words.line_key(numbers[line.id]): line for line in lines.values()}


def _document(number: int, line: Entry) -> fulltext.Document:
    title = line.subject if line.outcome else line.text
    return fulltext.Document(turn_words.line_key(number), title, " ".join(line.paths), line.session, recalled=False)


def find(checkout: Checkout, query: str) -> list[Found]:
    """Best first: those with every word, then the best partial matches."""
    if not query.strip() or len(query) > MAX_QUERY:
        raise GitprojError(f"give 1 to {MAX_QUERY:,} characters to search for")
    view = checkout.view()
    try:
        entries = _index_lines(checkout, view)
    except StateError as error:
        view.index.work_in_memory(error)
        entries = _index_lines(checkout, view)
    matches = ranking.search(view.index, query)
    complete = [match for match in matches if match.complete]
    partial = [match for match in matches if not match.complete]
    # Some of them may turn out to be undone or held back.
    matches = complete + partial[: 10 * MAX_PARTIAL]
    entries |= view.by_keys(match.key for match in matches if match.key > 0)
    numbers = [turn_words.number_of(match.key) for match in matches if turn_words.is_turn_key(match.key)]
    entries |= {turn_words.turn_key(number): entry for number, entry in past.numbered(view, numbers).items()}
    found = [Found(entries[match.key], match) for match in matches if match.key in entries]
    found = sorted(found[: sum(one.match.complete for one in found) + MAX_PARTIAL], key=Found.rank)
    unexplained = [one.entry for one in found if one.entry.kind == Kind.WORKLOG and not one.entry.prompt]
    explained = {line.id: line for line in with_requests(checkout, unexplained)}
    return [one._replace(entry=explained.get(one.entry.id, one.entry)) for one in found]


def search(checkout: Checkout, query: str) -> list[Entry]:
    return [one.entry for one in find(checkout, query)]


def lookup(checkout: Checkout, ref: str) -> Entry:
    """What a REF names. An older log line, or a turn that search gave, is named by its id."""
    view = checkout.view()
    if turn := past.by_id(view, ref):
        return turn
    try:
        entry = view.find(ref)
    except GitprojError:
        private = past.lines_starting_with(view, ref)
        lines = {line.id: line for line in (*private, *all_lines(checkout, view)) if ref and line.id.startswith(ref)}
        if not lines:
            raise
        entry = find_among(ref, list(lines.values()))
    [entry] = with_requests(checkout, [entry])
    return entry
