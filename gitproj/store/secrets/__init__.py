"""Replacing secrets in text.

A secret is found by its own look (`tokens`), by the name before it (`names`), or by the place where it stands, such as
a URL or a command (`places`). Every prompt and entry passes through here and few hold a secret, so each of those
modules is loaded only for a text that passes its cheap test below.

They all see the text with its whitespace collapsed, so spacing never changes a verdict. Each looks a bounded way
around a position, which keeps the time linear.
"""

MARK = "[redacted]"
# What `text.cut` ends a text with.
CUT = "…"

MIN_TOKEN = 20
_LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz"
_JOINERS = b"_-/+"
_TOKEN_BYTES = _LOWER_CASE + _LOWER_CASE.upper() + b"0123456789" + _JOINERS
_UNJOINED = bytes.maketrans(_JOINERS, b"    ")
_ONLY_TOKENS = bytes(byte if byte in _TOKEN_BYTES else ord(" ") for byte in range(256))
# GitLab's and Slack's tokens are short and have dashes, so one may pass for words.
_SHORT_TOKENS = (b"gl", b"xox")

NAME_HINTS = ("pass", "pw", "key", "token", "secret", "cred", "auth", "bearer", "psk", "senha", "contrase", "kennwort")
# These are parts of too many words to be hints by themselves.
_SHORT_NAME_HINTS = ("pin:", "pin=", "pin is", "_pin", "_pat=", "_pat:", "_pat ", "salt", "sig=", "signature", "appid")
# Words for a password in other scripts, each with a stand-in of its own length.
FOREIGN_NAMES = {
    "密码": "pw",
    "密碼": "pw",
    "パスワード": "  pwd",
    "비밀번호": " pwd",
    "пароль": "passwd",
    "Пароль": "passwd",
}
_PLACE_HINTS = (
    "@tcp(",
    "@unix(",
    "oracle:",
    "sqlplus ",
    "curl ",
    " -p",
    " -a ",
    " -w ",
    "sudo -s",
    "chpasswd",
    "htpasswd",
    "-stdin",
    "private key",
    "identified ",
    "login:",
    "login(",
    "login with",
    "login as",
    "login is",
    "log in",
    "sign in",
    "is the pass",
    "is my pass",
    "cookie",
    "securestring",
)
# How many words after its name a value may stand, and from how many letters on a word may be a secret.
_NAME_REACH = 10
_LONG_WORD = 12
_MAX_PASSES = 4

Span = tuple[int, int]


def redact(text: str) -> tuple[str, int]:
    """`text` with each secret replaced, and how many there were."""
    found = 0
    # Replacing a secret can change how its neighbours read, and the result must pass when it is checked again.
    for _ in range(_MAX_PASSES):
        spans = _find(" ".join(text.split()))
        if not spans:
            break
        text = _replaced(text, spans)
        found += len(spans)
    return text, found


def _holds(text: str, hints: tuple[str, ...]) -> bool:
    for hint in hints:  # noqa: SIM110 (a generator doubles the time of an ordinary entry)
        if hint in text:
            return True
    return False


def _holds_long_token(text: str) -> bool:
    """Whether a long run of a token's characters is more than words: it is unbroken, or has many capitals or digits."""
    for run in text.encode(errors="replace").translate(_ONLY_TOKENS).split():
        if len(run) >= MIN_TOKEN:
            capitals_and_digits = len(run.translate(None, _LOWER_CASE + _JOINERS))
            unbroken = max(map(len, run.translate(_UNJOINED).split()), default=0)
            if capitals_and_digits >= 6 or unbroken >= 16 or run.startswith(_SHORT_TOKENS):
                return True
    return False


def _holds_name(lowered: str) -> bool:
    """Whether a secret's name may be there, with anything but plain words at it or soon after it."""
    if not lowered.isascii() and _holds(lowered, tuple(FOREIGN_NAMES)):
        return True
    reach = 0
    if _holds(lowered, NAME_HINTS):
        for word in lowered.split():
            is_name = _holds(word, NAME_HINTS)
            reach = _NAME_REACH if is_name else reach - 1
            if reach > 0 and not _is_plain(word if is_name else word.rstrip(":")):
                return True
    return _holds(lowered, _SHORT_NAME_HINTS)


def _is_plain(word: str) -> bool:
    """Whether this is a short word, or a path of such."""
    parts = word.rstrip(",;?!").replace("n't", "").replace("/", ".").replace("_", ".").split(".")
    letters = "".join(parts)
    return letters.isalpha() and letters.isascii() and max(map(len, parts)) < _LONG_WORD


def _find(text: str) -> list[Span]:
    """Where the secrets of a collapsed text are: in order, and without overlaps."""
    spans: list[Span] = []
    lowered = text.lower()
    if _holds_long_token(text):
        from gitproj.store.secrets import tokens

        spans += tokens.with_known_prefix(text)
        spans += tokens.random_looking(without_cut_word(text))
    named = _holds_name(lowered)
    if named:
        from gitproj.store.secrets import names

        spans += names.named_values(without_cut_word(text))
    if named or _holds(lowered, _PLACE_HINTS) or ("@" in text and "://" in text):
        from gitproj.store.secrets import places

        spans += places.private_keys(text)
        spans += places.passwords(text)
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            first, last = merged.pop()
            merged.append((first, max(last, end)))
        else:
            merged.append((start, end))
    return merged


def without_cut_word(text: str) -> str:
    """A text is cut after it was redacted, and the stump of an innocent word can look like anything."""
    if not text.endswith(CUT):
        return text
    return text[: max(text.rfind(" "), text.rfind('"')) + 1] + CUT


def _replaced(text: str, spans: list[Span]) -> str:
    """`text` with a mark for each span of its collapsed form."""
    words = iter(text.split())
    # Where the last word that was passed ends, in the text and in its collapsed form.
    end_in_text = 0
    end_in_collapsed = -1

    def position(collapsed: int) -> int:
        nonlocal end_in_text, end_in_collapsed
        while end_in_collapsed < collapsed:
            word = next(words)
            end_in_text = text.index(word, end_in_text) + len(word)
            end_in_collapsed += 1 + len(word)
        return end_in_text - (end_in_collapsed - collapsed)

    kept = []
    done = 0
    for start, end in spans:
        kept.append(text[done : position(start)])
        done = position(end)
    return MARK.join([*kept, text[done:]])
