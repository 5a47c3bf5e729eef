import shutil
import time

import pytest

from gitproj import Source
from gitproj.git import trees
from gitproj.memory.detect import detect
from gitproj.undoing import restore
from tests.support import Folder, scratch_environment, texts


@pytest.mark.parametrize("loss", ["clean", "reset", "worktree"])
def test_restore(work, repo, loss):
    place = repo
    if loss == "worktree":
        repo.git("worktree", "add", "-q", work / "tree")
        place = Folder(work / "tree")
    place.turn("s", "1", ["a"], todo=["task"])
    place.write(".ankita/notes/typed.yaml", "text: by hand\n")
    place.project.remove(place.project.add_note("removed on purpose").id)
    if loss == "reset":
        repo.project.stage()
    commands = {
        "clean": ["clean", "-fdx"],
        "reset": ["reset", "--hard"],
        "worktree": ["worktree", "remove", place.path],
    }
    repo.git(*commands[loss])
    assert "gitproj restore" in repo.out("status")
    assert repo.out("restore") == "restored 3 entries\n"
    assert texts(repo.project.notes()) == ["by hand"]
    assert texts(repo.project.todos(all=True)) == ["task"]
    assert repo.logged() == [["a"]]
    assert "gitproj restore" not in repo.out("status")
    assert repo.project.undo().total == 2


def test_what_is_on_another_branch_or_was_given_up_is_not_lost(repo):
    repo.git("switch", "-qc", "side")
    repo.turn("s", "1", ["a"])
    repo.project.commit()
    repo.git("switch", "-q", "main")
    assert repo.json("status")["lost"] == 0
    repo.project.add_note("x")
    shutil.rmtree(repo.store / "notes")
    repo.cli("restore", "--forget")
    assert repo.out("restore") == "nothing is missing\n"


def lost(folder):
    checkout = detect(str(folder.path), None).checkout()
    return texts(restore.lost(checkout, checkout.load()))


def retype(folder, old, new):
    """Edit a note in an editor, and let gitproj see it."""
    (path,) = (path for path in folder.store.glob("notes/*") if old in path.read_text())
    path.write_text(path.read_text().replace(old, new))
    folder.project.notes()


@pytest.mark.parametrize("loss", ["revert", "reworded revert", "deleted branch", "pushed branch", "reset", "amend"])
def test_a_committed_entry_that_git_took_away_comes_back(repo, remote, loss):
    repo.git("switch", "-qc", "side")
    repo.project.add_note("Money is in cents")
    repo.project.add_decision("Use Redis", source=Source("auto-assistant", "s", "1"))
    repo.project.stage()
    commit = repo.commit()
    assert lost(repo) == []
    if "revert" in loss:
        repo.git("revert", "--no-edit", "HEAD")
    if loss == "reworded revert":
        repo.git("commit", "--amend", "-qm", f"Back out the cache\n\nThis reverts commit {commit}.")
    if loss == "pushed branch":
        repo.git("push", "-q", "origin", "side")
    if "branch" in loss:
        repo.git("switch", "-q", "main")
        assert lost(repo) == []
        repo.git("branch", "-qD", "side")
    if loss == "reset":
        repo.git("reset", "-q", "--hard", "HEAD~1")
    if loss == "amend":
        repo.git("rm", "-qr", ".ankita/notes", ".ankita/decisions")
        repo.git("commit", "--amend", "-qm", "Code alone")
    assert sorted(lost(repo)) == ["Money is in cents", "Use Redis"]
    assert repo.out("restore") == "restored 2 entries\n"
    assert texts(repo.project.notes()) == ["Money is in cents"]
    assert lost(repo) == []
    assert repo.status() == ""


@pytest.mark.parametrize("author", ["own", "teammate's"])
@pytest.mark.parametrize("how", ["command", "editor"])
def test_a_reset_edit_comes_back(work, repo, remote, author, how):
    writer = repo if author == "own" else remote.clone(work / "mate").track()
    writer.project.add_note("first wording")
    writer.project.commit()
    writer.git("push", "-q")
    repo.git("pull", "-q")
    repo.project.notes()
    if how == "command":
        repo.project.edit("first wording", "second wording")
    else:
        retype(repo, "first wording", "second wording")
    repo.project.stage()
    repo.git("reset", "-q", "--hard")
    assert lost(repo) == ["second wording"]
    repo.cli("restore")
    assert texts(repo.project.notes()) == ["second wording"]
    assert len(list(repo.store.glob("notes/*"))) == 1


@pytest.mark.parametrize("code", ["reverted", "changed again"])
def test_a_revert_is_told_from_a_removal_whatever_its_message(repo, code):
    repo.commit("code.py", "one\n\n\n\ntwo\n")
    repo.project.add_note("Money is in cents")
    repo.project.stage()
    commit = repo.commit("code.py", "uno\n\n\n\ntwo\n")
    repo.commit("code.py", "uno\n\n\n\ndos\n")
    repo.git("revert", "--no-commit", commit)
    repo.commit("code.py", "one\n\n\n\ndos\n" if code == "reverted" else "eins\n\n\n\ndos\n", "Think again")
    assert lost(repo) == (["Money is in cents"] if code == "reverted" else [])


def test_an_edit_in_a_list_comes_back_beside_later_ones(repo):
    repo.write(".ankita/notes/list.yaml", "# ours\n- {id: a, text: one}\n- {id: b, text: two}\n")
    repo.project.commit()
    retype(repo, "two", "deux")
    repo.git("checkout", "-q", ".")
    repo.cli("restore")
    assert (repo.store / "notes/list.yaml").read_text() == "# ours\n- {id: a, text: one}\n- {id: b, text: deux}\n"


def test_a_file_that_another_branch_overwrote_is_restored_beside_it(work, repo, remote):
    mate = remote.clone(work / "mate").track()
    mate.write(".ankita/notes/rules.yaml", "text: theirs\n")
    mate.project.commit()
    mate.git("push", "-q")
    repo.write(".ankita/notes/rules.yaml", "text: ours\n")
    repo.project.notes()
    repo.git("fetch", "-q")
    repo.git("reset", "-q", "--hard", "origin/main")
    assert repo.out("restore") == "restored 1 entry\n"
    assert sorted(texts(repo.project.notes())) == ["ours", "theirs"]
    assert repo.status() == ""


@pytest.mark.parametrize(("change", "squashed"), [("rm", False), ("git rm", False), ("edit", False), ("edit", True)])
def test_what_a_teammate_changed_later_is_not_lost(work, repo, remote, change, squashed):
    if squashed:
        repo.git("switch", "-qc", "side")
    repo.project.add_note("first wording")
    repo.project.commit()
    repo.git("push", "-q", "origin", "HEAD")
    mate = remote.clone(work / "mate", "--branch", "side" if squashed else "main").track()
    if change == "rm":
        mate.project.remove("first wording")
    elif change == "edit":
        mate.project.edit("first wording", "second wording")
    else:
        mate.git("rm", "-qr", ".ankita/notes")
    mate.project.commit()
    if squashed:
        mate.git("switch", "-q", "main")
        mate.git("merge", "-q", "--squash", "side")
        mate.git("commit", "-qm", "Squash", env={"GIT_COMMITTER_DATE": f"{int(time.time()) + 60} +0000"})
        mate.git("push", "-q", "origin", ":side")
        repo.git("switch", "-q", "main")
        repo.git("branch", "-qD", "side")
    mate.git("push", "-q")
    repo.git("pull", "-q", "--prune")
    assert repo.out("restore") == "nothing is missing\n"
    assert texts(repo.project.notes()) == (["second wording"] if change == "edit" else [])


def test_what_another_home_took_back_is_not_lost(work, repo):
    box = scratch_environment(work / "box")
    repo.cli("track", "--yes", env=box)
    repo.turn("s", "1", ["a"], todo=["step"])
    repo.project.add_note("removed")
    repo.project.add_note("first wording")
    repo.cli("undo", "--session", "s", env=box)
    repo.cli("rm", "removed", env=box)
    repo.project.add_note("unpinned")
    repo.cli("edit", "first wording", "first wording and more", env=box)
    repo.cli("edit", "unpinned", "--pin", env=box)
    assert lost(repo) == []


def test_a_closing_comes_back_only_with_its_todo(repo):
    repo.git("switch", "-qc", "side")
    repo.project.add_todo("ship it")
    repo.project.commit()
    repo.project.close_todo("ship it")
    repo.git("switch", "-q", "main")
    shutil.rmtree(repo.store / "todos")
    assert lost(repo) == []
    repo.git("branch", "-qD", "side")
    assert repo.out("restore") == "restored 2 entries\n"
    assert [todo.done for todo in repo.project.todos(all=True)] == [True]


def test_an_entry_in_a_detached_worktree_is_safe(work, repo):
    repo.project.add_note("x")
    repo.project.commit()
    repo.git("worktree", "add", "-q", "--detach", work / "tree")
    repo.git("reset", "-q", "--hard", "HEAD~1")
    assert lost(repo) == []
    repo.git("worktree", "remove", "--force", work / "tree")
    assert lost(repo) == ["x"]


@pytest.mark.parametrize("stashed", ["staged", "edit", "ignored"])
def test_restore_never_makes_a_pop_fail(repo, stashed):
    repo.project.add_note("first wording")
    repo.project.commit()
    if stashed == "edit":
        retype(repo, "first", "second")
    else:
        repo.project.add_note("second wording")
    if stashed == "staged":
        repo.project.stage()
    repo.git("stash", "-q", *(["--all", "--", ".ankita/notes"] if stashed == "ignored" else []))
    assert lost(repo) == ["second wording"]
    assert ("restored 1 entry" if stashed == "staged" else "git stash pop") in repo.out("restore")
    repo.git("stash", "pop", "-q")
    assert "second wording" in texts(repo.project.notes())
    assert lost(repo) == []


def test_no_commit_is_read_twice_nor_for_what_a_tip_has(repo, monkeypatch):
    read = []
    commits = trees.commits

    def counting(*arguments):
        found = commits(*arguments)
        read.extend(commit.id for commit in found)
        return found

    monkeypatch.setattr(trees, "commits", counting)
    repo.project.add_note("before the entry")
    repo.project.commit()
    repo.git("switch", "-qc", "side")
    repo.project.add_note("on side")
    repo.project.commit()
    repo.git("switch", "-q", "main")
    assert lost(repo) == []
    assert read == []
    repo.git("branch", "-qD", "side")
    later = []
    for number in range(2):
        repo.project.add_note(f"later {number}")
        later.append(repo.project.commit())
        assert lost(repo) == lost(repo) == ["on side"]
    assert read == later


def test_an_older_project_at_this_path_is_brought_in_on_request(work, repo):
    for turn in range(102):
        repo.turn("s", str(turn), ["a"], prompt=f"request {turn}")
    repo.turn("undone", "1", ["b"], prompt="a mistake")
    repo.project.undo("undone")
    repo.project.add_note("a convention")
    repo.project.remove(repo.project.add_note("removed").id)
    shutil.rmtree(repo.path)
    again = Folder(repo.path).init("--object-format=sha256").track("again")
    assert again.project.notes() == []
    assert again.out("restore", "--from", "app") == "brought in 103 entries and 102 past turns from app\n"
    assert texts(again.project.notes()) == ["a convention"]
    assert len(again.project.log(all=True)) == 102
    turns = detect(str(again.path), None).checkout().turns
    assert [turn.prompt for turn in turns.of_session("s")] == [f"request {turn}" for turn in range(102)]
    assert turns.of_session("undone") == []
    assert again.out("restore", "--from", "app") == "app left nothing that is missing here\n"
    assert "is this project" in again.fails("restore", "--from", "again")
    assert "not here" in Folder(work / "other").init().track().fails("restore", "--from", "app")
