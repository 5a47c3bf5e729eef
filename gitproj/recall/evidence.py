"""Whether a document shares more with a prompt than chance would give it.

Evidence is in nats: a word that one document in twenty has is worth ln(20). Each of many documents has its own chance
to match, and so has each word of a long prompt, so both raise the bar by their logarithm.
"""

from math import log

from gitproj.recall.query import Query
from gitproj.recall.vocabulary import Use, is_chore
from gitproj.state.fulltext import Indexed
from gitproj.state.terms import GRAMMAR, fold

# Until the index has about this many documents, a word's share of them is mostly taken from its use.
_PRIOR_DOCUMENTS = 100
_PRIOR_SHARES = {Use.EVERYDAY: 0.05, Use.SPECIFIC: 0.002}

# What counts as evidence.
_ROUTINE_WORD = 1.0
_BODY_SHARE = 0.7
_PAIR = 2.5
_MOST_PAIRS = 2
_WHOLE_TITLE = 1.0

# What moves the bar.
_UNKNOWN_PROMPT = 3.0
_ENTRY_BAR = 0.6
_ENTRY_GROWTH = 0.6
_TURN_GROWTH = 0.8
_WHOLE_PROMPT = 1.0
_LONE_WORD = 2.0

_LONGEST_ECHO = 3


class Evidence:
    def __init__(self, prompt: str, query: Query) -> None:
        self._typed = fold(prompt).split()
        self._query = query
        self._is_chore = is_chore(query.words.values()) and "why" not in self._typed
        self._topical = {term for term, use in query.uses.items() if use != Use.ROUTINE}
        self._specific = {term for term, use in query.uses.items() if use == Use.SPECIFIC}
        # Words that a large index has never seen say that the prompt is about something else.
        unknown = len(self._topical - query.counts.keys()) / (len(self._topical) + 1)
        settled = sum(query.size) / (sum(query.size) + _PRIOR_DOCUMENTS)
        self._bar = log(len(self._topical) or 1) + _UNKNOWN_PROMPT * unknown * settled

    def suffices(self, document: Indexed) -> bool:
        shared = self._query.terms_in(document)
        if self._topical.isdisjoint(shared):
            return False
        if document.key > 0:
            return self._entry_fits(document, shared)
        return self._turn_fits(document, shared)

    def _entry_fits(self, entry: Indexed, shared: list[str]) -> bool:
        if len(shared) == 1:
            (term,) = shared
            stands_out = term in self._specific or term in entry.title.split()
            if self._is_chore or not stands_out:
                return False
        return self._total(entry, shared) > self._bar + _ENTRY_BAR + _ENTRY_GROWTH * log(self._query.size.entries)

    def _turn_fits(self, turn: Indexed, shared: list[str]) -> bool:
        """A turn is one of many on its subject, so it needs more than what someone chose to write down."""
        request = turn.title.split()
        if self._is_chore or self._is_echo(request):
            return False
        subject = self._topical.intersection(shared)
        if len(subject) == 1 and not subject <= self._specific:
            return False
        # A reply mentions much in passing, so it answers a prompt of a word or two only by having two.
        only_in_reply = len(self._topical) <= 2 and subject.isdisjoint(request)
        if only_in_reply and (len(subject) == 1 or subject.isdisjoint(self._specific)):
            return False
        bar = self._bar + _TURN_GROWTH * log(self._query.size.turns + _PRIOR_DOCUMENTS)
        if subject == self._topical:
            bar -= _WHOLE_PROMPT
        elif len(shared) == 1:
            bar += _LONE_WORD
        return self._total(turn, shared) > bar

    def _is_echo(self, request: list[str]) -> bool:
        """Whether a short prompt only repeats an earlier one: it is then routine, in words that no list has."""
        if set(request) != self._query.words.keys():
            return False
        unlisted_language = set(request) == self._specific and GRAMMAR.isdisjoint(self._typed)
        return len(self._topical) == 1 or (unlisted_language and len(self._topical) <= _LONGEST_ECHO)

    def _worth(self, term: str) -> float:
        if term not in self._topical:
            return _ROUTINE_WORD
        # The document at hand is not counted.
        others = sum(self._query.counts[term]) - 1 + _PRIOR_DOCUMENTS * _PRIOR_SHARES[self._query.uses[term]]
        return log((sum(self._query.size) - 1 + _PRIOR_DOCUMENTS) / others)

    def _total(self, document: Indexed, shared: list[str]) -> float:
        title = document.title.split()
        in_title = sum(self._worth(term) for term in shared if term in title)
        in_body = sum(self._worth(term) for term in shared if term not in title)
        pairs = [pair for pair in self._query.pairs_in(document) if self._topical.intersection(pair)]
        title_covered = sum(term in shared for term in title) / (len(title) or 1)
        return in_title + _BODY_SHARE * in_body + _PAIR * min(len(pairs), _MOST_PAIRS) + _WHOLE_TITLE * title_covered
