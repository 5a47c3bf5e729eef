"""A rewrite changes only what was taken back, or else nothing."""

import json

import pytest

from gitproj import GitprojError
from tests.support import Folder
from tests.undoing.test_rewrite import REGRET, regret, stack

__all__ = ["stack"]


def test_nothing_is_undone_or_rewritten_during_a_merge(stack):
    stack.git("switch", "-qc", "side")
    stack.commit("side.py")
    stack.git("switch", "-q", "high")
    stack.git("merge", "-q", "--no-ff", "--no-commit", "side")
    refs = stack.git("for-each-ref")
    files = stack.entry_files()
    with pytest.raises(GitprojError, match="merge is in progress"):
        stack.project.undo("s", rewrite=True)
    assert stack.git("for-each-ref") == refs
    assert stack.entry_files() == files


def test_a_version_that_only_a_branch_above_has_stays(repo, remote):
    note = repo.project.add_note("first words")
    repo.project.commit()
    repo.git("switch", "-qc", "above")
    path = repo.store / note.file
    path.write_text(path.read_text().replace("first words", "words of the branch above"))
    repo.git("commit", "-qam", "Reword")
    repo.git("switch", "-q", "main")
    repo.project.remove(note.id)
    repo.cli("undo", "--rewrite-only")
    assert "first words" not in repo.git("log", "-p", "main")
    assert repo.git("grep", "words of the branch above", "above")


def test_no_branch_moves_while_its_worktree_has_edits_in_the_way(work, stack):
    stack.git("worktree", "add", "-q", work / "tree", "top")
    tree = Folder(work / "tree")
    stack.project.remove("plan")
    (todo,) = tree.store.glob("todos/*.yaml")
    todo.write_text(todo.read_text() + "# not committed yet\n")
    refs = stack.git("for-each-ref")
    assert "cannot follow its branch" in stack.fails("undo", "--rewrite-only")
    assert stack.git("for-each-ref") == refs
    assert "# not committed yet" in todo.read_text()


def test_a_commit_that_was_made_empty_stays(repo, remote):
    regret(repo)
    repo.project.commit()
    repo.git("commit", "-q", "--allow-empty", "-m", "Trigger the build")
    repo.project.undo(rewrite=True)
    assert repo.git("log", "--format=%s").splitlines() == ["Trigger the build", "Start"]
    assert REGRET not in repo.git("log", "-p")


def test_an_undo_record_takes_no_manual_entry_out_of_a_commit(repo, remote):
    note = repo.project.add_note("mine")
    repo.project.commit()
    committed = repo.git("rev-parse", "HEAD")
    repo.git("rm", "-q", f".ankita/{note.file}")
    repo.git("commit", "-qm", "Put the note aside")
    repo.write(".ankita/undone/record.yaml", f"undone: {json.dumps([note.id])}\n")
    repo.cli("undo", "--rewrite-only")
    assert repo.git("rev-parse", "HEAD~1") == committed
