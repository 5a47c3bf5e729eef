"""The part of the derived index that finds entries and turns by their words."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import batched
from zlib import crc32

from gitproj.light_typing import NamedTuple
from gitproj.state.database import Database
from gitproj.text import storable

# FTS5 keeps a deleted row's tokens until it next merges, so it is given checksums and no word outlives its text.
SCHEMA = """
-- terms, version 2
CREATE VIRTUAL TABLE fulltext USING fts5(title, body, content='', tokenize='ascii');
CREATE TABLE fulltext_documents (
    key INTEGER PRIMARY KEY, session TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL, plain TEXT NOT NULL
);
CREATE TABLE fulltext_terms (term TEXT PRIMARY KEY, entries INTEGER NOT NULL, turns INTEGER NOT NULL) WITHOUT ROWID;
"""
# The row of fulltext_terms that counts the documents themselves.
_EVERY = ""
_BATCH = 2_000
_AMONG = "IN (SELECT value FROM json_each(?))"


class Document(NamedTuple):
    """An entry has a key above zero. A turn or a log line has one below, and its session as its group."""

    key: int
    title: str
    body: str
    group: str = ""


class Indexed(NamedTuple):
    """A document's terms, with a space on either side of each."""

    key: int
    group: str
    title: str
    body: str


class Count(NamedTuple):
    entries: int = 0
    turns: int = 0


@lru_cache(maxsize=50_000)
def _token(term: str, is_entry: bool) -> str:
    """Entries have tokens of their own, so that finding one never reads through the turns."""
    kind = "e" if is_entry else "t"
    return f"{kind}{crc32(term.encode()):x}"


def _tokens(document: Indexed) -> tuple[int, str, str]:
    is_entry = document.key > 0
    title = " ".join([_token(term, is_entry) for term in document.title.split()])
    body = " ".join([_token(term, is_entry) for term in document.body.split()])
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
    for document in documents:
        counter = entries if document.key > 0 else turns
        counter.update({_EVERY, *document.title.split(), *document.body.split()})
    changed = sorted(entries.keys() | turns.keys())
    db.run_each(
        "INSERT INTO fulltext_terms VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET entries = entries + excluded.entries, turns = turns + excluded.turns",
        ((term, step * entries[term], step * turns[term]) for term in changed),
    )
    if step < 0:
        db.run(f"DELETE FROM fulltext_terms WHERE term {_AMONG} AND entries + turns = 0", json.dumps(changed))


def put(db: Database, documents: Iterable[Document]) -> None:
    """Add the documents, each in place of any that has its key."""
    for batch in batched(documents, _BATCH, strict=False):
        by_key = {document.key: document for document in batch}
        drop(db, by_key)
        indexed = [
            Indexed(key, new.group, _spaced(new.title), _spaced(new.body)) for key, new in sorted(by_key.items())
        ]
        plain = {key: " " + plain_text(f"{new.title} {new.body}") for key, new in by_key.items()}
        db.run_each(
            "INSERT INTO fulltext_documents VALUES (?, ?, ?, ?, ?)", ((*new, plain[new.key]) for new in indexed)
        )
        db.run_each("INSERT INTO fulltext (rowid, title, body) VALUES (?, ?, ?)", map(_tokens, indexed))
        _recount(db, indexed, 1)


def drop(db: Database, keys: Iterable[int]) -> None:
    """Remove the documents. A key that is not there is passed over."""
    for batch in batched(keys, _BATCH, strict=False):
        if old := read(db, batch):
            db.run_each(
                "INSERT INTO fulltext (fulltext, rowid, title, body) VALUES ('delete', ?, ?, ?)", map(_tokens, old)
            )
            db.run(f"DELETE FROM fulltext_documents WHERE key {_AMONG}", json.dumps(batch))
            _recount(db, old, -1)


def read(db: Database, keys: Iterable[int]) -> list[Indexed]:
    rows = db.rows(f"SELECT key, session, title, body FROM fulltext_documents WHERE key {_AMONG}", json.dumps([*keys]))
    return [Indexed(*row) for row in rows]


def counts(db: Database, wanted: Iterable[str]) -> tuple[Count, dict[str, Count]]:
    """How many documents there are, and how many have each term. A term that none has is left out."""
    rows = db.rows(f"SELECT * FROM fulltext_terms WHERE term {_AMONG}", json.dumps([_EVERY, *wanted]))
    found = {term: Count(entries, turns) for term, entries, turns in rows}
    return found.pop(_EVERY, Count()), found


def beginning_with(db: Database, beginning: str) -> list[str]:
    return db.column("SELECT term FROM fulltext_terms WHERE term BETWEEN ?1 AND ?1 || char(0x10FFFF)", beginning)


def having(db: Database, wanted: Iterable[str]) -> set[int]:
    """The keys of all documents that have one of the terms."""
    tokens = [_token(term, is_entry) for term in wanted for is_entry in (True, False)]
    sql = "SELECT fulltext.rowid FROM json_each(?) CROSS JOIN fulltext WHERE fulltext MATCH value"
    return set(db.column(sql, json.dumps(tokens)))


def containing(db: Database, plain: str, among: Iterable[int] | None = None) -> set[int]:
    """The keys of the documents whose text, after a first space, has `plain` in it."""
    sql = "SELECT key FROM fulltext_documents WHERE instr(plain, ?)"
    if among is None:
        return set(db.column(sql, plain))
    return set(db.column(f"{sql} AND key {_AMONG}", plain, json.dumps([*among])))


def likeliest(db: Database, wanted: Iterable[str], *, entries: bool, limit: int) -> list[int]:
    """The keys of the entries, or else the turns, that FTS5 ranks best for any of the terms."""
    query = " OR ".join(_token(term, entries) for term in wanted)
    sql = "SELECT rowid FROM fulltext WHERE fulltext MATCH ? ORDER BY bm25(fulltext, 3, 1), abs(rowid) DESC LIMIT ?"
    return db.column(sql, query, limit) if query else []
