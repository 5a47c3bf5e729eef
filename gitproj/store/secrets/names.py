"""Secrets that a name gives away: `DB_PASSWORD=…`, `**API key:** …`, `<token>…</token>`, `the password is …`.

Three things decide: what the name says that it holds, how firmly the value is linked to it, and the value's look.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from gitproj.store.secrets import FOREIGN_NAMES, NAME_HINTS, Span, values
from gitproj.store.secrets.links import Link, Value, values_after, values_below, whole_span
from gitproj.store.secrets.spelling import has_digit, is_hex, word_set, words

Judge = Callable[[Value], bool]

_IDENTIFIER = r"\w+(?:[.-]\w+)*"
_MAX_NAME = 80
# Characters that stand for a plain one. Each stand-in has the length of what it replaces, so that positions stay.
_PLAIN_SPELLING = FOREIGN_NAMES | dict(zip("“”„«»‘’：＝，。是为は–—→ñ", '"""""\'\':=, :::-->n', strict=True))

_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passwort", "kennwort", "storepass", "keypass", "requirepass")
_PASSWORDS = word_set("contrasena dbpass passcode passe psk pw pwd rootpw senha sshpass")
_KEY_ENDINGS = ("token", "apikey", "accesskey", "secretkey", "privatekey", "authkey", "appkey", "masterkey")
_KEYS = word_set("authorization bearer credential credentials creds")
_MAYBE_KEYS = word_set("appid key keys pat salt secrets sig signature tokens")
_HINTS = (*NAME_HINTS, "pin", "pat", "salt", "sig", "appid")
# Before "key", these make it a secret one, and those below one that is not.
_SECRET_KEYS = word_set("""
    access account admin api app application auth client consumer crypto deploy encryption hmac jwt licence license
    master private recovery secret service shared signing subscription
""")
_OPEN_KEYS = word_set("""
    bucket cache cancellation composite continuation dedup dedupe foreign gpg group hash host hot idempotency issue kms
    lock lookup map next object page pagination partition pgp primary project pub public publishable routing row shard
    site sort storage sync translation unique
""")
# After a secret's name, these say which one it is, and those below that the value is only about it.
_WHICH = word_set("admin base dev development live local new old prod production qa stage staging test value")
_ABOUT = word_set("""
    age alg algorithm arn at attempts count dir endpoint env error expiration expire expires expiry field file filename
    fingerprint format header hint id ids label len length lifetime limit max message method min mode name names param
    path pattern placeholder policy prefix prompt provider ref regex rounds size timeout ttl type uri url usage var
    version
""")


def named_values(text: str) -> Iterator[Span]:
    if not text.isascii():
        for spelling, plain in _PLAIN_SPELLING.items():
            text = text.replace(spelling, plain)
    done = 0
    previous = ""
    for match in re.finditer(_IDENTIFIER, text, re.ASCII):
        name = match.group()[-_MAX_NAME:]
        if match.end() > done and _is_hinted(name.lower()) and (judge := _judge_for(name, previous)):
            before = text[max(match.start() - _MAX_NAME, 0) : match.start()]
            for value in values_after(text, match.end(), name, before):
                if judge(value):
                    start, done = whole_span(text, value)
                    yield start, done
                    break
            yield from (value.span for value in values_below(text, match.end()) if judge(value))
        previous = name


@lru_cache(maxsize=4096)
def _is_hinted(lowered: str) -> bool:
    return any(hint in lowered for hint in _HINTS)


@lru_cache(maxsize=1024)
def _judge_for(name: str, previous: str) -> Judge | None:
    """How to judge the values of a name, or None if it names no secret. `previous` is the word before it."""
    own = [word for word in words(name) if not word.isdigit()]
    qualifiers = ["", *words(previous)[-1:], *own]
    for back, word in enumerate(reversed(own), 1):
        judge = _judge_for_word(word, qualifiers[-back - 1], alone=len(own) == 1)
        if judge is None:
            continue
        suffix = set(own[len(own) - back + 1 :]) - _WHICH
        if suffix & _ABOUT:
            return None
        return _WITH_UNKNOWN_SUFFIX.get(judge) if suffix else judge
    return None


def _judge_for_word(word: str, qualifier: str, *, alone: bool) -> Judge | None:
    if word.endswith(_PASSWORD_ENDINGS) or word in _PASSWORDS:
        return _password
    if word == "pass":
        return _pass if alone else _password
    if word == "pin":
        return _pin
    if qualifier in _OPEN_KEYS and word in ("key", "keys", "token"):
        return None
    if word.endswith("secret") or (word == "key" and qualifier == "secret"):
        return _secret
    if word.endswith(_KEY_ENDINGS) or word in _KEYS or (word == "key" and qualifier in _SECRET_KEYS):
        return _key
    if word == "auth":
        return _auth
    return _maybe_key if word in _MAYBE_KEYS else None


def _password(value: Value) -> bool:
    if value.link == Link.ASSIGNED:
        return values.is_literal_password(value.text)
    if (value.link == Link.LABELLED and value.alone) or (value.link == Link.TOLD and value.quoted):
        return values.is_lone_password(value.text)
    return _password_in_prose(value)


def _password_in_prose(value: Value) -> bool:
    if value.link == Link.NEAR and not values.is_opaque(value.text, least=12):
        return len(value.text) >= 7 and has_digit(value.text) and "." not in value.text and _is_typed(value.text)
    return values.is_password(value.text)


def _suffixed_password(value: Value) -> bool:
    """`DB_PASSWORD_REPLICA` holds one, and `password_reset` does not."""
    if value.link in (Link.ASSIGNED, Link.LABELLED):
        return _is_typed(value.text)
    return _maybe_key(value)


def _is_typed(text: str) -> bool:
    return not text.isdigit() and " " not in text and values.is_password(text)


def _pass(value: Value) -> bool:
    """Tests and compilers pass too."""
    return value.link != Link.NEAR and _is_typed(value.text)


def _pin(value: Value) -> bool:
    may_be_year = len(value.text) == 4 and value.text.startswith("20") and not value.alone
    return value.link != Link.NEAR and value.text.isdigit() and 4 <= len(value.text) <= 8 and not may_be_year


def _secret(value: Value) -> bool:
    """People make these up as they do passwords, but `secret: tls-cert` only names one."""
    if value.link == Link.ASSIGNED:
        is_long = len(value.text) >= 16 and values.is_literal_password(value.text)
        return is_long or values.is_lone_password(value.text)
    return _key(value) or (value.link != Link.NEAR and "-" not in value.text and _is_typed(value.text))


def _key(value: Value) -> bool:
    if value.link == Link.NEAR:
        return values.is_opaque(value.text, least=16) and not _is_pgp_id(value)
    if value.link == Link.ASSIGNED and len(value.text) >= 8 and _is_typed(value.text):
        return True
    return values.is_key(value.text)


def _maybe_key(value: Value) -> bool:
    if _is_pgp_id(value):
        return False
    return values.is_opaque(value.text, least=20 if value.link == Link.NEAR else 16)


def _auth(value: Value) -> bool:
    """It is also a part of a program, which a commit's hash may follow."""
    return _maybe_key(value) and (value.link == Link.ASSIGNED or not is_hex(value.text))


def _is_pgp_id(value: Value) -> bool:
    digits = value.text.removeprefix("0x")
    return value.link != Link.ASSIGNED and len(digits) in (16, 40) and digits.isupper() and is_hex(digits)


_WITH_UNKNOWN_SUFFIX: dict[Judge, Judge] = {
    _password: _suffixed_password,
    _secret: _maybe_key,
    _key: _maybe_key,
}
