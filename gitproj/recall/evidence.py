"""Whether a document shares more with a prompt than chance would give it.

Evidence is in nats: a word that one document in twenty has is worth ln(20). Each of many documents has its own chance
to match, and so has each word of a long prompt, so both raise the bar by their logarithm.
"""

from collections import Counter
from math import log

from gitproj.recall.vocabulary import Use
from gitproj.state.fulltext import Count, Indexed
from gitproj.state.terms import GRAMMAR, fold

# Until the index has about this many documents, a word's share of them is mostly taken from its use.
_PRIOR_DOCUMENTS = 100
_PRIOR_SHARES = {Use.EVERYDAY: 0.06, Use.SPECIFIC: 0.002}
_ROUTINE_WORD = 1.0
_BODY_SHARE = 0.7
_PAIR = 2.5
_MOST_PAIRS = 2
_WHOLE_TITLE = 1.0
_WHOLE_PROMPT = 1.0
_UNKNOWN_PROMPT = 3.0
_ENTRY_BAR = 0.6
_ENTRY_GROWTH = 0.6
_TURN_BAR = 0.0
_TURN_GROWTH = 0.8
_LONE_WORD_BAR = 2.0
_SHORT_PROMPT = 4


class Evidence:
    """`uses` has each term of the prompt, and `counts` those that are in the index."""

    def __init__(self, prompt: str, uses: dict[str, Use], size: Count, counts: dict[str, Count]) -> None:
        self._prompt = prompt
        self._uses = uses
        self._size = size
        self._counts = counts
        topical = {term for term, use in uses.items() if use != Use.ROUTINE}
        self._topical = topical
        unknown = sum(term not in counts for term in topical) / (len(topical) + 1)
        # Words that a large index has never seen say that the prompt is about something else.
        settled = sum(size) / (sum(size) + _PRIOR_DOCUMENTS)
        self._bar = log(len(topical) or 1) + _UNKNOWN_PROMPT * unknown * settled

    def _is_subject(self, terms: list[str]) -> bool:
        uses = Counter(self._uses[term] for term in terms)
        return uses[Use.SPECIFIC] >= 1 or uses[Use.EVERYDAY] >= 2

    def names_a_subject(self) -> bool:
        """Whether any document could suffice."""
        return self._is_subject(list(self._counts))

    def _worth(self, term: str) -> float:
        if (use := self._uses[term]) == Use.ROUTINE:
            return _ROUTINE_WORD
        # The document at hand is not counted.
        others = sum(self._counts[term]) - 1 + _PRIOR_DOCUMENTS * _PRIOR_SHARES[use]
        return log((sum(self._size) - 1 + _PRIOR_DOCUMENTS) / others)

    def _is_echo(self, request: list[str]) -> bool:
        """Whether this is a short prompt said again, in a language whose routine words are not listed."""
        typed = fold(self._prompt).split()
        if len(typed) > _SHORT_PROMPT or not GRAMMAR.isdisjoint(typed):
            return False
        return set(request) == self._uses.keys() and set(self._uses.values()) == {Use.SPECIFIC}

    def suffices(self, document: Indexed, shared: list[str], pairs: list[tuple[str, str]]) -> bool:
        """`shared` has the terms that are in both, and `pairs` those that are neighbours in both."""
        title = document.title.split()
        if not self._is_subject(shared) or (document.key < 0 and self._is_echo(title)):
            return False
        evidence = sum(self._worth(term) * (1 if term in title else _BODY_SHARE) for term in shared)
        topical_pairs = [pair for pair in pairs if self._topical.intersection(pair)]
        evidence += _PAIR * min(len(topical_pairs), _MOST_PAIRS)
        evidence += _WHOLE_TITLE * sum(term in self._uses for term in title) / (len(title) or 1)
        if document.key > 0:
            return evidence > self._bar + _ENTRY_BAR + _ENTRY_GROWTH * log(self._size.entries)
        # A turn is one of many on its subject, and is worth less than what someone chose to write down.
        bar = self._bar + _TURN_BAR + _TURN_GROWTH * log(self._size.turns + _PRIOR_DOCUMENTS)
        if self._topical.issubset(shared):
            bar -= _WHOLE_PROMPT
        elif len(shared) == 1:
            bar += _LONE_WORD_BAR
        return evidence > bar
