import pytest

from gitproj import GitprojError, Source
from tests.support import texts


def test_undo_leaves_the_files_as_if_the_session_had_written_nothing(repo):
    project = repo.project
    project.add_todo("typed")
    repo.turn("older", "1", ["old"], todo=["older todo"])
    before = repo.entry_files()
    for turn in "123":
        repo.turn("s", turn, [turn], todo=["one", "two"], done=["typed"])
    project.add_note("chosen", source=Source("auto-assistant", "s", "3"))
    after = repo.entry_files()
    assert "typed" in repo.out("undo", "--dry-run")
    assert repo.entry_files() == after
    report = "undid 7 automatic entries (work log 3, todos 2, reopened 1, notes 1, decisions 0)\n"
    assert repo.out("undo").startswith(report)
    assert repo.entry_files() == before
    assert repo.json("undo")["total"] == 0
    assert repo.entry_files() == before
    repo.cli("redo")
    assert repo.entry_files() == after
    assert "nothing to redo" in repo.fails("redo")


def test_a_todo_goes_with_a_later_turns_closing_and_redo_restores_both(repo):
    repo.turn("s", "2", todo=["task"])
    repo.turn("s", "5", ["a"], done=["task"])
    assert repo.project.undo(turn="2").counts == (0, 1, 0, 0, 0)
    assert not list(repo.store.glob("todos/*"))
    repo.project.redo()
    assert [todo.done for todo in repo.project.todos(all=True)] == [True]


def test_a_todo_closed_on_two_branches_stays_closed(repo):
    repo.project.add_todo("task")
    repo.project.commit()
    for branch in ("a", "b"):
        repo.git("switch", "-qc", branch, "main")
        repo.turn(branch, "1", done=["task"])
        repo.project.commit()
    repo.git("merge", "-q", "a")
    assert repo.project.undo("a").counts.reopened == 0
    assert repo.project.todos() == []
    assert repo.project.undo("b").counts.reopened == 1


@pytest.mark.parametrize("how", ["edit", "hand edit", "close", "keep", "type again"])
def test_what_a_person_made_theirs_stays(repo, how):
    repo.turn("s", "1", todo=["task", "other"])
    path = repo.store / repo.project.show("task").file
    if how == "hand edit":
        path.write_text(path.read_text().replace('"task"', "task, urgently"))
    else:
        commands = {"edit": "edit task task2", "close": "todo done task", "keep": "keep task"}
        repo.cli(*commands.get(how, "todo add TASK").split())
    report = repo.out("undo")
    assert "undid 1 automatic entry " in report
    assert "kept 1 entry" in report
    (left,) = repo.project.todos(all=True)
    assert (left.text[:4], left.done) == ("task", how == "close")


def test_older_lines_show_again(repo):
    for turn in range(100):
        repo.turn("old", str(turn), ["a"])
    before = repo.entry_files()
    for turn in range(5):
        repo.turn("new", str(turn), ["b"])
    assert repo.logged().count(["a"]) == 95
    repo.project.undo()
    assert repo.entry_files() == before
    repo.project.redo()
    assert (len(repo.entry_files()), len(repo.project.log(all=True))) == (100, 105)


def test_the_session_goes_on_after_undo(repo):
    repo.turn("s", "1", ["a"], todo=list("1234567"))
    repo.project.undo()
    repo.turn("s", "2", ["b"])
    assert (repo.logged(), repo.project.todos()) == ([["b"]], [])


def test_which_session_is_undone(repo):
    repo.prompt("1", session="abc-1")
    for session in ("abc-1", "abc-2", "xyz"):
        repo.turn(session, "t-" + session, [session])
    with pytest.raises(GitprojError, match="abc-1\n  abc-2"):
        repo.project.undo("abc")
    assert repo.json("undo", "--dry-run", env={"CLAUDE_CODE_SESSION_ID": "abc-1"})["session"] == "abc-1"
    assert repo.json("undo", "--dry-run", env={"CLAUDE_CODE_SESSION_ID": "unknown"})["session"] == "xyz"
    assert repo.project.undo(turn="t-abc-2").session == "abc-2"
    assert "no session starts with" in repo.fails("undo", "--session", "nope")
    assert "no session starts with" in repo.fails("undo", "--session", "")


def test_never_a_teammates(work, repo, remote):
    repo.turn("mine", "1", ["a"])
    mate = remote.clone(work / "mate").track()
    mate.turn("theirs", "1", ["b"])
    mate.project.commit()
    mate.git("push", "-q")
    repo.git("pull", "-q")
    assert repo.project.undo().session == "mine"
    assert remote.clone(work / "fresh").track().project.undo().total == 0
    assert repo.logged() == [["b"]]


def test_auto_on_the_command_line_belongs_to_the_running_turn(repo):
    repo.prompt("t1")
    inside = {"CLAUDE_CODE_SESSION_ID": "s1"}
    chosen = repo.json("decision", "add", "--auto", "chosen", env=inside)
    repo.cli("note", "add", "stated", env=inside)
    assert chosen["source"] == {"kind": "auto-assistant", "session": "s1", "turn": "t1"}
    repo.write("a.py")
    repo.stop("t1")
    assert repo.project.undo().counts == (1, 0, 0, 0, 1)
    assert texts(repo.project.notes()) == ["stated"]


def test_entries_on_another_branch_are_hidden_too(repo):
    repo.git("switch", "-qc", "side")
    repo.turn("s", "1", ["a"], todo=["task"])
    repo.project.commit()
    repo.git("switch", "-q", "main")
    repo.project.undo()
    repo.git("merge", "-q", "side")
    assert (repo.logged(), repo.project.todos()) == ([], [])


def test_auto_without_a_session_id(repo):
    for text in ("one", "two"):
        repo.cli("note", "add", "--auto", text)
    assert repo.project.undo().total == 2
    repo.prompt("t1")
    assert repo.json("note", "add", "--auto", "three")["source"]["turn"] == "t1"
