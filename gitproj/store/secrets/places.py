"""Secrets that their place gives away: in a URL, a command, a statement or a key's armour."""

import re
from collections.abc import Iterator

from gitproj.store.secrets import Span, values

_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    # The first line alone is only a mention. What follows it must be a header or the key, perhaps in a string literal.
    r"""(?=(?:[ "'+,>#]|\\{1,2}[nr]){0,12}+(?:[A-Za-z-]{4,12}: |[A-Za-z0-9+/=]{16}|[^-]{1,80}+-----END ))"""
    r"(?:(?:[^-]++|-(?!----))*+-----END [A-Z ]{0,50}-----"
    r"|(?:[ \"'+,>#]|\\{1,2}[nr]|[A-Za-z-]{4,12}: \S++)*+(?:(?: |\\n)?[A-Za-z0-9+/=]{16,}+)++(?: [\w+/]++=++)?)"
)

_ARGUMENT = r"""(?:"([^"]{1,200})"|'([^']{1,200})'|([^\s"'`-][^\s"'`]{0,200}+))"""
_QUOTED = r"""(?:"([^"]{1,200})"|'([^']{1,200})')"""
_WORD = r"""["'`]?([^\s"'`]{0,200}[^\s"'`.,;)])"""
# The other arguments of the same command.
_OTHERS = r"(?: [^\s|;&]{1,200}+){0,12}?"
_USER = r"""["'`]?[\w.@+-]{1,64}+["'`]?"""
_SIGN_IN = tuple(
    words + link
    for words in ("login", "log in", "sign in", "creds", "credentials")
    for link in (":", " with", " as", " are", " is")
)

# Each row: a mark that the text must hold in lower case, hints of which it must hold one too, and a pattern whose last
# group is the value. Those spare a hook the time to compile patterns that cannot match.
_Row = tuple[str, tuple[str, ...], str]

# Nothing but a password, or what stands for one, is written in these places.
_CERTAIN: tuple[_Row, ...] = (
    (
        "@",
        ("://",),
        r"://[^\s:/]{0,256}+:(?!\d{1,5}[/?#]|[$<{][^\s@/]{0,40}/)([^\s@]{1,512}+(?:@[^\s@/]{1,256}+(?=@)){0,8}+)@",
    ),
    ("@", ("@tcp(", "@unix("), r"(?<![\w.-])[\w.-]{1,64}+:(\S{1,200}?)@(?:tcp|unix)\("),
    ("@", ("oracle:", "sqlplus "), r"(?:oracle:\w{1,8}:|sqlplus )\w{1,64}/([^\s@]{1,200})@"),
    ("curl ", ("u ", "-u"), rf"\bcurl{_OTHERS} (?:-[a-zA-Z]{{0,4}}u ?|--(?:proxy-)?user[ =]){_USER}:{_WORD}"),
    (" -p", ("mysql", "mariadb"), rf"\b(?:mysql|mariadb)[\w-]{{0,12}}{_OTHERS} -p{_ARGUMENT}"),
    (" -p", ("sshpass ",), rf"\bsshpass -p ?{_ARGUMENT}"),
    (
        " -p ",
        ("login ", "mongo", "twine "),
        rf"\b(?:login|mongo[a-z]{{0,8}}|twine){_OTHERS} -p (?![\d:]{{1,11}} ){_ARGUMENT}",
    ),
    (" -a ", ("redis-cli ", "valkey-cli "), rf"\b(?:redis|valkey)-cli{_OTHERS} -a {_ARGUMENT}"),
    (" -p ", ("sqlcmd ", "mosquitto_", "zip "), rf"\b(?:sqlcmd|mosquitto_[ps]ub|zip|unzip){_OTHERS} -P {_ARGUMENT}"),
    (" -w ", ("ldap",), rf"\bldap[a-z]{{3,8}}{_OTHERS} -w {_ARGUMENT}"),
    (" -", ("htpasswd -",), rf"\bhtpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} \S{{1,200}}+ \S{{1,64}}+ {_ARGUMENT}"),
    ("echo ", ("-stdin", "sudo -s"), rf"\becho (?:-n )?{_ARGUMENT} \|{_OTHERS} (?:--password-stdin|sudo -S)"),
    ("echo ", ("chpasswd",), rf"\becho {_USER}:{_WORD}[\"']? \| (?:sudo )?chpasswd"),
    ("convertto-", ("securestring",), rf"(?i)ConvertTo-SecureString (?:-String )?{_QUOTED}"),
    (
        " identified ",
        ("create ", "alter ", "grant "),
        rf"(?i)\b(?:(?:create|alter) (?:user|role)|grant){_OTHERS} identified (?:with \w{{1,40}} )?by {_ARGUMENT}",
    ),
    (
        " password ",
        ("create user", "alter user", "create role", "alter role"),
        rf"(?i)\b(?:create|alter) (?:user|role){_OTHERS} password {_QUOTED}",
    ),
)
# Prose or another kind of value can stand in these, so it must read like a password.
_LIKELY: tuple[_Row, ...] = (
    ("identified by ", ('"', "'"), rf"(?i)\bidentified by {_QUOTED}"),
    (",", ("login(", "auth(", "auth=(", "credential("), rf"(?i)(?:login|auth=?|credential)\( ?{_USER}, ?{_QUOTED}"),
    (
        " ",
        _SIGN_IN,
        rf"(?i)\b(?:login|log in|sign in|creds|credentials)(?: with| as| are| is)?:? {_USER}(?: / |:|/){_WORD}",
    ),
    (" is ", ("is the pass", "is my pass"), r"""(?<!\S)["'`]?([^\s"'`]{6,64}+)["'`]? is (?:the|my) pass[wp]"""),
)
# Ids stand in these too, so the value must be random.
_POSSIBLE: tuple[_Row, ...] = (
    ("@", ("://",), r"://([\w-]{16,200}+):?@"),
    (
        "=",
        ("cookie",),
        r"""(?i)\bcookie["']?:? ["']?(?:[^\s;]{1,200}+; ){0,8}?[\w.-]{0,40}?(?:sess|sid)\w{0,20}=([^\s;"']++)""",
    ),
)


def private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" in text:
        yield from (match.span() for match in re.finditer(_PRIVATE_KEY, text))


def passwords(text: str) -> Iterator[Span]:
    lowered = text.lower()
    for rows, judge in ((_CERTAIN, values.is_literal_password), (_LIKELY, values.is_password), (_POSSIBLE, _is_token)):
        for mark, hints, pattern in rows:
            if mark in lowered and any(hint in lowered for hint in hints):
                for match in re.finditer(pattern, text):
                    if match.lastindex and judge(match[match.lastindex]):
                        yield match.span(match.lastindex)


def _is_token(value: str) -> bool:
    return values.is_opaque(value, least=16)
