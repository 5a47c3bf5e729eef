import json
import threading

import pytest

from gitproj import GitprojError, Source
from gitproj.memory.checkout import Checkout
from gitproj.store.lock import locked
from tests.support import TOKEN, Folder, bytes_under, scratch_environment, texts
from tests.undoing.checkouts import checkout_of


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
    assert left.text[:4] == "task"
    assert left.done == (how == "close")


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
    assert len(repo.entry_files()) == 100
    assert len(repo.project.log(all=True)) == 105


def test_the_session_goes_on_after_undo(repo):
    repo.turn("s", "1", ["a"], todo=list("1234567"))
    repo.project.undo()
    repo.turn("s", "2", ["b"])
    assert repo.logged() == [["b"]]
    assert repo.project.todos() == []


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
    assert repo.logged() == []
    assert repo.project.todos() == []


def test_auto_without_a_session_id(repo):
    for text in ("one", "two"):
        repo.cli("note", "add", "--auto", text)
    assert repo.project.undo().total == 2
    repo.prompt("t1")
    assert repo.json("note", "add", "--auto", "three")["source"]["turn"] == "t1"


def test_an_undo_record_never_hides_a_manual_entry(repo):
    note = repo.project.add_note("mine")
    repo.turn("s", "1", todo=["kept", "automatic"])
    ids = [note.id, repo.project.keep("kept").id, repo.project.show("automatic").id]
    repo.write(".ankita/undone/record.yaml", f"undone: {json.dumps(ids)}\n")
    assert texts(repo.project.notes()) == ["mine"]
    assert texts(repo.project.todos()) == ["kept"]
    repo.project.commit()
    repo.cli("undo", "--rewrite-only")
    assert texts(repo.project.notes() + repo.project.todos()) == ["mine", "kept"]


@pytest.mark.parametrize("where", ["branch", "fetched branch", "worktree"])
@pytest.mark.parametrize("command", ["todo done Audit", "keep Audit", "edit Audit Audit!"])
def test_what_a_person_made_theirs_elsewhere_stays(work, repo, remote, command, where):
    repo.turn("s", "1", todo=["Audit", "other"])
    repo.project.commit()
    repo.git("push", "-q")
    repo.git("worktree", "add", "-qb", "side", work / "tree")
    tree = Folder(work / "tree")
    tree.cli(*command.split())
    if where != "worktree":
        tree.project.commit()
        repo.git("worktree", "remove", "--force", tree.path)
    if where == "fetched branch":
        repo.git("push", "-q", "origin", "side")
        repo.git("branch", "-D", "side")
    report = repo.project.undo()
    assert texts(report.entries) == ["other"]
    assert texts(report.kept) == ["Audit"]
    repo.project.commit()
    if where == "worktree":
        tree.project.commit()
    repo.git("merge", "-q", "origin/side" if where == "fetched branch" else "side")
    assert [todo.text.rstrip("!") for todo in repo.project.todos(all=True)] == ["Audit"]


def test_a_session_that_wrote_in_two_worktrees_goes_whole(work, repo):
    repo.git("worktree", "add", "-q", work / "tree")
    tree = Folder(work / "tree")
    repo.turn("s", "1", ["a"])
    tree.turn("s", "2", ["b"], todo=["step"])
    before = repo.entry_files(), tree.entry_files()
    assert repo.project.undo(dry_run=True).total == 3
    assert repo.project.undo().total == 3
    assert repo.entry_files() == tree.entry_files() == {}
    repo.project.redo()
    assert (repo.entry_files(), tree.entry_files()) == before


def test_the_session_whose_turn_waits_for_the_lock_is_the_latest(repo):
    repo.turn("good", "1", todo=["good"])
    held, release = threading.Event(), threading.Event()

    def hold():
        with locked(str(repo.store / ".lock")):
            held.set()
            release.wait(60)

    holder = threading.Thread(target=hold)
    holder.start()
    held.wait()
    assert repo.turn("bad", "1", todo=["bad"]).skipped == "locked"
    foreseen = repo.project.undo(dry_run=True)
    # Longer than a turn would wait.
    threading.Timer(1, release.set).start()
    report = repo.project.undo()
    holder.join()
    assert foreseen.session == "bad"
    assert foreseen.waiting == 1
    assert texts(report.entries) == ["bad"]
    repo.turn("bad", "2", ["a"])
    assert texts(repo.project.todos()) == ["good"]


def test_a_session_that_only_talked_is_not_the_default(repo):
    repo.turn("worker", "1", ["a"], prompt="do it")
    repo.turn("talker", "1", prompt="what is this?", reply="A parser.")
    assert repo.project.undo().session == "worker"
    turns = checkout_of(repo).turns
    assert turns.of_session("worker") == []
    assert len(turns.of_session("talker")) == 1
    repo.project.redo()
    assert len(turns.of_session("worker")) == 1


def test_two_homes_on_one_checkout_agree(work, repo):
    box = scratch_environment(work / "box")
    repo.cli("track", "--yes", env=box)
    report = {"session": "s", "turn": "1", "checklist": [{"content": "Zebra", "status": "pending"}]}
    repo.cli("turn", stdin=json.dumps(report), env=box)
    repo.cli("note", "add", "Horse", env=box)
    repo.cli("context")
    repo.cli("undo", env=box)
    repo.cli("rm", "Horse", env=box)
    repo.cli("restore")
    assert repo.entry_files() == {}
    repo.cli("redo", env=box)
    assert texts(repo.project.todos()) == ["Zebra"]


def test_the_record_holds_no_secret_that_was_typed_by_hand(repo, home):
    tag = "source: {kind: auto-todo, session: s, turn: '1'}"
    repo.write(".ankita/todos/list.yaml", f"- text: step\n  {tag}\n- text: mine\n  key: {TOKEN}\n")
    assert repo.project.undo("s").total == 1
    assert TOKEN.encode() not in bytes_under(home)
    repo.project.redo()
    assert sorted(texts(repo.project.todos())) == ["mine", "step"]
    assert TOKEN in (repo.store / "todos/list.yaml").read_text()


def test_redo_belongs_to_the_branch_whose_commits_hold_the_entries(repo):
    repo.git("switch", "-qc", "feature")
    repo.turn("s", "1", todo=["task"])
    repo.project.commit()
    repo.project.undo()
    repo.project.commit()
    repo.git("branch", "-m", "renamed")
    repo.git("switch", "-q", "main")
    assert "git switch renamed" in repo.fails("redo")
    assert repo.status() == ""
    repo.git("switch", "-q", "renamed")
    repo.project.redo()
    assert texts(repo.project.todos()) == ["task"]
    assert "A  .ankita/todos/task" in repo.status()


def test_redo_on_another_branch_stages_nothing_that_was_only_staged(repo):
    repo.project.add_note("so that the fixed files are committed")
    repo.project.commit()
    repo.git("switch", "-qc", "feature")
    repo.turn("s", "1", todo=["task"])
    repo.project.stage()
    repo.project.undo()
    repo.git("switch", "-q", "main")
    repo.project.redo()
    assert repo.status() == ""
    repo.git("switch", "-q", "feature")
    assert texts(repo.project.todos()) == ["task"]


def test_a_record_of_the_first_release_is_redone(repo):
    name = "todos/old-plan-4rjcxmfz.yaml"
    at = "2027-01-05T18:00:49.657746Z"
    data = (
        f'id: "4rjcxmfz"\ntext: "Old plan"\nat: "{at}"\nbranch: "main"\ncommit: "fc4a34bd0340"\n'
        'source: {turn: "1", session: "s", kind: "auto-todo"}\nhash: "7733cf90"\n'
    )
    entry = {"id": "4rjcxmfz", "kind": "todo", "at": at, "text": "Old plan", "branch": "main", "commit": "fc4a34bd0340"}
    record = {"checkout": "", "session": "s", "turn": None, "counts": [0, 1, 0, 0, 0], "handoffs": [], "stamp": at}
    record |= {"entries": [entry], "files": {name: data}, "tracked": [name]}
    records = checkout_of(repo).records
    records.run("INSERT INTO undos VALUES (1, '', 's', 1, ?)", json.dumps(record))
    records.run("INSERT INTO undone VALUES ('4rjcxmfz', 1, 's8rksm0ybr')")
    assert repo.project.redo().counts.todos == 1
    assert repo.status() == f"A  .ankita/{name}"
    assert texts(repo.project.todos()) == ["Old plan"]


def test_undo_reads_the_memory_once(repo, monkeypatch):
    repo.turn("s", "1", ["a"], todo=["task"])
    repo.project.commit()
    loads = []
    load = Checkout.load

    def counted(checkout, *arguments, **options):
        loads.append(checkout)
        return load(checkout, *arguments, **options)

    monkeypatch.setattr(Checkout, "load", counted)
    assert repo.project.undo().total == 2
    assert len(loads) == 1
