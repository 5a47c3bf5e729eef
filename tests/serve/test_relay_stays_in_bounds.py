"""The hook does no more for a sandbox than the sandbox's own folder allows, and in a bounded time."""

import json
import stat

import pytest

from gitproj.serve import relay
from tests.serve.test_relay import REFUSED, after_the_command, temporary
from tests.support import WINDOWS, texts

__all__ = ["temporary"]


def test_a_command_from_outside_the_assistants_folder_is_refused(repo, temporary):
    (mailbox,) = temporary.iterdir()
    mailbox.write_text(json.dumps({"arguments": ["note", "add", "from above"], "cwd": str(repo.path)}))
    assert "refused" in after_the_command(repo)
    assert repo.project.notes() == []


@pytest.mark.skipif(WINDOWS, reason="needs POSIX permissions")
def test_no_other_user_can_read_or_fill_the_mailbox(temporary):
    (mailbox,) = temporary.iterdir()
    assert stat.S_IMODE(mailbox.stat().st_mode) == 0o600


@pytest.mark.skipif(WINDOWS, reason="needs POSIX owners")
def test_another_users_mailbox_is_neither_filled_nor_carried_out(repo, temporary, monkeypatch):
    assert relay.leave(["note", "add", "theirs"], None, REFUSED)
    (mailbox,) = temporary.iterdir()
    before = mailbox.read_bytes()
    owner = mailbox.stat().st_uid
    monkeypatch.setattr("os.getuid", lambda: owner + 1)
    assert not relay.leave(["note", "add", "mine"], None, REFUSED)
    assert after_the_command(repo) == ""
    assert mailbox.read_bytes() == before


def test_commands_past_the_limit_are_reported_and_not_run(repo, temporary, monkeypatch):
    monkeypatch.setattr(relay, "MAX_COMMANDS", 1)
    for text in ("first", "second"):
        assert relay.leave(["note", "add", text], None, REFUSED)
    assert "run the others again" in after_the_command(repo)
    assert texts(repo.project.notes()) == ["first"]
