"""A query's terms, and how well a document matches them."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import log

from gitproj.recall.vocabulary import Use, use
from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.fulltext import Indexed
from gitproj.state.terms import Word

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


class Query:
    """`words` and `uses` have every term, and `counts` those that are in the index."""

    def __init__(self, db: Database, asked: list[Word], *, only_recalled: bool) -> None:
        self.words = {word.term: word for word in reversed(asked)}
        self.uses = {term: use(word) for term, word in self.words.items()}
        self.size, self.counts = fulltext.counts(db, self.words, only_recalled=only_recalled)
        # By what is looked for in an `Indexed` field.
        self._weights = {}
        for term, repeats in Counter(word.term for word in asked).items():
            if count := self.counts.get(term):
                emphasis = _USE_WEIGHTS[self.uses[term]] * (1 + _REPEAT_BONUS * log(repeats))
                self._weights[f" {term} "] = self._rarity(sum(count)) * emphasis
        self._pairs = {
            (one, other): min(self._weights[f" {one} "], self._weights[f" {other} "])
            for one, other in map(sorted, pairwise(word.term for word in asked))
            if one != other and one in self.counts and other in self.counts
        }

    def _rarity(self, documents: int) -> float:
        return log((sum(self.size) + 1) / (documents + 0.5))

    def weigh_beginning(self, word: Word, documents: int) -> None:
        """Let the terms that begin with `word` count too. That many documents have one."""
        self._weights[f" {word.plain}"] = _BEGINNING_WEIGHT * self._rarity(documents)

    def terms_in(self, document: Indexed) -> list[str]:
        """The weightiest first."""
        text = document.title + document.body
        shared = [term for term in self.counts if f" {term} " in text]
        return sorted(shared, key=lambda term: self._weights[f" {term} "], reverse=True)

    def pairs_in(self, document: Indexed) -> list[tuple[str, str]]:
        """The terms that are neighbours both in the query and in the document."""
        text = document.title + document.body
        return [(one, other) for one, other in self._pairs if f" {one} {other} " in text or f" {other} {one} " in text]

    def _score(self, document: Indexed) -> float:
        title_length = 0.2 + 0.8 * (document.title.count(" ") - 1) / _USUAL_TITLE
        body_length = 0.2 + 0.8 * (document.body.count(" ") - 1) / _USUAL_BODY
        total = _PAIR_BONUS * sum(self._pairs[pair] for pair in self.pairs_in(document))
        for sought, weight in self._weights.items():
            times = _TITLE_WEIGHT * document.title.count(sought) / title_length
            times += document.body.count(sought) / body_length
            total += weight * times / (times + _SATURATION)
        return total

    def scores(self, documents: list[Indexed]) -> dict[int, float]:
        """By key. A turn gains from the best other turn of its session."""
        own = {document.key: self._score(document) for document in documents}
        sessions = defaultdict(list)
        for document in documents:
            if document.group:
                sessions[document.group].append(document.key)
        scores = dict(own)
        for keys in sessions.values():
            best, *others = sorted(keys, key=own.__getitem__, reverse=True)
            # Capped, so that a turn that barely matches is not lifted by its neighbours.
            for key in others:
                scores[key] += _SESSION_BONUS * min(own[best], 2 * own[key])
            scores[best] += _SESSION_BONUS * max((own[key] for key in others), default=0)
        return scores
