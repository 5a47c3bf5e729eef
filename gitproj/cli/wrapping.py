"""Breaking text into lines by the cells that it takes on a terminal, which `textwrap` does not count."""

from collections.abc import Iterator
from unicodedata import combining, east_asian_width


def width(line: str) -> int:
    if line.isascii():
        return len(line)
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in line if not combining(letter))


def wrap(line: str, room: int) -> list[str]:
    """Break at spaces. Only a word that is wider than `room` is broken inside."""
    if width(line) <= room:
        return [line]
    lines: list[str] = []
    for word in line.split(" "):
        if lines and width(lines[-1]) + 1 + width(word) <= room:
            lines[-1] += " " + word
        else:
            lines += _pieces(word, room)
    return lines


def _pieces(word: str, room: int) -> Iterator[str]:
    piece = ""
    used = 0
    for letter in word:
        cells = width(letter)
        if piece and used + cells > room:
            yield piece
            piece = ""
            used = 0
        piece += letter
        used += cells
    yield piece
