"""The one ranking behind search and recall. docs/recall-quality.md explains it, and how its numbers were chosen."""

from collections.abc import Callable, Iterable, Iterator

from gitproj.light_typing import NamedTuple
from gitproj.recall.evidence import Evidence
from gitproj.recall.query import Query
from gitproj.recall.vocabulary import Use, without_unspaced_routine
from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.fulltext import Count, Indexed
from gitproj.state.terms import words
from gitproj.text import storable

MOST_RECALLED = 3

# What scores less than this share of the best is left out.
_PARTIAL_SHARE = 0.3
_RECALL_SHARE = 0.4

# These bound the work at a prompt, whatever its length and the size of the index.
_PROMPT_START = 600
_PROMPT_END = 300
_MOST_TERMS = 24
_MOST_POSTINGS = 2_000
_CANDIDATES = 30


class Match(NamedTuple):
    key: int
    score: float
    # Whether it has every word of the query.
    complete: bool
    # The query's words that it has, as they were typed.
    words: tuple[str, ...]


def _best_first(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: (match.score, abs(match.key)), reverse=True)


def search(db: Database, query: str, limit: int | None = None) -> list[Match]:
    """What has every word of `query`, entries before turns, and then the best partial matches."""
    from gitproj.recall.lookup import look_up  # which the prompt hook has no need to load

    found = look_up(db, query)
    weighed = Query(db, [word for part in found for word in part.words], only_recalled=False)
    for part in found:
        for word in part.words:
            weighed.weigh_beginning(word, len(part.some))
    keys = sorted({key for part in found for key in part.some})
    matches = []
    for key, score in weighed.scores(fulltext.read(db, keys)).items():
        typed = tuple(part.typed for part in found if key in part.some)
        matches.append(Match(key, score, all(key in part.whole for part in found), typed))
    matches = _best_first(matches)
    complete = sorted((match for match in matches if match.complete), key=lambda match: match.key < 0)
    partial = [match for match in matches if not match.complete]
    partial = [match for match in partial if match.score >= _PARTIAL_SHARE * partial[0].score]
    return (complete + partial)[:limit]


def _candidates(db: Database, query: Query, *, entries: bool) -> list[Indexed]:
    """FTS5 is asked for the rarest terms only, since it reads every document that has one."""

    def holders(count: Count) -> int:
        return count.entries if entries else count.turns

    chosen = []
    postings = 0
    for number, term in sorted((holders(count), term) for term, count in query.counts.items()):
        postings += number
        if number and postings <= _MOST_POSTINGS:
            chosen.append(term)
    return fulltext.read(db, fulltext.likeliest(db, chosen[:_MOST_TERMS], entries=entries, limit=_CANDIDATES))


def _deserving(query: Query, evidence: Evidence, documents: list[Indexed]) -> Iterator[Match]:
    """Best first."""
    scores = query.scores(documents)
    for document in sorted(documents, key=lambda found: (scores[found.key], abs(found.key)), reverse=True):
        if evidence.suffices(document):
            shared = query.terms_in(document)
            typed = tuple(query.words[term].typed for term in shared)
            yield Match(document.key, scores[document.key], len(shared) == len(query.words), typed)


def _first_usable(matches: Iterator[Match], usable: Callable[[int], bool]) -> list[Match]:
    kept: list[Match] = []
    floor = 0.0
    for match in matches:
        if match.score < floor:
            break
        if usable(match.key):
            kept.append(match)
            floor = max(floor, _RECALL_SHARE * match.score)
        if len(kept) == MOST_RECALLED:
            break
    return kept


def fitting(db: Database, prompt: str, usable: Callable[[int], bool]) -> list[Match]:
    """What deserves to be said at `prompt`: entries and then turns, three at most, and usually none."""
    if len(prompt) > _PROMPT_START + _PROMPT_END:
        # What someone asks comes before or after what they paste.
        prompt = f"{prompt[:_PROMPT_START]} {prompt[-_PROMPT_END:]}"
    prompt = storable(prompt)
    query = Query(db, words(without_unspaced_routine(prompt)), only_recalled=True)
    if all(query.uses[term] == Use.ROUTINE for term in query.counts):
        return []
    evidence = Evidence(prompt, query)
    entries = _first_usable(_deserving(query, evidence, _candidates(db, query, entries=True)), usable)
    turns = _first_usable(_deserving(query, evidence, _candidates(db, query, entries=False)), usable)
    # The best of each kind has a place, and the others compete for what is left.
    chosen = entries[:1] + turns[:1] + _best_first(entries[1:] + turns[1:])
    return sorted(chosen[:MOST_RECALLED], key=lambda match: match.key < 0)
