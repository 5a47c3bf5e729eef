"""Telling what a person spelled from what a generator drew."""

from itertools import pairwise

# For each letter, those that commonly follow it. These 270 pairs of 676 make up 93% of the pairs in the words of
# Python's standard library, comments and identifiers alike.
_FOLLOWERS = {
    "a": "bcdgiklmnprstuvwxy",
    "b": "abceilorsuy",
    "c": "acehiklorstuy",
    "d": "adeilorstu",
    "e": "abcdefgilmnopqrstvwxy",
    "f": "aefilorstu",
    "g": "aehilnorsu",
    "h": "aeiort",
    "i": "abcdefglmnoprstvxz",
    "k": "eis",
    "l": "adeilopstuy",
    "m": "abeimopsu",
    "n": "acdefgiklnopstuv",
    "o": "abcdfgiklmnoprstuvw",
    "p": "aehiloprstuy",
    "q": "u",
    "r": "acdefgiklmnoprstuy",
    "s": "acdehiklmopstuy",
    "t": "acdefhilmoprstuy",
    "u": "abceilmnprst",
    "v": "aei",
    "w": "aeinors",
    "x": "ceipt",
    "y": "npst",
    "z": "e",
}
_HEX = "0123456789abcdef"


def oddness(text: str, least: int) -> float:
    """The share of neighbouring characters that words and identifiers seldom put together.

    It is about 0.75 for random letters and digits, and under 0.4 for most identifiers. Pairs of digits and pairs with
    punctuation tell nothing, and with fewer than `least` other pairs the answer is 0.
    """
    pairs = 0
    odd = 0
    for first, second in pairwise(text):
        if first.isalpha() and second.isalpha():
            pairs += 1
            if (first.islower() and second.isupper()) or second.lower() not in _FOLLOWERS.get(first.lower(), ""):
                odd += 1
        elif (first.isalpha() and second.isdigit()) or (first.isdigit() and second.isalpha()):
            pairs += 1
            odd += 1
    return odd / pairs if pairs >= least else 0


def is_hex(text: str) -> bool:
    """Whether this is a hash or a UUID, as far as its characters tell."""
    return not text.lower().removeprefix("0x").strip(_HEX + "-")


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def words(identifier: str) -> list[str]:
    """`DB_passwordV2` is db, password, v and 2."""
    if identifier.isalpha() and (identifier.islower() or identifier.istitle()):
        return [identifier.lower()]
    spaced = []
    for before, character, after in zip(" " + identifier, identifier, identifier[1:] + " ", strict=False):
        begins_word = character.isupper() and (before.islower() or after.islower())
        if begins_word or character.isdigit() != before.isdigit():
            spaced.append(" ")
        spaced.append(character if character.isalnum() else " ")
    return "".join(spaced).lower().split()


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())
