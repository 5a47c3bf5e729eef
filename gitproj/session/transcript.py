"""An assistant's transcript, read as a journal."""

import json
import os

from gitproj.assistants import registry
from gitproj.assistants.event import Said

MAX_BYTES = 4_000_000


def read_transcript(host: str, path: str, offset: int) -> tuple[str, int]:
    """What was said from `offset` on, or in the last few megabytes, and the offset to go on from."""
    if not os.path.isfile(path):
        return "", offset
    with open(path, "rb") as file:
        start = file.seek(max(offset, os.path.getsize(path) - MAX_BYTES))
        data = file.read(MAX_BYTES)
    assistant = registry.get(host)
    messages: dict[str | int, Said] = {}
    end = start + data.rfind(b"\n") + 1
    lines = data.split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            row = json.loads(line)
        except ValueError, RecursionError:
            continue
        if number == len(lines):  # a last line without its line break counts once it is whole
            end = start + len(data)
        if isinstance(row, dict) and (said := assistant.said(row)) and said.text.strip():
            messages[said.id or number] = said
    return "\n".join(f"{said.speaker}: {said.text}" for said in messages.values()), end
