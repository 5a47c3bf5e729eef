"""Undo and redo leave alone whatever is not the named session's own work."""

import json
import shutil

import pytest

from gitproj import GitprojError, Source
from gitproj.undoing import undo as undoing
from tests.support import Folder, texts


def test_a_strangers_entry_that_claims_the_session_is_not_taken(work, repo, remote):
    stranger = remote.clone(work / "stranger").track()
    stranger.turn("s", "9", todo=["planted"])
    stranger.project.commit()
    repo.git("switch", "-qc", "pr")
    repo.git("pull", "-q", stranger.path, "main")
    repo.turn("s", "1", todo=["own"])
    assert "planted" not in texts(repo.project.undo().entries)
    assert texts(repo.project.todos(all=True)) == ["planted"]
    assert repo.status() == ""


@pytest.mark.parametrize("takeover", ["edited", "closed"])
def test_what_arrives_as_a_persons_after_a_killed_undo_stays(work, repo, remote, monkeypatch, takeover):
    repo.turn("s", "1", todo=["Audit", "other"])
    repo.project.commit()
    repo.git("push", "-q")
    mate = remote.clone(work / "mate").track()
    if takeover == "edited":
        mate.project.edit("Audit", "Audit!")
    else:
        mate.project.close_todo("Audit")
    mate.project.commit()
    mate.git("push", "-q")

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(undoing, "_take_out", killed)
        repo.project.undo()
    repo.git("pull", "-q")
    repo.project.undo()
    assert [text.rstrip("!") for text in texts(repo.project.todos(all=True))] == ["Audit"]


def test_another_clone_at_a_removed_worktrees_path_is_left_alone(work, repo):
    repo.git("worktree", "add", "-qb", "side", work / "tree")
    tree = Folder(work / "tree")
    tree.turn("s", "1", todo=["Audit"])
    tree.project.commit()
    repo.turn("s", "2", ["a.py"])
    shutil.rmtree(tree.path)
    other = repo.clone(tree.path, "--branch", "side")
    before = other.entry_files()
    assert before
    repo.project.undo("s")
    assert other.entry_files() == before
    assert other.status() == ""


def test_a_turn_id_that_two_sessions_have_is_not_guessed(repo):
    repo.turn("a", "1", ["a.py"])
    repo.turn("b", "1", ["b.py"])
    repo.turn("latest", "2", ["c.py"])
    with pytest.raises(GitprojError, match="2 sessions have a turn '1'"):
        repo.project.undo(turn="1")
    assert len(repo.logged()) == 3


def test_a_turn_id_never_names_a_teammates_session(work, repo, remote):
    mate = remote.clone(work / "mate").track()
    mate.turn("theirs", "their-turn", ["b.py"])
    mate.project.commit()
    mate.git("push", "-q")
    repo.git("pull", "-q")
    with pytest.raises(GitprojError, match="no turn starts with"):
        repo.project.undo(turn="their-turn")
    assert repo.logged() == [["b.py"]]


def test_redo_does_not_overwrite_what_was_typed_since(repo):
    note = repo.project.add_note("chosen", source=Source("auto-assistant", "s", "1"))
    repo.project.undo()
    typed = repo.write(f".ankita/{note.file}", "text: typed since\n")
    repo.project.redo()
    assert typed.read_text() == "text: typed since\n"
    assert sorted(texts(repo.project.notes())) == ["chosen", "typed since"]


def test_redo_keeps_hidden_what_shares_an_undo_record_with_it(repo):
    first = repo.project.add_note("first", source=Source("auto-assistant", "a", "1"))
    second = repo.project.add_note("second", source=Source("auto-assistant", "b", "1"))
    repo.project.undo("b")
    repo.write(".ankita/undone/both.yaml", f"undone: {json.dumps([first.id, second.id])}\n")
    repo.project.redo()
    assert texts(repo.project.notes()) == ["second"]
