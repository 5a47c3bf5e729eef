"""Ranked search, on an FTS5 index that is built for the query and so can never be stale."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

from gitproj import text
from gitproj.errors import GitprojError
from gitproj.memory import worklog
from gitproj.memory.checkout import Checkout
from gitproj.memory.view import Memory
from gitproj.store.entry import Entry, Kind

MAX_QUERY = 1_000
# Scripts that put no space between words: Thai, kana, Han and Hangul.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"


def _words(raw: str) -> str:
    """Each character of an unspaced script is a word, so that a run of them is found as a phrase."""
    return raw.replace("\0", " ") if raw.isascii() else re.sub(_UNSPACED, r" \g<0> ", text.key(raw).replace("\0", " "))


def _details(entry: Entry) -> str:
    return " ".join((entry.why, entry.description, *entry.paths))


def searchable(checkout: Checkout, memory: Memory, *, for_assistant: bool = False) -> list[Entry]:
    entries = memory.entries() + worklog.older_lines(checkout, memory)
    return [entry for entry in entries if entry.id not in memory.held] if for_assistant else entries


def search(entries: Sequence[Entry], query: str) -> list[Entry]:
    """The entries that hold every word of `query`, or a word that starts with it. Best first."""
    if not query.strip() or len(query) > MAX_QUERY:
        raise GitprojError(f"give 1 to {MAX_QUERY:,} characters to search for")
    terms = text.storable(query).split()
    phrases = ['"' + _words(term).replace('"', " ") + '"*' for term in terms if any(map(str.isalnum, term))]
    found = list(reversed(entries))
    if phrases:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(
                "CREATE VIRTUAL TABLE t USING fts5(text, rest, content='', tokenize='unicode61 remove_diacritics 2')"
            )
            rows = ((number, _words(e.text), _words(_details(e))) for number, e in enumerate(entries))
            db.executemany("INSERT INTO t (rowid, text, rest) VALUES (?, ?, ?)", rows)
            scores = db.execute("SELECT rowid, bm25(t, 3, 1) FROM t WHERE t MATCH ?", [" ".join(phrases)]).fetchall()
        # Log lines repeat the same paths many times over, so they come after what someone wrote.
        scores.sort(key=lambda row: entries[row[0]].at, reverse=True)
        scores.sort(key=lambda row: (entries[row[0]].kind == Kind.WORKLOG, row[1]))
        found = [entries[number] for number, _ in scores]
    # FTS5 drops punctuation. Where `C++` or `a.py` occurs as typed, only those entries are meant.
    if literals := [text.key(term) for term in terms if not term.isalnum()]:
        exact = [e for e in found if all(literal in text.key(f"{e.text} {_details(e)}") for literal in literals)]
        return exact if exact or not phrases else found
    return found
