import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitproj.store.secrets import redact
from tests.store.secret_samples import ORDINARY, missed, samples


def test_made_up_secrets_are_all_replaced():
    assert missed() == []


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == (text, 0)


@pytest.mark.parametrize("password", ["a", "p@ss", "a/b+c", "12:34"])
def test_any_password_in_a_url(password):
    assert redact(f"redis://:{password}@host/0")[0] == "redis://:[redacted]@host/0"


@given(st.lists(st.sampled_from([text for _, text, _ in samples(each=1)] + ORDINARY), max_size=4))
def test_what_was_redacted_is_not_flagged_again(parts):
    assert redact(redact(" ".join(parts))[0])[1] == 0


def test_no_pattern_is_worse_than_linear():
    """At a megabyte each, a quadratic pattern would need hours."""
    script = """
from gitproj.store.secrets import redact
for unit in ("eyJ", "eyJaaaaaaaa.", "://a:", "://a:b@", "sk-", "password=", "password='", "password:", "token=",
             "bearer ", "-----BEGIN PRIVATE KEY-----", "-----BEGIN PRIVATE KEY", "SG.", "1:aa", "AKIA",
             "password={", "token=1((("):
    redact(unit * (1_000_000 // len(unit)))
redact("token=1" * 150_000 + "(")
print("finished")
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).stdout == b"finished\n"
