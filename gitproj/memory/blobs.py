"""The entries in files that git holds. Parsing is slow, so there are ways to get by without it."""

import re
from collections.abc import Iterable, Iterator

from gitproj.errors import BadFile
from gitproj.git.history import read_objects
from gitproj.git.run import Git
from gitproj.git.trees import Blob
from gitproj.store.entry import Entry
from gitproj.store.folder import is_entry_file
from gitproj.store.render import FILLER_HEADING, MAX_FILE_BYTES

# In a log file as gitproj writes it, each line begins with its id.
_LINE_ID = rb'(?m)^- id: "([^"\\\r\n]+)"\r?$'


def read(git: Git, blobs: Iterable[Blob]) -> Iterator[tuple[Blob, bytes]]:
    """Without what gitproj would not read in a work tree either."""
    by_id: dict[str, list[Blob]] = {}
    for blob in dict.fromkeys(blobs):
        if is_entry_file(blob.name):
            by_id.setdefault(blob.id, []).append(blob)
    for blob_id, data in read_objects(git, by_id, MAX_FILE_BYTES):
        if data is not None:
            yield from ((blob, data) for blob in by_id[blob_id])


def entries_in(name: str, data: bytes) -> tuple[Entry, ...]:
    """None, if the file does not parse."""
    from gitproj.store.parse import parse_file

    try:
        return parse_file(name, data).entries
    except BadFile:
        return ()


def ids_in(name: str, data: bytes) -> set[str]:
    if FILLER_HEADING.rstrip().encode() in data:
        spelled = re.findall(_LINE_ID, data)
        if len(spelled) == (b"\n" + data).count(b"\n-"):
            return {entry_id.decode(errors="replace") for entry_id in spelled}
    return {entry.id for entry in entries_in(name, data)}
