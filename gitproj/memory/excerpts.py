"""Shortening what was said."""

import re

_GAP = " … "
# A word longer than this is cut, as is a script without spaces.
_LONGEST_WORD = 20
_AROUND = 40


def _first_words(line: str, limit: int) -> str:
    space = line.rfind(" ", max(limit - _LONGEST_WORD, 1), limit + 1)
    return line[: limit if space < 0 else space]


def start_of(line: str, limit: int) -> str:
    """In whole words. Of a line that has lost its middle already, half an end would say nothing."""
    if len(line) <= limit:
        return line
    start, gap, end = _first_words(line, limit - 1).rpartition(_GAP)
    is_stub = gap and len(end) < len(start) // 2
    return (start if is_stub else start + gap + end).rstrip(" …") + "…"


def ends_of(line: str, limit: int) -> str:
    """In whole words. A reply ends with what is left to do, so it is the middle that goes."""
    if len(line) <= limit:
        return line
    half = (limit - len(_GAP)) // 2
    end = line[-half:]
    if (space := end.find(" ", 0, _LONGEST_WORD)) >= 0 and line[-half - 1] != " ":
        end = end[space + 1 :]
    return _first_words(line, half) + _GAP + end


def without_markup(reply: str) -> str:
    """Markdown's headings and bold type mean nothing on one line. `**kwargs` and `src/**/*.py` stay."""
    if "##" not in reply and "**" not in reply:  # compiling the patterns would be a fiftieth of a hook's time
        return reply
    reply = re.sub(r"(?<!\S)#{2,6} ", "", reply)
    return re.sub(r"(?<!\S)\*\*(?=\w)([^*]++)(?<! )\*\*(?![\w/])", r"\1", reply)


def around(line: str, word: str) -> str:
    """The first place that has `word`, with a few words on either side. Empty if there is none."""
    if not (found := re.search(re.escape(word), line, re.IGNORECASE)):
        return ""
    before = line[: found.start()]
    after = line[found.end() :]
    if len(before) > _AROUND:
        before = "…" + re.sub(r"^\S*\s", "", before[-_AROUND:])
    if len(after) > _AROUND:
        after = re.sub(r"\s\S*$", "", after[:_AROUND]) + "…"
    return before + found.group() + after
