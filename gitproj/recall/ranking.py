"""The one ranking behind search and recall. docs/recall-quality.md explains it, and how its numbers were chosen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from math import log
from typing import NamedTuple

from gitproj.recall.evidence import Evidence
from gitproj.recall.vocabulary import Use, use, without_unspaced_routine
from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.fulltext import Count, Indexed
from gitproj.state.terms import Word, words
from gitproj.text import storable

MOST_RECALLED = 3

# BM25F: a term in a title counts five times, and each field is measured against its usual number of terms.
_TITLE_WEIGHT = 5
_USUAL_TITLE = 8
_USUAL_BODY = 60
_SATURATION = 2
_USE_WEIGHTS = {Use.ROUTINE: 0.6, Use.EVERYDAY: 0.8, Use.SPECIFIC: 1.0}
_REPEAT_BONUS = 0.3
_PAIR_BONUS = 0.2
_BEGINNING_WEIGHT = 0.4
_SESSION_BONUS = 0.15
# What scores less than this share of the best is left out.
_PARTIAL_SHARE = 0.3
_RECALL_SHARE = 0.4

# These bound the work at a prompt, whatever its length and the size of the index.
_PROMPT_START = 600
_PROMPT_END = 300
_MOST_TERMS = 24
_MOST_POSTINGS = 2_000
_CANDIDATES = 30
_MOST_ASKED = 15


class Match(NamedTuple):
    key: int
    score: float
    # Whether it has every word of the query.
    complete: bool
    # The query's words that it has, as they were typed.
    words: tuple[str, ...]


class _Query:
    """A query's terms, each weighed by how rare it is."""

    def __init__(self, db: Database, asked: list[Word]) -> None:
        self.words = {word.term: word for word in reversed(asked)}
        self.uses = {term: use(word) for term, word in self.words.items()}
        self.size, self.counts = fulltext.counts(db, self.words)
        # By what is looked for in an `Indexed` field.
        self.weights = {}
        for term, repeats in Counter(word.term for word in asked).items():
            if count := self.counts.get(term):
                emphasis = _USE_WEIGHTS[self.uses[term]] * (1 + _REPEAT_BONUS * log(repeats))
                self.weights[f" {term} "] = self.rarity(sum(count)) * emphasis
        self.pairs = {
            (one, other): min(self.weights[f" {one} "], self.weights[f" {other} "])
            for one, other in map(sorted, pairwise(word.term for word in asked))
            if one != other and one in self.counts and other in self.counts
        }

    def rarity(self, documents: int) -> float:
        return log((sum(self.size) + 1) / (documents + 0.5))

    def pairs_in(self, document: Indexed) -> list[tuple[str, str]]:
        """The terms that are neighbours both in the query and in the document."""
        text = document.title + document.body
        return [(one, other) for one, other in self.pairs if f" {one} {other} " in text or f" {other} {one} " in text]

    def score(self, document: Indexed) -> float:
        title_length = 0.2 + 0.8 * (document.title.count(" ") - 1) / _USUAL_TITLE
        body_length = 0.2 + 0.8 * (document.body.count(" ") - 1) / _USUAL_BODY
        total = _PAIR_BONUS * sum(self.pairs[pair] for pair in self.pairs_in(document))
        for sought, weight in self.weights.items():
            times = _TITLE_WEIGHT * document.title.count(sought) / title_length
            times += document.body.count(sought) / body_length
            total += weight * times / (times + _SATURATION)
        return total

    def scores(self, documents: list[Indexed]) -> dict[int, float]:
        """By key. A turn gains from the best other turn of its session."""
        own = {document.key: self.score(document) for document in documents}
        sessions = defaultdict(list)
        for document in documents:
            if document.group:
                sessions[document.group].append(document.key)
        scores = dict(own)
        for keys in sessions.values():
            best, *others = sorted(keys, key=own.__getitem__, reverse=True)
            for key in others:
                scores[key] += _SESSION_BONUS * min(own[best], 2 * own[key])
            scores[best] += _SESSION_BONUS * max((own[key] for key in others), default=0)
        return scores


def _best_first(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: (match.score, abs(match.key)), reverse=True)


def search(db: Database, query: str, limit: int | None = None) -> list[Match]:
    """What has every word of `query`, entries before turns, and then the best partial matches."""
    from gitproj.recall.lookup import look_up

    found = look_up(db, query)
    asked = [word for part in found for word in part.words]
    weighed = _Query(db, asked)
    for word in asked:
        if holders := max(len(part.some) for part in found if word in part.words):
            weighed.weights[f" {word.plain}"] = _BEGINNING_WEIGHT * weighed.rarity(holders)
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


def _candidates(db: Database, query: _Query, *, entries: bool) -> list[Indexed]:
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


def _deserving(query: _Query, evidence: Evidence, documents: list[Indexed]) -> Iterator[Match]:
    """Best first."""
    scores = query.scores(documents)
    for document in sorted(documents, key=lambda found: (scores[found.key], abs(found.key)), reverse=True):
        text = document.title + document.body
        shared = [term for term in query.counts if f" {term} " in text]
        if evidence.suffices(document, shared, query.pairs_in(document)):
            shared.sort(key=lambda term: query.weights[f" {term} "], reverse=True)
            typed = tuple(query.words[term].typed for term in shared)
            yield Match(document.key, scores[document.key], len(shared) == len(query.words), typed)


def _first_usable(matches: Iterator[Match], usable: Callable[[int], bool]) -> list[Match]:
    kept: list[Match] = []
    floor = 0.0
    for match in islice(matches, _MOST_ASKED):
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
    query = _Query(db, words(without_unspaced_routine(prompt)))
    evidence = Evidence(prompt, query.uses, query.size, query.counts)
    if not evidence.names_a_subject():
        return []
    entries = _first_usable(_deserving(query, evidence, _candidates(db, query, entries=True)), usable)
    turns = _first_usable(_deserving(query, evidence, _candidates(db, query, entries=False)), usable)
    # The best of each kind has a place, and the others compete for what is left.
    chosen = entries[:1] + turns[:1] + _best_first(entries[1:] + turns[1:])
    return sorted(chosen[:MOST_RECALLED], key=lambda match: match.key < 0)
