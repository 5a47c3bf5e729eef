"""Commands that a sandbox hands to the hook."""

import errno
import json

import pytest

from gitproj.serve import relay
from tests.support import TOKEN, Folder, bytes_under, texts

REFUSED = OSError(errno.EROFS, "Read-only file system")


@pytest.fixture
def temporary(work, repo, monkeypatch):
    """A turn of Codex is running in a subfolder."""
    folder = Folder(work / "tmp").path
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("CODEX_SESSION_ID", "s1")
    monkeypatch.chdir((repo / "src").path)
    repo.hook("UserPromptSubmit", host="codex", turn_id="1", prompt="Choose a transport")
    return folder


def after_the_command(repo):
    return repo.told("PostToolUse", host="codex", turn_id="1", tool_name="Bash", tool_input={"command": "true"})


def test_a_refused_add_is_carried_out_once_and_reported(repo, temporary):
    assert relay.leave(["decision", "add", "--auto", f"Use sockets {TOKEN}"], None, REFUSED)
    assert TOKEN.encode() not in bytes_under(temporary)
    assert "added decision" in after_the_command(repo)
    assert after_the_command(repo) == ""
    (decision,) = repo.project.decisions()
    assert decision.session == "s1"
    assert decision.turn == "1"


def test_the_turns_end_carries_out_the_rest_and_leaves_nothing(repo, temporary):
    assert relay.leave(["note", "add", "late"], None, REFUSED)
    assert repo.hook("Stop", host="codex", turn_id="1") == {}
    assert texts(repo.project.notes()) == ["late"]
    assert not relay.leave(["note", "add", "with no hook to come"], None, REFUSED)
    assert list(temporary.iterdir()) == []


def test_other_commands_and_other_errors_are_not_handed_over(temporary):
    assert not relay.leave(["undo"], None, REFUSED)
    assert not relay.leave(["note", "add", "x"], None, OSError(errno.ENOSPC, "No space left on device"))


def test_what_the_model_writes_there_itself_can_do_no_more(work, repo, temporary):
    other = Folder(work / "other").track()
    repo.project.add_note("kept")
    (mailbox,) = temporary.iterdir()
    forged = [
        {"arguments": ["rm", "kept"], "cwd": str(repo.path / "src")},
        {"arguments": ["note", "add", "bled"], "cwd": str(other.path)},
        {"arguments": ["note", "add", "bled"], "cwd": str(repo.path / "src"), "project": "other"},
        ["not an object"],
    ]
    mailbox.write_text("\n".join([*map(json.dumps, forged), "not JSON"]))
    assert "refused" in after_the_command(repo)
    assert texts(repo.project.notes()) == ["kept"]
    assert other.project.notes() == []


def test_a_link_in_the_mailboxs_place_is_not_followed(repo, temporary):
    line = json.dumps({"arguments": ["note", "add", "linked"], "cwd": str(repo.path / "src")})
    target = repo.write("target", line)
    (mailbox,) = temporary.iterdir()
    mailbox.unlink()
    mailbox.symlink_to(target)
    assert after_the_command(repo) == ""
    assert target.read_text() == line
    assert repo.project.notes() == []
