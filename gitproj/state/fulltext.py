"""The part of the derived index that finds entries and turns by their words."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import batched
from zlib import crc32

from gitproj.light_typing import NamedTuple
from gitproj.state.database import AMONG, Database
from gitproj.text import storable

# FTS5 keeps a deleted row's tokens until it next merges, so it is given checksums and no word outlives its text.
SCHEMA = """
-- terms, version 2
CREATE VIRTUAL TABLE fulltext USING fts5(title, body, content='', tokenize='ascii');
CREATE TABLE fulltext_documents (
    key INTEGER PRIMARY KEY, session TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL,
    recalled INTEGER NOT NULL, plain TEXT NOT NULL
);
CREATE TABLE fulltext_terms (
    term TEXT PRIMARY KEY, entries INTEGER NOT NULL, turns INTEGER NOT NULL, others INTEGER NOT NULL
) WITHOUT ROWID;
"""
# The row of fulltext_terms that counts the documents themselves.
_EVERY = ""
_BATCH = 2_000
# Each shelf has its own tokens and counts, so that recall never reads through what it does not ask for.
_ENTRIES = "e"
_TURNS = "t"
_OTHERS = "o"


class Document(NamedTuple):
    """An entry has a key above zero. A turn or a log line has one below, and its session as its group."""

    key: int
    title: str
    body: str
    group: str = ""
    # If not, only search finds it.
    recalled: bool = True


class Indexed(NamedTuple):
    """A document's terms, with a space on either side of each."""

    key: int
    group: str
    title: str
    body: str
    recalled: bool


class Count(NamedTuple):
    entries: int = 0
    turns: int = 0
    # Of either kind, those that are not recalled.
    others: int = 0


def _shelf(document: Indexed) -> str:
    if not document.recalled:
        return _OTHERS
    return _ENTRIES if document.key > 0 else _TURNS


@lru_cache(maxsize=50_000)
def _token(term: str, shelf: str) -> str:
    return f"{shelf}{crc32(term.encode()):x}"


def _tokens(document: Indexed) -> tuple[int, str, str]:
    shelf = _shelf(document)
    title = " ".join([_token(term, shelf) for term in document.title.split()])
    body = " ".join([_token(term, shelf) for term in document.body.split()])
    return document.key, title, body


def _spaced(text: str) -> str:
    from gitproj.state.terms import words  # most hooks need only this module's schema

    return f" {' '.join([word.term for word in words(storable(text))])} "


def plain_text(text: str) -> str:
    """`text` as `containing` looks for it."""
    from gitproj.state.terms import fold

    return " ".join(fold(storable(text)).replace("\0", " ").split())


def _recount(db: Database, documents: list[Indexed], step: int) -> None:
    entries: Counter[str] = Counter()
    turns: Counter[str] = Counter()
    others: Counter[str] = Counter()
    by_shelf = {_ENTRIES: entries, _TURNS: turns, _OTHERS: others}
    for document in documents:
        by_shelf[_shelf(document)].update({_EVERY, *document.title.split(), *document.body.split()})
    changed = sorted(entries.keys() | turns.keys() | others.keys())
    db.run_each(
        "INSERT INTO fulltext_terms VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " entries = entries + excluded.entries, turns = turns + excluded.turns, others = others + excluded.others",
        ((term, step * entries[term], step * turns[term], step * others[term]) for term in changed),
    )
    if step < 0:
        db.run(
            f"DELETE FROM fulltext_terms WHERE term IN {AMONG} AND entries + turns + others = 0", json.dumps(changed)
        )


def _shelve(db: Database, documents: list[Indexed]) -> None:
    db.run_each("INSERT INTO fulltext (rowid, title, body) VALUES (?, ?, ?)", map(_tokens, documents))
    _recount(db, documents, 1)


def _unshelve(db: Database, documents: list[Indexed]) -> None:
    sql = "INSERT INTO fulltext (fulltext, rowid, title, body) VALUES ('delete', ?, ?, ?)"
    db.run_each(sql, map(_tokens, documents))
    _recount(db, documents, -1)


def put(db: Database, documents: Iterable[Document]) -> None:
    """Add the documents, each in place of any that has its key."""
    for batch in batched(documents, _BATCH, strict=False):
        by_key = {document.key: document for document in batch}
        drop(db, by_key)
        indexed = [
            Indexed(key, new.group, _spaced(new.title), _spaced(new.body), new.recalled)
            for key, new in sorted(by_key.items())
        ]
        plain = {key: " " + plain_text(f"{new.title} {new.body}") for key, new in by_key.items()}
        db.run_each(
            "INSERT INTO fulltext_documents VALUES (?, ?, ?, ?, ?, ?)", ((*new, plain[new.key]) for new in indexed)
        )
        _shelve(db, indexed)


def set_recalled(db: Database, keys: Iterable[int], recalled: bool) -> None:
    """A key that is not there is passed over."""
    sql = f"SELECT key FROM fulltext_documents WHERE key IN {AMONG} AND recalled != ?"
    if changing := db.column(sql, json.dumps([*keys]), recalled):
        old = read(db, changing)
        _unshelve(db, old)
        db.run(f"UPDATE fulltext_documents SET recalled = ? WHERE key IN {AMONG}", recalled, json.dumps(changing))
        _shelve(db, [document._replace(recalled=recalled) for document in old])


def drop(db: Database, keys: Iterable[int]) -> None:
    """Remove the documents. A key that is not there is passed over."""
    for batch in batched(keys, _BATCH, strict=False):
        if old := read(db, batch):
            _unshelve(db, old)
            db.run(f"DELETE FROM fulltext_documents WHERE key IN {AMONG}", json.dumps(batch))


def read(db: Database, keys: Iterable[int]) -> list[Indexed]:
    sql = f"SELECT key, session, title, body, recalled FROM fulltext_documents WHERE key IN {AMONG}"
    return [Indexed(*row) for row in db.rows(sql, json.dumps([*keys]))]


def counts(db: Database, wanted: Iterable[str], *, only_recalled: bool) -> tuple[Count, dict[str, Count]]:
    """How many documents there are, and how many have each term. A term that none has is left out."""
    rows = db.rows(f"SELECT * FROM fulltext_terms WHERE term IN {AMONG}", json.dumps([_EVERY, *wanted]))
    if only_recalled:
        found = {term: Count(entries, turns) for term, entries, turns, _ in rows if entries or turns}
    else:
        found = {term: Count(*numbers) for term, *numbers in rows}
    return found.pop(_EVERY, Count()), found


def beginning_with(db: Database, beginning: str) -> list[str]:
    return db.column("SELECT term FROM fulltext_terms WHERE term BETWEEN ?1 AND ?1 || char(0x10FFFF)", beginning)


def having(db: Database, wanted: Iterable[str]) -> set[int]:
    """The keys of all documents that have one of the terms."""
    tokens = [_token(term, shelf) for term in wanted for shelf in (_ENTRIES, _TURNS, _OTHERS)]
    sql = "SELECT fulltext.rowid FROM json_each(?) CROSS JOIN fulltext WHERE fulltext MATCH value"
    return set(db.column(sql, json.dumps(tokens)))


def containing(db: Database, plain: str, among: Iterable[int] | None = None) -> set[int]:
    """The keys of the documents whose text, after a first space, has `plain` in it."""
    sql = "SELECT key FROM fulltext_documents WHERE instr(plain, ?)"
    if among is None:
        return set(db.column(sql, plain))
    return set(db.column(f"{sql} AND key IN {AMONG}", plain, json.dumps([*among])))


def likeliest(db: Database, wanted: Iterable[str], *, entries: bool, limit: int) -> list[int]:
    """The keys of the recalled entries, or else the turns, that FTS5 ranks best for any of the terms."""
    query = " OR ".join(_token(term, _ENTRIES if entries else _TURNS) for term in wanted)
    sql = "SELECT rowid FROM fulltext WHERE fulltext MATCH ? ORDER BY bm25(fulltext, 3, 1), abs(rowid) DESC LIMIT ?"
    return db.column(sql, query, limit) if query else []
