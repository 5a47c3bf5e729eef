"""Comparing, shortening and safely showing users' text."""

import json
import re
import unicodedata

# Control characters drive terminals, and direction overrides reorder what a reader sees.
_UNSAFE = (*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _UNSAFE if code not in (0x09, 0x0A)}
ON = ("on", "true", "yes", "1")
OFF = ("off", "false", "no", "0")


def decode(data: bytes) -> str:
    """The text of a file as an editor saved it, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data))


def storable(text: str) -> str:
    """`text` without lone surrogates. Those that stand for bytes the locale could not read are taken as UTF-8."""
    try:
        return text.encode(errors="surrogateescape").decode(errors="replace")
    except UnicodeEncodeError:  # half of a pair, which JSON can spell
        return text.encode(errors="replace").decode()


def composed(text: str) -> str:
    """With accents spelled one way. macOS may give a file's name in the other."""
    return unicodedata.normalize("NFC", text)


def key(text: str) -> str:
    """What two texts share when they differ only in case and spacing."""
    return " ".join(composed(text).casefold().split())


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def inert(text: str) -> str:
    """`text` with its line breaks, but with nothing that a terminal would act on."""
    return text if text.isprintable() else storable(text).translate(_ESCAPES)


def one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def markdown(text: str) -> str:
    """One line that Markdown shows as it is."""
    escaped = re.sub(r"[\\`*\[\]<>|~&$@]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", one_line(text))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)


def count(number: int, noun: str) -> str:
    """`1 entry`, `2 entries`."""
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"
