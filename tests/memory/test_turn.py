import json

import filelock
import pytest

import gitproj
from tests.support import texts


def test_a_turn_adds_one_tagged_line(repo):
    result = json.loads(repo.out("turn", stdin=json.dumps({"session": "s", "turn": "1", "files": list("abcdefg")})))
    assert result == {"written": 1, "skipped": None, "error": None}
    (line,) = repo.json("log")
    assert line["text"] == "done · 7 file(s) · a, b, c, d, e"
    assert line["source"] == {"kind": "auto-worklog", "session": "s", "turn": "1"}
    assert line["branch"] == "main"
    assert line["commit"] == repo.git("rev-parse", "HEAD")[:12]


def test_limits_of_a_line(repo):
    repo.turn("s", "1", [f"{'p' * 200}/{number}" for number in range(10_000)], outcome="error")
    (line,) = repo.project.log()
    assert len(line.text) == 400
    assert len(line.paths) == 50
    assert line.text.startswith("error · 10000 file(s)")


def test_only_this_projects_paths_are_named(work, repo):
    (repo / "inner").track()
    files = [repo.path / "a.py", "./a.py", "../out", work / "elsewhere", ".ankita/x", "inner/b.py", "innermost.py"]
    repo.turn("s", "1", files)
    assert repo.logged() == [["a.py", "innermost.py"]]


def test_no_work_writes_nothing(repo):
    assert repo.turn("s", "1", done=["never was a todo"]) == (0, "no-work", None, 0)
    assert repo.entry_files() == {}


def test_five_new_todos_a_turn_and_the_rest_later(repo):
    items = [f"item {number}" for number in range(12)]
    assert [repo.turn("s", str(turn), todo=items[: 12 * (turn == 0)]).written for turn in range(4)] == [5, 5, 2, 0]
    assert texts(repo.project.todos()) == items
    repo.turn("s", "9", todo=["x" * 600])
    assert len(repo.project.todos()[-1].text) == 500
    repo.turn("s", "10", done=["x" * 600])
    assert texts(repo.project.todos()) == items


def test_closing_ignores_case_and_spacing_and_takes_every_match(repo):
    repo.write(".ankita/todos/two.yaml", "- {id: a, text: Add tests}\n- {id: b, text: add  TESTS}\n")
    assert repo.turn("s", "1", todo=["ADD TESTS"]).skipped == "no-work"
    assert repo.turn("s", "2", done=[" add tests "]).written == 2
    assert repo.project.todos() == []


@pytest.mark.parametrize("overrule", ["close_todo", "remove", "undo"])
def test_a_checklist_never_adds_back_what_someone_took_away(repo, overrule):
    repo.turn("s", "1", todo=["task"])
    getattr(repo.project, overrule)("s" if overrule == "undo" else "task")
    assert repo.turn("s", "2", todo=["task"]).skipped == "no-work"
    assert repo.project.todos() == []


def test_a_checklist_never_closes_again_what_was_reopened(repo):
    repo.turn("s", "1", todo=["task"])
    repo.turn("s", "2", done=["task"])
    repo.project.reopen_todo("task")
    repo.turn("s", "3", done=["task"])
    assert texts(repo.project.todos()) == ["task"]


def test_a_replay_writes_nothing_even_after_the_line_was_dropped_or_undone(repo):
    for turn in range(103):
        repo.turn("s", str(turn), [f"f{turn}"])
    assert len(list(repo.store.glob("log/*"))) == len(repo.project.log()) == 100
    assert len(repo.project.log(all=True)) == 103
    assert repo.project.search("f0")[0].paths == ("f0",)
    assert repo.turn("s", "0", ["again"]).skipped == "duplicate"
    assert repo.project.undo().counts.worklog == 103
    assert repo.turn("s", "102", ["again"]).skipped == "duplicate"
    assert repo.project.log(all=True) == []


def test_a_locked_turn_is_written_by_the_next(repo):
    with filelock.FileLock(repo.store / ".lock"):
        assert repo.turn("s", "1", ["a"], todo=["task"]).skipped == "locked"
    assert repo.turn("other", "1", ["b"]).written == 1
    assert repo.turn("s", "2", ["c"]).written == 3
    assert [(line.turn, line.paths) for line in repo.project.log()[1:]] == [("1", ("a",)), ("2", ("c",))]
    assert repo.project.todos()[0].turn == "1"


def test_recording_can_be_switched_off(repo):
    repo.cli("config", "record", "off")
    assert repo.turn("s", "1", ["a"]).skipped == "disabled"
    assert repo.hook("SessionStart") == {}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("nonsense", "not JSON"),
        ("[]", "object"),
        ('{"session": "s"}', "`turn`"),
        ('{"session": "../../s", "turn": "1"}', "`session`"),
        ('{"session": "s", "turn": "1", "files": "a.py"}', "`files`"),
        ('{"session": "s", "turn": "1", "outcome": "great"}', "`outcome`"),
        ('{"session": "s", "turn": "1", "checklist": [{"content": "x", "status": "maybe"}]}', "item 1"),
    ],
)
def test_bad_input_names_its_cause(repo, given, cause):
    assert cause in json.loads(repo.cli("turn", stdin=given, code=1).stdout)["error"]
    assert repo.entry_files() == {}


def test_a_failure_is_returned_logged_and_made_up_for(repo):
    repo.write(".ankita/log", "in the way")
    assert "not a folder" in gitproj.maintain_turn("s", "1", files=["a"], cwd=repo.path).error
    assert "turn failed" in repo.cli("doctor", code=1).stdout
    (repo.store / "log").unlink()
    repo.turn("s", "2")
    assert repo.logged() == [["a"]]


def test_replaying_a_turn_that_wrote_nothing_writes_nothing_either(repo):
    repo.turn("s", "1", todo=["task"])
    repo.turn("s", "2", todo=["task"])
    repo.turn("s", "3", done=["task"])
    assert repo.turn("s", "2", todo=["task"]).skipped == "duplicate"
    assert repo.project.todos() == []
