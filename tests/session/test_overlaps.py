"""Turns that overlap in one checkout, and turns that wait for the lock."""

import time

import pytest

from tests.undoing.checkouts import checkout_of


def by_session(repo):
    return {line.session: list(line.paths) for line in repo.project.log()}


def edit(repo, session, name):
    path = repo.write(name, session)
    repo.hook("PostToolUse", session, prompt_id="1", tool_name="Write", tool_input={"file_path": str(path)})


def shell(repo, session, change=None):
    time.sleep(0.02)  # a file's time is coarser than the clock
    if change:
        change()
    repo.hook("PostToolUse", session, prompt_id="1", tool_name="Bash", tool_input={"command": "make"})


@pytest.fixture(params=["ab", "ba"])
def end_both(request, repo):
    for session in "ab":
        repo.prompt("1", session=session)

    def end():
        for session in request.param:
            repo.stop("1", session=session)
        return by_session(repo)

    return end


def test_a_session_that_only_talked_logs_nothing(repo, end_both):
    edit(repo, "a", "edited.py")
    shell(repo, "a", lambda: repo.commit("committed.py"))
    shell(repo, "a", (repo.path / "README.md").unlink)
    assert end_both() == {"a": ["README.md", "committed.py", "edited.py"]}


def test_a_change_goes_to_the_command_that_could_have_made_it(repo, end_both):
    shell(repo, "b")
    shell(repo, "a", lambda: repo.write("a.py"))
    shell(repo, "b", lambda: repo.write("b.py"))
    shell(repo, "a")
    assert end_both() == {"a": ["a.py"], "b": ["b.py"]}


def test_a_file_that_both_changed_is_in_both_lines(repo, end_both):
    edit(repo, "a", "both.py")
    edit(repo, "b", "both.py")
    assert end_both() == {"a": ["both.py"], "b": ["both.py"]}


def test_a_command_that_is_still_running_keeps_its_change(repo):
    repo.prompt("1", session="a")
    repo.prompt("1", session="b")
    repo.write("a.py")
    repo.stop("1", session="b")
    shell(repo, "a")
    repo.stop("1", session="a")
    assert by_session(repo) == {"a": ["a.py"]}


def test_a_turn_that_a_program_described_is_not_the_talkers_too(repo):
    repo.prompt("1", session="b")
    repo.write("a.py")
    repo.turn("a", "1", ["a.py"])
    repo.stop("1", session="b")
    assert by_session(repo) == {"a": ["a.py"]}


@pytest.fixture
def waiting(repo):
    repo.turn("earlier", "1", ["earlier.py"])
    repo.prompt("1", session="a")
    repo.write("a.py")
    with checkout_of(repo).locked():
        repo.stop("1", session="a")
        repo.hook("SessionEnd", "a")
    assert "a" not in by_session(repo)


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit"])
def test_a_waiting_turn_is_written_by_the_next_hook(repo, waiting, event):
    repo.hook(event, "b", prompt="Hello", prompt_id="1")
    assert by_session(repo) == {"earlier": ["earlier.py"], "a": ["a.py"]}


def test_undo_takes_the_session_that_is_waiting(repo, waiting):
    assert repo.project.undo().session == "a"
    repo.hook("SessionStart", "b")
    assert by_session(repo) == {"earlier": ["earlier.py"]}
