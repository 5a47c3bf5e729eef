"""The one ranking behind search and recall."""

from collections.abc import Callable
from math import log
from typing import NamedTuple

from gitproj.recall.vocabulary import Use, use
from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.terms import fold, unspaced, words
from gitproj.text import storable


class Match(NamedTuple):
    key: int
    score: float
    # Whether it has every word of the query.
    complete: bool
    # The query's words that it has, as they were typed.
    words: tuple[str, ...]


def _score(document: fulltext.Indexed, weights: dict[str, float]) -> float:
    length = 0.25 + 0.75 * (len(document.title) + len(document.body)) / 500
    total = 0.0
    for term, weight in weights.items():
        times = 3 * document.title.count(f" {term} ") + document.body.count(f" {term} ")
        total += weight * times / (times + 1.2 * length)
    return total


def search(db: Database, query: str, limit: int | None = None) -> list[Match]:
    """Documents with every word of `query` first, then the best partial matches."""
    chunks = [chunk.strip("\"'(),.?!:;") or chunk for chunk in storable(query).replace("\0", " ").split()]
    chunks = [c for c in chunks if not words(c) or any(use(w) != Use.GRAMMAR for w in words(c))] or chunks
    found: dict[str, set[int]] = {}
    wanted = set()
    for chunk in chunks:
        literal = not chunk.isalnum() or (len(chunk) == 1 and unspaced(chunk))
        keys = fulltext.containing(db, fold(chunk)) if literal else set()
        forms = [{word.term, *fulltext.beginning_with(db, word.plain)} for word in words(chunk)]
        wanted.update(*forms)
        if forms and not keys:
            keys = (
                fulltext.having(db, forms[0])
                if len(forms) == 1
                else set.intersection(*(fulltext.having(db, f) for f in forms[1:]))
            )
        found[chunk] = keys
    size, counts = fulltext.counts(db, wanted)
    weights = {term: log(1 + sum(size) / sum(count)) for term, count in counts.items()}
    matches = []
    for document in fulltext.read(db, set().union(*found.values())):
        has = tuple(chunk for chunk, keys in found.items() if document.key in keys)
        matches.append(Match(document.key, _score(document, weights), len(has) == len(found), has))
    matches.sort(key=lambda match: (not match.complete, match.complete and match.key < 0, -match.score))
    return matches[:limit]


def fitting(db: Database, prompt: str, usable: Callable[[int], bool]) -> list[Match]:
    """What deserves to be said at `prompt`, best first: three documents at most, and usually none."""
    asked = {
        w.term: w
        for chunk in storable(prompt[:600]).split()
        for w in words(chunk)
        if use(w) not in (Use.GRAMMAR, Use.ROUTINE)
    }
    size, counts = fulltext.counts(db, asked)
    weights = {term: log((sum(size) + 20) / sum(count)) for term, count in counts.items()}
    keys = [key for entries in (True, False) for key in fulltext.likeliest(db, weights, entries=entries, limit=20)]
    matches = []
    for document in fulltext.read(db, keys):
        has = [term for term in weights if f" {term} " in document.title + document.body]
        if len(has) > 1 and sum(weights[term] for term in has) > 1.2 * log(sum(size)):
            typed = tuple(asked[term].typed for term in has)
            matches.append(Match(document.key, _score(document, weights), len(has) == len(asked), typed))
    matches.sort(key=lambda match: -match.score)
    return sorted([match for match in matches[:10] if usable(match.key)][:3], key=lambda match: match.key < 0)
