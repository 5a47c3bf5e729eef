"""Made-up secrets and ordinary text, written and labelled by a model.

`python -m tests.store.secret_samples` scores them, and counts false alarms in the lines on stdin.
"""

import random
import string

from gitproj.store.secrets import redact

ALNUM = string.ascii_letters + string.digits
HEX, UPPER, URL_SAFE = "0123456789abcdef", string.ascii_uppercase + "234567", ALNUM + "-_"

# What stands before the secret part, its alphabet and length, and what follows.
SHAPES = {
    "GitHub": ("ghp_", ALNUM, 36, ""),
    "GitHub fine-grained": ("github_pat_", ALNUM + "_", 82, ""),
    "GitLab": ("glpat-", URL_SAFE, 20, ""),
    "OpenAI": ("sk-", ALNUM, 48, ""),
    "OpenAI project": ("sk-proj-", URL_SAFE, 120, ""),
    "Anthropic": ("sk-ant-api03-", URL_SAFE, 95, ""),
    "OpenRouter": ("sk-or-v1-", HEX, 64, ""),
    "Groq": ("gsk_", ALNUM, 52, ""),
    "Hugging Face": ("hf_", string.ascii_letters, 34, ""),
    "AWS key id": ("AKIA", UPPER, 16, ""),
    "AWS secret": ("aws_secret_access_key = ", ALNUM + "/+", 40, ""),
    "Azure storage": ("AccountName=a;AccountKey=", ALNUM + "/+", 86, "=="),
    "Google API": ("AIza", URL_SAFE, 35, ""),
    "Google OAuth": ("ya29.", URL_SAFE, 100, ""),
    "Slack": ("xoxb-1234567890-1234567890-", ALNUM, 24, ""),
    "Slack webhook": ("https://hooks.slack.com/services/T0000/B0000/", ALNUM, 24, ""),
    "Stripe": ("sk_live_", ALNUM, 24, ""),
    "SendGrid": ("SG." + "a" * 22 + ".", URL_SAFE, 43, ""),
    "Twilio": ("TWILIO_AUTH_TOKEN=", HEX, 32, ""),
    "Telegram": ("123456789:AA", URL_SAFE, 33, ""),
    "npm": ("npm_", ALNUM, 36, ""),
    "PyPI": ("pypi-AgEIcHlwaS5vcmc", URL_SAFE, 70, ""),
    "Docker Hub": ("dckr_pat_", URL_SAFE, 27, ""),
    "DigitalOcean": ("dop_v1_", HEX, 64, ""),
    "Shopify": ("shpat_", HEX, 32, ""),
    "Vault": ("hvs.", URL_SAFE, 90, ""),
    "JWT": ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", URL_SAFE, 43, ""),
    "bearer header": ("Authorization: Bearer ", ALNUM, 32, ""),
    "private key": ("-----BEGIN OPENSSH PRIVATE" + " KEY-----\n", ALNUM, 70, "\n-----END OPENSSH PRIVATE KEY-----"),
    "URL password": ("postgres://app:", ALNUM, 6, "@db.internal/main"),
    "password=": ("DB_PASSWORD=", ALNUM, 8, ""),
    "JSON password": ('{"password": "', ALNUM + " ", 12, '"}'),
}
SETTINGS = ("{}", "use {} for staging", "export X='{}'", "({}).", "`{}`")

ORDINARY = """\
Fix password reset flow
password: required on the login form
Set password=$DB_PASSWORD from the environment
Compare password == confirmation before saving
token = next(lexer)
token = base64.b64decode(raw)
The password is 12 characters at least
Rename max_tokens=4096 to a setting
token: expired after an hour
Bump sk-learn-compatible-estimators-wrapper to 2.0
Revert 1a3dd3edd40f2e82589035570e6c7e5ef868a1de
session 11edfcab-bbfa-4d89-9580-004e5fd3855a
see https://example.com:8443/users/@me
clone ssh://git@example.com:22/team/app.git
src/auth/password_reset_token_v2.py
docs/secrets/rotating-api-keys-2027.md
Use Bearer authentication for the API
task-runner-for-background-jobs-with-retries
Add hf_hub_download retry
bypass=true skips the cache
The private key lives in the vault
api_key = os.environ["API_KEY"]
""".splitlines()


def samples(seed=1, each=20):
    """(shape, text, the part that must not survive)"""
    rng = random.Random(seed)
    for name, (before, alphabet, length, after) in SHAPES.items():
        for _ in range(each):
            body = "".join(rng.choices(alphabet, k=length))
            yield name, rng.choice(SETTINGS).format(before + body + after), body


def missed(seed=1, each=20):
    return [(name, text) for name, text, body in samples(seed, each) if body[-6:] in redact(text)[0]]


if __name__ == "__main__":
    import sys

    total = 1000 * len(SHAPES)
    print(f"recall: {total - len(missed(seed=2027, each=1000)):,} of {total:,} in {len(SHAPES)} shapes")
    if not sys.stdin.isatty():
        lines = set(sys.stdin.buffer.read().decode(errors="replace").splitlines())
        alarms = [line for line in lines if redact(line)[1]]
        print(f"false alarms: {len(alarms)} of {len(lines):,} lines on stdin", *alarms[:20], sep="\n  ")
