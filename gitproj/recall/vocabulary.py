"""How much a word says before any project has been seen. A store of ten entries cannot tell that by counting."""

from enum import Enum

from gitproj.state.terms import Word, stem, unspaced


class Use(Enum):
    GRAMMAR = "grammar"
    ROUTINE = "routine"
    EVERYDAY = "everyday"
    SPECIFIC = "specific"


_GRAMMAR = """
 a about after again all also am an and any are as at be because been before being both but by can could d did do does
 doing don for from had has have he her here him his how i if in into is it its just let ll m me more most my no nor not
 of on or our re s she should so some such t than that the their them then there these they this those to too us ve very
 was we were what when where which while who why will with would you your
"""
_ROUTINE = """
 add ahead change check code commit continue done file fix go good look make now ok okay please push run test thanks try
 use work yes
"""
_EVERYDAY = """
 server web
"""


def _has_form(listed: str, term: str) -> bool:
    at = 0
    while (at := listed.find(" " + term, at) + 1) > 0:
        if stem(listed[at : at + 40].split()[0]) == term:
            return True
    return False


def use(word: Word) -> Use:
    if word.plain in _GRAMMAR.split() and not unspaced(word.plain):
        return Use.GRAMMAR
    if _has_form(_ROUTINE, word.term):
        return Use.ROUTINE
    return Use.EVERYDAY if _has_form(_EVERYDAY, word.term) else Use.SPECIFIC
