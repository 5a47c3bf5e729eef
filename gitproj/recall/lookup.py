"""Which documents have each part of a search: a word in any form, a word's beginning, or symbols as typed."""

from typing import NamedTuple

from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.terms import Word, unspaced, words
from gitproj.text import storable

_OPENERS = "\"'`([“‘«¿¡「"
_CLOSERS = "\"'`()[],.?!:;”’»？。！」"
# They join words that are as well found apart.
_JOINERS = str.maketrans("", "", "-_'’")
_SHORTEST_STEM = 3


class Part(NamedTuple):
    """What stands between two spaces of a query."""

    typed: str
    words: list[Word]
    # The keys of the documents that have all of it, and of those that have any of it.
    whole: set[int]
    some: set[int]


def _with_word(db: Database, word: Word) -> set[int]:
    keys = fulltext.having(db, {word.term, *fulltext.beginning_with(db, word.plain)})
    # A beginning may be longer than the stem that was indexed, as `paginati` is.
    stems = [word.plain[:end] for end in range(_SHORTEST_STEM, len(word.plain))]
    return keys | fulltext.containing(db, word.plain, among=fulltext.having(db, stems) - keys)


def _as_typed(db: Database, typed: str, sought: str) -> Part:
    keys = fulltext.containing(db, sought)
    return Part(typed, words(typed), keys, keys)


def _by_words(db: Database, typed: str, asked: list[Word]) -> Part:
    keys = {word: _with_word(db, word) for word in asked}
    if not keys:
        return Part(typed, asked, set(), set())
    # `ParcelWeight` is in `getParcelWeight`, which has its parts, and in `parcelweight`, which has the name.
    names = [word for word in keys if any(word.typed != part.typed and part in words(word.typed) for part in keys)]
    whole = set.intersection(*(found for word, found in keys.items() if word not in names))
    if names:
        whole |= set.intersection(*(keys[word] for word in names))
    return Part(typed, asked, whole, set().union(*keys.values()))


def _part(db: Database, typed: str) -> Part | None:
    """None for grammar."""
    asked = words(typed)
    if unspaced(typed) or not typed.translate(_JOINERS).isalnum():
        # Where `c++` or `a/b.py` occurs as typed, only that is meant.
        exact = _as_typed(db, typed, fulltext.plain_text(typed))
        if exact.whole:
            return exact
        return _by_words(db, typed, [word for word in asked if len(word.plain) > 1 or unspaced(word.plain)])
    return _by_words(db, typed, asked) if asked else None


def look_up(db: Database, query: str) -> list[Part]:
    chunks = [chunk.lstrip(_OPENERS).rstrip(_CLOSERS) for chunk in storable(query).replace("\0", " ").split()]
    chunks = [chunk for chunk in chunks if chunk]
    if parts := [part for chunk in dict.fromkeys(chunks) if (part := _part(db, chunk))]:
        return parts
    # There is only grammar or punctuation, which the index leaves out.
    if phrase := " ".join(chunks):
        return [_as_typed(db, phrase, " " + fulltext.plain_text(phrase))]
    marks = fulltext.plain_text(query)
    return [_as_typed(db, marks, marks)] if marks else []
