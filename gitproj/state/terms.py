"""From text to the terms that the index holds. A change here needs a new version in `fulltext.SCHEMA`."""

import unicodedata
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

LONGEST_TERM = 40
# Scripts that put no space between words, or none before their particles: Thai to Myanmar, Khmer, kana, Han, Hangul.
_UNSPACED = (
    ("\u0e00", "\u0eff"),
    ("\u1000", "\u109f"),
    ("\u1780", "\u17ff"),
    ("\u3040", "\u30ff"),
    ("\u3400", "\u9fff"),
    ("\uac00", "\ud7af"),
    ("\U00020000", "\U0003ffff"),
)
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})  # noqa: RUF001
# Taken off in this order, one from each row at most, where the row's number of letters is left.
_LATIN_ENDINGS = (
    (3, ("s",)),
    (3, ("ing", "ed")),
    (5, ("ation", "ition", "ment", "able", "ally", "ly", "ion", "ity", "itie", "ive", "ate", "at", "ung", "ungen")),
    (4, ("er", "en", "ar", "ir", "or", "ez")),
    (3, ("ie", "e", "y", "i")),
    (4, ("a", "o")),
)
_CYRILLIC_ENDINGS = (
    (3, ("ся", "сь")),
    (3, ("ами", "ями", "ого", "его", "ому", "ему", "ыми", "ими", "ить", "ать", "ять", "еть", "ите", "ает", "ают")),
    (3, ("ов", "ев", "ам", "ям", "ах", "ях", "ом", "ем", "ым", "им", "ых", "их", "ет", "ит", "ут", "ют", "ил", "ал")),
    (3, tuple("аеиоуыьюяі")),
    (3, tuple("аеиоуыьюяі")),
)


class Word(NamedTuple):
    typed: str
    # Without case and accents.
    plain: str
    # What the word shares with its other forms: always a beginning of `plain`.
    term: str


def fold(text: str) -> str:
    """`text` without case, accents or compatibility forms."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f"))


def unspaced(word: str) -> bool:
    first = word[:1]
    return first >= "\u0e00" and any(low <= first <= high for low, high in _UNSPACED)


def stem(plain: str) -> str:
    """A light stemmer for no language in particular, since one project's text mixes several."""
    if not plain.isalpha():
        return plain[:LONGEST_TERM]
    word = plain
    for shortest, endings in _LATIN_ENDINGS if plain.isascii() else _CYRILLIC_ENDINGS:
        if word.endswith(endings) and not word.endswith(("ss", "us", "eed")):
            fitting = (end for end in endings if word.endswith(end) and len(word) - len(end) >= shortest)
            word = word.removesuffix(next(fitting, ""))
    if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "ls":
        word = word[:-1]
    return word[:LONGEST_TERM]


def _script(letter: str) -> str:
    if unspaced(letter):
        return "" if unicodedata.category(letter).startswith("P") else "unspaced"
    return "spaced" if letter.isalnum() or unicodedata.category(letter).startswith("M") else ""


def _name_parts(name: str) -> list[str]:
    """`parseHTTPHeader` has `parse`, `HTTP` and `Header`. `URLs` has one part."""
    starts = [0]
    for at in range(1, len(name)):
        after = name[at + 1 : at + 3]
        ends_capitals = name[at - 1].isupper() and len(after) == 2 and after.islower()
        if name[at].isupper() and (name[at - 1].islower() or ends_capitals):
            starts.append(at)
    return [name[start:end] for start, end in pairwise([*starts, len(name)])]


def _word(typed: str) -> Word:
    plain = fold(typed)
    return Word(typed, plain, stem(plain))


@lru_cache(maxsize=50_000)
def words(chunk: str) -> tuple[Word, ...]:
    """The words of a text without spaces. A name's parts follow the name; an unspaced script gives pairs of letters."""
    if chunk.isascii() and chunk.isalnum() and chunk[1:].islower():
        return (_word(chunk),)
    found = []
    for script, letters in groupby(unicodedata.normalize("NFKC", chunk), _script):
        run = "".join(letters)
        if script == "unspaced":
            pairs = [first + second for first, second in pairwise(run)] or [run]
            found += [Word(pair, pair, pair) for pair in pairs]
        elif script:
            parts = _name_parts(run)
            found += map(_word, parts if len(parts) == 1 else [run, *parts])
    return tuple(word for word in found if word.term and " " not in word.term)


def terms(text: str) -> list[str]:
    return [word.term for chunk in text.split() for word in words(chunk)]
