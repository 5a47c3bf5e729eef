"""Secrets that show by themselves: a provider's prefix, or a long random look."""

import re
from collections.abc import Iterator

from gitproj.store.secrets import MIN_TOKEN, Span
from gitproj.store.secrets.spelling import has_digit, is_hex, oddness, word_set, words

_START = r"(?<![A-Za-z0-9_-])"
# Each row: hints, one of which the text must hold, and a pattern whose group 1 is the secret. The hints spare a hook
# the time to compile patterns that cannot match.
_PREFIXED = (
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})"),
    (("glpat-", "glrt-", "gldt-", "glptt-"), r"(gl(?:pat|rt|dt|ptt)-[\w.-]{20,})"),
    (("sk-",), r"(?<![A-Za-z0-9])(sk-(?=[\w-]{0,40}?[A-Za-z0-9]{16}|ant-api|proj-)[A-Za-z0-9_-]{20,})"),
    (("k_live_", "k_test_", "whsec_"), r"((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})"),
    (("AKIA", "ASIA"), r"(?<![A-Z0-9])((?:AKIA|ASIA)[A-Z0-9]{16})(?![A-Z0-9…])"),
    (("AIza", "ya29.", "GOCSPX-"), r"(AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})"),
    (("xox", "xapp-"), r"((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,})"),
    (("hooks.slack.com", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})"),
    (("npm_", "hf_", "gsk_", "r8_", "xai-", "pplx-"), _START + r"((?:npm_|hf_|gsk_|r8_|xai-|pplx-)[A-Za-z0-9]{30,})"),
    (("shpat_", "shpss_", "_v1_", "lin_api_", "sbp_"), r"((?:shpat|shpss|do[opr]_v1|lin_api|sbp)_[A-Za-z0-9]{30,})"),
    (("pypi-Ag", "dckr_pat_", "hvs.", "AGE-SECRET"), r"((?:pypi-Ag|dckr_pat_|hvs\.|AGE-SECRET-KEY-)[\w-]{24,})"),
    (("SG.",), _START + r"(SG\.[\w-]{16,64}\.[\w-]{16,})"),
    ((":AA",), r"(?<!\d)(\d{8,10}:AA[\w-]{30,})"),
    (("eyJ",), _START + r"(eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*+)"),
    # Without a prefix like these, hexadecimal digits are taken for a hash.
    (("dapi", "key-", "sk_", "pat_", "tok_", "api_"), _START + r"((?:dapi|key-|sk_|pat_|tok_|api_)[0-9a-f]{32,})"),
    (("secret_", "token_", "key_"), _START + r"((?:[a-z]{1,12}_)?(?:secret|token|key)_[0-9a-f]{32,})"),
)

_RUN = rf"[A-Za-z0-9_+/-]{{{MIN_TOKEN},}}(?:==?(?![\w\"']\w))?"
_RANDOM = 0.56
# Ids that sort by time, such as ULIDs, are shorter than this, and have letters of one case only.
_MIN_IN_ONE_CASE = 28
_CONTEXT = 200

# What services put before the random id of a thing, and tools before a digest.
_ID_PREFIXES = word_set("""
    acct agent asst batch call ch chatcmpl cmpl conv cs cus diff dpl evt fc file ftjob gen id in inv item job msg
    org pi pk plan pm price prj proj prt req resp rs run ses sess session si srvtoolu step sub task team thread
    tool toolu tooluse trace turn txn user vs sha
""")
# A random string after one of these words is no secret.
_LABELS = word_set("""
    blob build checksum cid commit cursor digest etag fingerprint guid hash id ids integrity md nonce pubkey public
    publishable rev revision session sha sum thumbprint turn ulid uuid
""")
_PUBLIC_STARTS = ("AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj", "_Z", "__Z", "_RN", "age1", "bafy", "iVBORw0", "R0lGOD", "/9j/")
_ALPHABETS = ("abcdefg", "qrstuvw")
# In a URL with one of these words, a random part of the path is what grants access.
_GRANTING = word_set("bot hook hooks invite key reset secret token v webhook webhooks")


def with_known_prefix(text: str) -> Iterator[Span]:
    for hints, pattern in _PREFIXED:
        if any(hint in text for hint in hints):
            yield from (match.span(1) for match in re.finditer(pattern, text))


def random_looking(text: str) -> Iterator[Span]:
    """Long random strings, unless what stands around them says that they are ids, digests or parts of a path."""
    public_until = 0
    for match in re.finditer(_RUN, text):
        start, end = match.span()
        if start < public_until:
            continue
        run = match.group()
        before = text[max(start - _CONTEXT, 0) : start]
        if run.startswith(_PUBLIC_STARTS) or before.endswith("base64,"):
            continue
        if _opens_public_block(before):
            public_until = _block_end(text, start)
        elif "/" in run and not _is_base64(run, before):
            yield from _in_url_path(run, start, before)
        elif _is_random(run) and not _is_labelled(run, before) and not _is_file_name(before, text[end : end + 7]):
            yield start, end


def _opens_public_block(before: str) -> bool:
    _, begin, kind = before.rpartition("-----BEGIN ")
    return bool(begin) and "PRIVATE" not in kind and "-----END" not in kind and "----- " in kind


def _block_end(text: str, start: int) -> int:
    end = text.find("-----", start)
    return len(text) if end < 0 else end


def _is_random(run: str) -> bool:
    if any(letters in run.lower() for letters in _ALPHABETS):
        return False
    parts = [part for part in run.replace("_", "-").split("-") if not _is_hash(part)]
    # A prefix of plain words must not hide a random part, and a token may have dashes anywhere.
    if any(_is_random_part(part) for part in parts if len(part) >= MIN_TOKEN):
        return True
    whole = "-".join(parts)
    return len(whole) >= _MIN_IN_ONE_CASE and _has_both_cases(whole) and oddness(whole, least=22) >= _RANDOM


def _is_hash(part: str) -> bool:
    """One letter before the digits is allowed, as `git describe` writes it."""
    return len(part) >= 4 and is_hex(part[1:])


def _is_random_part(part: str) -> bool:
    if not _has_both_cases(part) and not (len(part) >= _MIN_IN_ONE_CASE and has_digit(part)):
        return False
    # The shorter a string, the more often an identifier is odd by chance.
    return oddness(part, least=14) >= (_RANDOM if len(part) < 32 else _RANDOM - 0.06)


def _has_both_cases(text: str) -> bool:
    return not text.islower() and not text.isupper()


def _is_base64(run: str, before: str) -> bool:
    """Whether a run with slashes is one token, and no path."""
    if before.endswith((".", "~", "}")) or run.startswith("//") or "-" in run or "_" in run:
        return False
    folders = [part for part in run.split("/") if len(part) >= 3 and part.isalpha() and part[1:].islower()]
    return not any(oddness(folder, least=1) <= 0.25 for folder in folders)


def _in_url_path(run: str, start: int, before: str) -> Iterator[Span]:
    _, _, url = before.rpartition(" ")
    if "://" not in url + run[:2]:
        return
    granting = False
    for part in run.split("/"):
        if granting and _is_random(part) and not _is_labelled(part, ""):
            yield start, start + len(part)
        # Under a version, a key comes at once. What comes later is a thing's id.
        named = set(words(part)) if len(part) < MIN_TOKEN else set()
        granting = bool(named & _GRANTING) or (granting and ("hook" in url or "hook" in run[:_CONTEXT]))
        start += len(part) + 1


def _is_labelled(run: str, before: str) -> bool:
    prefix, _, _ = run.replace("_", "-").partition("-")
    if prefix.lower().rstrip("0123456789") in _ID_PREFIXES or before.endswith("h1:"):
        return True
    _, _, sentence = before[-40:].rpartition(". ")
    _, _, clause = sentence.rpartition(", ")
    label = [word for word in words(clause) if word not in ("is", "was", "key") and not word.isdigit()]
    return bool(label) and label[-1] in _LABELS


def _is_file_name(before: str, after: str) -> bool:
    if before.endswith("\\"):
        _, _, path = before.rpartition(" ")
        return ":\\" in path
    return after.startswith(".") and re.match(r"\.(?:[a-z][a-z0-9]{0,4}\b|…)", after) is not None
