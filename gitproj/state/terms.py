"""From text to the terms that the index holds. A change here needs a new version in `fulltext.SCHEMA`."""

import unicodedata
from enum import Enum
from functools import lru_cache
from itertools import groupby, pairwise

from gitproj.light_typing import NamedTuple

LONGEST_TERM = 40


class Script(Enum):
    SPACED = "spaced"
    # No space comes between its words, or before their particles, so each pair of letters is a term.
    PAIRED = "paired"
    # A run of it is one borrowed word.
    KATAKANA = "katakana"


_UNSPACED = (
    ("\u0e00", "\u0eff", Script.PAIRED),  # Thai and Lao
    ("\u1000", "\u109f", Script.PAIRED),  # Myanmar
    ("\u1780", "\u17ff", Script.PAIRED),  # Khmer
    ("\u3040", "\u309f", None),  # Hiragana, which mostly spells endings and particles
    ("\u30a0", "\u30ff", Script.KATAKANA),
    ("\u3400", "\u9fff", Script.PAIRED),  # Han
    ("\uac00", "\ud7af", Script.PAIRED),  # Hangul
    ("\U00020000", "\U0003ffff", Script.PAIRED),  # rarer Han
)
# Words that only hold a sentence together, as `fold` spells them. One language starts on each unindented line.
_GRAMMAR = """
a about above after again against all already also although always am among an and another any anything are aren
 around as at be because been before being below between both but by can cannot could couldn d did didn do does doesn
 doing don down during e each eg either else etc even ever every everything few for from g had hadn has hasn have
 haven having he her here hers him his how however i ie if in instead into is isn it its itself just least less let
 lets ll m many may maybe me might more most much must my myself neither never no nor not nothing now of off on once
 only onto or other others otherwise our ours out over own per quite rather re really s same shall she should shouldn
 since so some someone something still such t than that the their theirs them then there these they this those though
 through thus to too under unless until up upon us ve very via was wasn we were weren what whatever when where whether
 which while who whom whose why will with within without won would wouldn yet you your yours
aber alle allen alles als auch auf aus bei beim bis da damit dann das dass dem den denn der des dich die dies diese
 diesem diesen dieser dieses doch du durch ein eine einem einen einer eines er es etwas fur gibt habe haben hat hier
 ich ihr im immer ist kann kannst kein keine keinen mal mehr mich mir muss nach nicht nichts nie noch nur ob oder ohne
 schon sehr sein sich sie sind soll sollte uber um und uns unter vom von vor warum weil welche wenn wer werden wie wir
 wird wo wurde zu zum zur
al algo como con cual cuando de del desde donde el ella en entre esa ese eso esta estan este esto estos fue hay la las
 le lo los mas mi muy nos otra otro para pero por porque puede puedes que se ser si sin sobre solo son su sus tambien
 te todo todos tu un una unos y ya
au aux avec ca ce cela ces cet cette dans elle est et etre il ils j je l les leur mais mes moi mon n ne nous ont ou
 pas peux plus pour pourquoi qu quand quel quelle qui quoi sa sans ses sont sur tous tout tres une vous
ao aos das ela ele em essa esse estao eu foi isso isto mais meu muito na nao nas nem o pela pelo pode qual quando sao
 sem seu sua tem uma voce
anche che cosa dei della delle dello di gli ha ho ma nel nella non perche piu puoi quello questa questo sono sul sulla
 uno
aan bij dat deze dit een geen het ik maar met naar niet nog om ook te van voor waar waarom wat wordt zijn
ale czy dla jak jest juz nie od oraz po sie tego tylko w z za ze
att av efter eller ett fran ikke inte jag jeg och og pa som till vad
ama bir bu cok daha degil gibi icin ile nasil neden olarak veya
adalah akan atau dan dari dengan ini itu saya tidak untuk yang
а без бы был была были было быть в во вот все всех вы где да для до его ее если есть еще же за здесь и из или их к как
 какои когда кто ли мне мы на над нам нас не нет ни но ну о об он она они от по под после почему при про пусть с со
 так там то тоже только тут ты у уже чем через что чтобы эта эти это этого этом этот я
або але від для щоб це цеи що як які
"""
GRAMMAR = frozenset(_GRAMMAR.split())
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# Taken off in this order, one from each row at most, where the row's number of letters is left.
_LATIN_ENDINGS = (
    (3, ("s",)),
    (3, ("ing", "ied", "ed")),
    (5, ("ation", "ition", "ment", "able", "ally", "ly", "ion", "ity", "itie", "ive", "ate", "at", "ung", "ungen")),
    (6, ("er", "or")),
    (4, ("en", "ar", "ir", "ez")),
    (4, ("ee",)),
    (3, ("ie", "e", "y")),
    (4, ("s",)),
    (4, ("a", "o", "i")),
)
_CYRILLIC_ENDINGS = (
    (3, ("ся", "сь")),
    (3, ("ами", "ями", "ого", "его", "ому", "ему", "ыми", "ими", "ить", "ать", "ять", "еть", "ите", "ает", "ают")),
    (3, ("ов", "ев", "ам", "ям", "ах", "ях", "ом", "ем", "ым", "им", "ых", "их", "ет", "ит", "ут", "ют", "ил", "ал")),
    (3, tuple("аеиоуыьюяі")),
    (3, tuple("аеиоуыьюяі")),
)
# Stems of words that programmers mostly write short.
_SHORT_FORMS = {
    "administr": "admin",
    "applic": "app",
    "argu": "arg",
    "authentic": "auth",
    "configur": "config",
    "dependenc": "dep",
    "director": "dir",
    "document": "doc",
    "environ": "env",
    "paramet": "param",
    "postgresql": "postgr",
    "repositor": "repo",
    "synchroniz": "sync",
}


class Word(NamedTuple):
    typed: str
    # Without case and accents.
    plain: str
    # What the word shares with its other forms.
    term: str


def fold(text: str) -> str:
    """`text` without case, accents or compatibility forms."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f"))


def unspaced(text: str) -> bool:
    return not text.isascii() and any(low <= letter <= high for letter in text for low, high, _ in _UNSPACED)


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
    return _SHORT_FORMS.get(word, word)[:LONGEST_TERM]


@lru_cache(maxsize=10_000)
def _script(letter: str) -> Script | None:
    """None for what comes between words."""
    if not letter.isalnum() and not unicodedata.category(letter).startswith("M"):
        return None
    return next((script for low, high, script in _UNSPACED if low <= letter <= high), Script.SPACED)


def _name_parts(name: str) -> list[str]:
    """`parseHTTPHeader` has `parse`, `HTTP` and `Header`. `URLs` has one part."""
    if name[1:].islower():
        return [name]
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
def _chunk_words(chunk: str) -> tuple[Word, ...]:
    if chunk.isascii() and chunk.isalnum() and chunk[1:].islower():
        return () if chunk.lower() in GRAMMAR else (_word(chunk),)
    found = []
    for script, letters in groupby(unicodedata.normalize("NFKC", chunk), _script):
        run = "".join(letters)
        if script == Script.PAIRED:
            pairs = [first + second for first, second in pairwise(run)] or [run]
            found += [Word(pair, pair, pair) for pair in pairs]
        elif script == Script.KATAKANA:
            found.append(Word(run, run, run.rstrip("ー")[:LONGEST_TERM]))
        elif script:
            parts = _name_parts(run)
            found += map(_word, parts if len(parts) == 1 else [run, *parts])
    return tuple(word for word in found if word.term and word.plain not in GRAMMAR)


def words(text: str) -> list[Word]:
    """The words of `text`, less the grammar. A name's parts follow the name."""
    return [word for chunk in text.split() for word in _chunk_words(chunk)]
