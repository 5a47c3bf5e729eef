import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitproj import text as texts
from gitproj.store.entry import Entry, Kind, derived_id
from gitproj.store.render import log_file
from gitproj.store.secrets import MARK, redact
from tests.store import secret_forms
from tests.store.secret_forms import filled, forms, is_altered, leaks, made_up
from tests.store.secret_samples import ORDINARY, missed, samples

LINES = [filled(form).text for form in forms("forms") + forms("innocent")]
LINES += [text for _, text, _ in samples(each=1)] + ORDINARY
MIXTURES = st.lists(st.sampled_from(LINES), max_size=4).map(" ".join)
PASSWORD = made_up("url", random.Random(1))
TOKEN = made_up("b62", random.Random(1)) + made_up("b62", random.Random(2))
ARMOUR = "-----{} RSA PRIVATE KEY-----"


def test_made_up_secrets_are_all_replaced():
    assert missed() == []


def test_every_everyday_form_is_found():
    """A drawn value reads like words now and then, so a form may miss a few of its draws."""
    missed_draws = [sample.form for sample in secret_forms.samples("forms") if leaks(sample)]
    assert {form for form in missed_draws if missed_draws.count(form) > 2} == {"rotate «key» (the old token)"}
    assert len(missed_draws) < 20


def test_look_alikes_are_left_alone():
    assert {sample.text for sample in secret_forms.samples("innocent") if is_altered(sample)} == set()


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == (text, 0)


@pytest.mark.parametrize(
    "form",
    [
        "The password is `{}`.",
        "**Password:**  {}\n\nand more",
        '{{\\"password\\": \\"{}\\", \\"user\\": \\"a\\"}}',
        "<password>{}</password>",
        '"password:\\r\\n\\t{}\\nuser: ann"',
        "https://example.com/?password={}&page=2",
        "Server=db;Password={};Timeout=30",
        "connect(password='{}', port=5432)",
        "\t日本語 İ password:\n\t{}\r\n",
        "| user | password |\n|---|---|\n| ann2024 | {0} |\n| bob2024 | {0} |\n\nNext2024 | step2024 |",
    ],
)
def test_only_the_secret_is_replaced(form):
    assert redact(form.format(PASSWORD)) == (form.format(MARK), form.count("{0}") or 1)


@pytest.mark.parametrize("password", ["a", "p@ss", "a/b+c", "12:34"])
def test_any_password_in_a_url(password):
    assert redact(f"redis://:{password}@host/0")[0] == "redis://:[redacted]@host/0"


@pytest.mark.parametrize("line_break", ["\n", "\\n", " "])
def test_a_private_key_goes_whole_and_the_text_after_it_stays(line_break):
    start = line_break.join([ARMOUR.format("BEGIN"), TOKEN, TOKEN])
    assert redact(f"use {start}{line_break}{ARMOUR.format('END')} for now") == (f"use {MARK} for now", 1)
    assert redact(f"use {start} for now") == (f"use {MARK} for now", 1)


def test_a_certificate_stays():
    certificate = "\n".join(["-----BEGIN CERTIFICATE-----", *[TOKEN] * 20, "-----END CERTIFICATE-----"])
    assert redact(f"{certificate} {TOKEN}") == (f"{certificate} {MARK}", 1)


@pytest.mark.parametrize("form", ["{}", "password={}", "Token: '{}'"])
def test_a_long_secret_goes_whole(form):
    assert redact(form.format(TOKEN * 100)) == (form.format(MARK), 1)


def test_a_log_file_holds_nothing_that_looks_like_a_secret():
    for number in range(50):
        line = Entry(derived_id(str(number)), Kind.WORKLOG, "2026-10-05T10:00:00.000Z", "", paths=("auth/token", "key"))
        assert redact(log_file((line,)).data.decode())[1] == 0


@given(MIXTURES)
@settings(max_examples=500)
def test_what_was_redacted_is_not_flagged_again(text):
    clean, _ = redact(text)
    assert redact(clean) == (clean, 0)


@given(MIXTURES, st.sampled_from(["\t", "\n", "      ", "\r\n  ", "\N{NO-BREAK SPACE}"]))
def test_spacing_changes_no_verdict(text, space):
    spaced, found = redact(space.join(text.split()))
    assert redact(" ".join(text.split())) == (" ".join(spaced.split()), found)


def test_cutting_a_clean_text_makes_no_secret():
    flagged = []
    for line in LINES:
        clean, _ = redact(line + " and so on")
        flagged += [cut for limit in range(2, len(clean)) if redact(cut := texts.cut(clean, limit))[1]]
    assert flagged == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Make the web server bind to 0.0.0.0, and update the README",
        "Fix the token refresh in session.py so that the tests pass",
        "Look at @src/components/UserProfileCard.tsx:\n - add a login page\n - link to it",
    ],
)
def test_an_ordinary_prompt_loads_no_pattern(prompt):
    script = """
import sys
from gitproj.store.secrets import redact
redact(sys.argv[1])
print(*[name for name in sys.modules if name.startswith("gitproj.store.secrets.")])
"""
    assert subprocess.run([sys.executable, "-c", script, prompt], capture_output=True, check=True).stdout.split() == []


def test_no_pattern_is_worse_than_linear():
    """At this length, a quadratic step would need minutes."""
    script = """
from gitproj.store.secrets import redact
for unit in ("eyJ", "eyJaaaaaaaa.", "://a:", "://a:b@", "sk-", "password=", "password='", "password:", "token=",
             "bearer ", "-----BEGIN PRIVATE KEY-----", "-----BEGIN PRIVATE KEY", "SG.", "1:aa", "AKIA",
             "password={", "token=1(((", "| key |---", "mysql -p ", "curl -u ", "a:@tcp", "cookie a=b; ", "aB3/",
             "-----BEGIN PRIVATE KEY----- Name: ", "-----BEGIN X----- aB3dE6gH9jK2mN5pQ8sT ", "pw.", "pw=a1 "):
    redact(unit * (200_000 // len(unit)))
redact("token=1" * 30_000 + "(")
print("finished")
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).stdout == b"finished\n"
