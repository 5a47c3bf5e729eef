"""Reading the value that belongs to a name, through the punctuation of code, markup and prose.

This is string work and no pattern, because a hook would take longer to compile the pattern than to do the work.
"""

from collections.abc import Iterator

from gitproj.store.secrets import CUT, Span
from gitproj.store.secrets.spelling import word_set

_REACH = 400
_MAX_WORDS_BETWEEN = 5
_MAX_ROWS = 30
_LONGEST_OPENING = 20
_JUDGED = 64
_QUOTES = "\"'`"
# What may close a name: quotes, escaped or not, Markdown's emphasis, brackets.
_CLOSERS = "\\\"'`*_])"
_ASSIGNMENTS = (
    "===",
    "==",
    "!==",
    "!=",
    ":::=",
    "::=",
    ":=",
    "=>",
    "??=",
    "?=",
    "||=",
    "+=",
    ".=",
    "<-",
    ":-",
    "||",
    "??",
    "=",
)
_VERBS = ("is ", "is: ", "was ", "to ", "are ", "be ", "-> ", "> ", "- ", "es ", "ist ", "est ")
_SCHEMES = word_set("apikey api-key basic bearer bot digest key negotiate ntlm oauth token")
_FILLERS = word_set("now still just always set currently being simply literally probably reset changed to")
_PREPOSITIONS = word_set("for of on in at from")
# Where a name is given as one field, these begin the field that holds its value.
_VALUE_FIELDS = ("value", "default", "--body", "--value", "content")


class Link:
    """How firmly a value is tied to a name."""

    ASSIGNED = "assigned"  # password=x, "password": "x", <password>x, --password x
    LABELLED = "labelled"  # Password: x, | password | x |
    TOLD = "told"  # the password is x
    NEAR = "near"  # password x


class Value:
    def __init__(self, text: str, span: Span, link: str, *, alone: bool, quoted: bool = False) -> None:
        # A long value's start tells enough, and a text can hold a name at every few characters.
        self.text = text[:_JUDGED]
        self.span = span
        self.link = link
        # Whether it is quoted or ends its field, so that it is no first word of a sentence.
        self.alone = alone
        self.quoted = quoted


def values_after(text: str, end: int, name: str, before: str) -> Iterator[Value]:
    """What may be the value of the name that ends at `end`, the likeliest first. `before` is what precedes it."""
    ahead = text[end : end + _REACH]
    reached = end + len(ahead)
    for rest, link in _links(ahead, name, before):
        yield from value_at(text, reached - len(rest), link, in_query=before.endswith(("?", "&", "#")))


def _links(ahead: str, name: str, before: str) -> Iterator[tuple[str, str]]:
    """Each way to read `ahead` as a link and a value: the text from the value on, and the kind of link."""
    if before.endswith("</"):
        return
    ahead = ahead.removeprefix("&quot;")
    quoted = ahead.lstrip("\\").startswith(('"', "'"))
    rest = ahead.lstrip(_CLOSERS).lstrip()
    is_setting = (name.isupper() and "_" in name) or (name.islower() and "_" in name.strip("_"))
    if sign := next((sign for sign in _ASSIGNMENTS if rest.startswith(sign)), None):
        yield from _assigned(
            rest.removeprefix(sign), name, literal=sign not in ("=", ":-"), spaced=ahead.startswith(" ")
        )
    elif rest.startswith("::"):
        return
    elif rest.startswith(":"):
        yield from _labelled(rest[1:], firm=quoted or (is_setting and name.isupper() and ahead.startswith(":")))
    elif before.endswith("<") or (before.endswith(":") and "<" in _last_word(before)):
        attributes, _, content = ahead.partition(">")
        if content and (attributes == "" or "=" in attributes):
            yield content.lstrip().removeprefix("<![CDATA["), Link.LABELLED if before[-2:] == " <" else Link.ASSIGNED
    elif (rest.startswith("|") and "|" in before) or (quoted and rest.startswith(">")):
        yield rest[1:], Link.LABELLED
    elif ahead.startswith("</"):
        # The value is in the next element: `<key>NAME</key><string>VALUE`.
        _, _, next_element = ahead.partition(">")
        _, _, content = next_element.partition(">")
        yield content, Link.LABELLED
    elif ahead.startswith("(") or (quoted and rest.startswith(",")):
        if _is_quoted(rest[1:]):
            yield rest[1:], Link.LABELLED if before.rstrip("\"'").endswith("(") or not quoted else Link.NEAR
        yield from _value_field(rest)
    elif ahead.lstrip(_CLOSERS).startswith((" ", ",")):
        if before.endswith((" -", "--")) or (is_setting and _is_quoted(rest)):
            yield rest, Link.LABELLED
        yield from _value_field(rest)
        yield from _in_prose(rest)


def _up_to(text: str, stop: str) -> str:
    start, _, _ = text.partition(stop)
    return start


def _last_word(text: str) -> str:
    _, _, word = text.rpartition(" ")
    return word


def _is_quoted(rest: str) -> bool:
    return rest.lstrip(" \\").startswith(('"', "'"))


def _assigned(rest: str, name: str, *, literal: bool, spaced: bool) -> Iterator[tuple[str, str]]:
    """`literal` says that the sign is code's, where only a quoted value is no variable."""
    if _is_quoted(rest) or not (literal or rest.startswith(" ")):
        yield rest, Link.ASSIGNED
    elif literal or not spaced:
        # After `PASSWORD=` and a space, the value may be empty and the next word anything.
        if "=" not in _up_to(rest.lstrip(), " ").rstrip("="):
            yield rest, Link.TOLD
    else:
        yield rest, Link.ASSIGNED if name.isupper() else Link.LABELLED


def _labelled(rest: str, *, firm: bool) -> Iterator[tuple[str, str]]:
    if rest.startswith(("** ", "* ", "__ ", "` ")):
        _, _, rest = rest.partition(" ")
    word, _, after = rest.lstrip().partition(" ")
    if word in ("|", "|-", ">", ">-", "```") or (word.startswith("```") and word[3:].isalpha()):
        yield after, Link.LABELLED
    elif after.startswith("= ") and _is_quoted(after[2:]):
        yield after[2:], Link.ASSIGNED  # the word was a type
    elif not (word.endswith(":") and word[:-1].replace("-", "_").isidentifier()):  # else the next field has begun
        # A sentence can follow a setting's name too: `DB_PASSWORD: rotate it`.
        yield (
            rest,
            Link.ASSIGNED if firm and (_is_quoted(rest) or _ends_field(["", *after.split(" ", 1)])) else Link.LABELLED,
        )
    elif word == "value:":
        yield after, Link.LABELLED


def _value_field(rest: str) -> Iterator[tuple[str, str]]:
    rest = rest.lstrip(",{ \\\"'/<>")
    for field in _VALUE_FIELDS:
        if rest.startswith(field):
            after = rest.removeprefix(field).lstrip("\\\"' ")
            if after.startswith(("=", ":")):
                yield after[1:], Link.ASSIGNED if _is_quoted(after[1:]) else Link.LABELLED
            elif field.startswith("-"):
                yield rest.removeprefix(field), Link.LABELLED


def _in_prose(rest: str) -> Iterator[tuple[str, str]]:
    """`password x`, `password is now x`, `password for the admin: x`, `password (staging): x`."""
    yield rest.removeprefix(",").removeprefix("```"), Link.NEAR
    word, _, after = rest.partition(" ")
    if after.startswith("= ") and _is_quoted(after[2:]):
        yield after[2:], Link.TOLD  # the word was a type, or the rest of a name
    if word.endswith("ed:") or word == "value:":
        yield after, Link.NEAR
    qualified = word.lower() in _PREPOSITIONS or word.startswith("(")
    for _ in range(_MAX_WORDS_BETWEEN + 1):
        word, _, after = rest.partition(" ")
        if rest.startswith(_VERBS) or word in ("=", ":") or (qualified and word.rstrip("*").endswith(":")):
            for _ in range(2):
                filler, _, more = after.partition(" ")
                after = more if filler in _FILLERS else after
            yield after, Link.TOLD
            return
        if word.endswith((".", ",", ";", "?", "!")) or not (qualified or word in _FILLERS or word in ("will", "has")):
            return
        rest = after


def value_at(text: str, start: int, link: str, *, in_query: bool = False) -> Iterator[Value]:
    """The value that starts here: between its quotes, or up to a space without the punctuation that follows it."""
    ahead = text[start : start + _REACH]
    rest = ahead.lstrip()
    while rest.startswith(("\\n", "\\r", "\\t")):
        rest = rest[2:].lstrip()
    if rest[:1] in ("b", "r", "u", "N", "L", "@") and rest[1:2] in ('"', "'"):
        rest = rest[1:]
    if rest.startswith(("**", "__")) and rest[2:3] not in ("*", "_", " "):
        rest = rest[2:]
    opened = rest.lstrip("\\")
    quote = ""
    if rest.startswith("&quot;"):
        quote = "&quot;"
    elif opened.startswith(tuple(_QUOTES)):
        quote = rest[: len(rest) - len(opened) + 1]
    rest = rest.removeprefix(quote)
    scheme, _, credentials = rest.partition(" ")
    if scheme.lower() in _SCHEMES and credentials:
        rest = credentials
        link = Link.TOLD
    start += len(ahead) - len(rest)
    content = _up_to(rest, quote).rstrip() if quote else ""
    if quote and (not content or (content.startswith((" ", "+")) and not content[1:].replace(" ", "").isalnum())):
        return  # the quote ends a string that the name is in: "password=" + typed
    if quote and quote in rest:
        yield Value(content, (start, start + len(content)), link, alone=True, quoted=True)
    elif word := _bare(_up_to(rest, " "), in_query=in_query):
        follows = rest[len(word) :].split(" ", 2)
        if quote and text.endswith(CUT):
            link = Link.NEAR  # the rest of the quotation is gone
        yield Value(word, (start, start + len(word)), link, alone=not quote and _ends_field(follows))


def whole_span(text: str, value: Value) -> Span:
    """Where a value is, with what goes on past the part that was read."""
    start, end = value.span
    if end - start >= _REACH - _LONGEST_OPENING:
        while end < len(text) and text[end] not in " \"'`<&":
            end += 1
    return start, end


def _bare(word: str, *, in_query: bool) -> str:
    for stop in ('"', "`", "</", "]]>", "\\n", "\\r"):
        word, _, _ = word.partition(stop)
    # The next field of a query or a connection string is no part of the value.
    for separator in "&;,":
        value, _, more = word.partition(separator)
        field, equals, _ = more.partition("=")
        if (equals and len(field) > 1 and field.isidentifier()) or (in_query and separator == "&"):
            word = value
    before_quote, _, after_quote = word.partition("'")
    if word.count("'") == 1 and not after_quote.isalnum():
        word = before_quote
    word = word.rstrip(".,;:\\|").removesuffix("**")
    unopened = "".join(closing for opening, closing in ("()", "[]", "{}") if opening not in word)
    return word.rstrip(unopened + ".,;")


def _ends_field(follows: list[str]) -> bool:
    """Whether the text after a value, split at its first spaces, is nothing, another field or a cell's end."""
    attached, *next_words = follows
    if attached.startswith("<"):
        return True
    return not attached and (
        not any(next_words) or next_words[0].endswith(":") or next_words[0].startswith(("--", "</"))
    )


def values_below(text: str, end: int) -> Iterator[Value]:
    """The cells of a Markdown table under the heading that ends at `end`."""
    ahead = text[end : end + _REACH]
    if not ahead.lstrip("*` ").startswith("|") or "--" not in ahead:
        return
    cells = text[end : end + _MAX_ROWS * _REACH // 4].split("|")
    rule = [number for number, cell in enumerate(cells) if "--" in cell and not cell.strip(" -:")]
    if not rule or not cells[rule[0] - 1].isspace():
        return
    # Collapsed, a row is its cells and the blank between its last bar and the next row's first.
    width = 1 + next(count for count in range(1, len(rule) + 1) if count == len(rule) or rule[count] > rule[0] + count)
    if rule[0] > width:
        return
    start = end
    for number, cell in enumerate(cells[:-1]):
        if number > width and (number - rule[0]) % width == width - 1 and cell.strip():
            return
        if number > width and number % width == 0:
            yield from value_at(text, start, Link.LABELLED)
        start += len(cell) + 1
