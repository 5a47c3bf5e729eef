"""Replacing secrets in text.

Every pattern is linear: a run of unbounded length either ends the match, or can start only at the start of a word.
"""

import re

MARK = "[redacted]"

_START = r"(?<![A-Za-z0-9_-])"
_VALUE = r"""("[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'`][^\s"'`]*+)"""
# Prose says "token: expired" and code says "token = next(lexer)", so these names need a value that looks made up.
_OPAQUE = r"""["']?(?=[\w+/=.~!@#%^*-]{0,64}?\d|[a-zA-Z+/]{28})([\w+/=.~!@#%^*-]{8,}+[(\[]?)"""
_TYPED = r"(?=\S{6})\S{0,40}?\d"
_PASSWORD = r"(?:password|passwd|passphrase|(?<=_)pass|(?<=[_;])pwd)"
_KEY = r"(?:secret|token|credentials?|(?:api|access|account|auth|private|secret|signing|encryption)[_ -]?key)"

# Each row: lower-case hints, one of which the text must hold, and a pattern whose group 1 is the secret.
# The hints spare a hook the time to compile patterns that cannot match.
_PATTERNS: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("private key",),
        r"(?s)(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{0,50}-----|\Z))",
    ),
    (("://",), r"://[^\s:/]{0,256}+:(?!\d{1,5}[/?#])([^\s@]{1,512}+(?:@[^\s@/]{1,256}+(?=@)){0,8}+)@"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})"),
    (("glpat-", "glrt-", "gldt-", "glptt-"), r"(gl(?:pat|rt|dt|ptt)-[\w.-]{20,})"),
    (("sk-",), r"(?<![A-Za-z0-9])(sk-(?=[\w-]{0,40}?[A-Za-z0-9]{16}|ant-api|proj-)[A-Za-z0-9_-]{20,})"),
    (("k_live_", "k_test_", "whsec_"), r"((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})"),
    (("akia", "asia"), r"(?<![A-Z0-9])((?:AKIA|ASIA)[A-Z0-9]{16})(?![A-Z0-9])"),
    (("aiza", "ya29.", "gocspx-"), r"(AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})"),
    (("xox", "xapp-"), r"((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,})"),
    (("hooks.slack.com", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]{20,})"),
    (("npm_", "hf_", "gsk_", "r8_", "xai-", "pplx-"), _START + r"((?:npm_|hf_|gsk_|r8_|xai-|pplx-)[A-Za-z0-9]{30,})"),
    (("shpat_", "shpss_", "_v1_", "lin_api_", "sbp_"), r"((?:shpat|shpss|do[opr]_v1|lin_api|sbp)_[A-Za-z0-9]{30,})"),
    (("pypi-", "dckr_pat_", "hvs.", "age-secret"), r"((?:pypi-Ag|dckr_pat_|hvs\.|AGE-SECRET-KEY-)[\w-]{24,})"),
    (("sg.",), _START + r"(SG\.[\w-]{16,64}\.[\w-]{16,})"),
    ((":aa",), r"(?<!\d)(\d{8,10}:AA[\w-]{30,})"),
    (("eyj",), _START + r"(eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*+)"),
    (("bearer", "authorization"), r"(?i)(?:bearer|authorization:[ ]?(?:basic|token))[ ]{1,4}" + _OPAQUE),
    (("authorization",), r"(?i)authorization:[ ]?basic[ ]{1,4}([A-Za-z0-9+/]{12,}=*)"),
    (("pass", "pwd"), rf"(?i){_PASSWORD}[ ]{{0,4}}=(?![=>])[ ]{{0,4}}{_VALUE}"),
    (("pass", "pwd"), rf"""(?i){_PASSWORD}(?:["']?:[ ]{{0,4}}(?=["']|{_TYPED})| is (?={_TYPED})){_VALUE}"""),
    (("--pass",), rf"(?i)--password[ ](?={_TYPED}){_VALUE}"),
    (("secret", "token", "credential", "key"), rf"""(?i){_KEY}["']?[ ]{{0,4}}[=:][ ]{{0,4}}{_OPAQUE}"""),
)
_PLACEHOLDER = (
    r"(?i)\[redacted\].*|redacted|[\w.]+[(\[]|\$\{.*|\$[a-z_]+|<[^>]*>?|\{.*|[*.…x]+|none|null|true|false|os\.environ.*"
)


def redact(text: str) -> tuple[str, int]:
    """`text` with each secret replaced, and how many there were."""
    lowered = text.lower()
    found = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal found
        if re.fullmatch(_PLACEHOLDER, match[1].strip("\"'").rstrip(",;)")):
            return match[0]
        found += 1
        return match.string[match.start() : match.start(1)] + MARK + match.string[match.end(1) : match.end()]

    for hints, pattern in _PATTERNS:
        for hint in hints:
            if hint in lowered:
                text = re.sub(pattern, replace, text)
                break
    return text, found
