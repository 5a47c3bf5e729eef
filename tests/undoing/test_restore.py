import shutil

import pytest

from tests.support import Folder, texts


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
    repo.git(
        *{"clean": "clean -fdx", "reset": "reset --hard", "worktree": f"worktree remove {place.path}"}[loss].split()
    )
    assert "gitproj restore" in repo.out("status")
    assert repo.out("restore") == "restored 3 entries\n"
    assert (texts(repo.project.notes()), texts(repo.project.todos()), repo.logged()) == (["by hand"], ["task"], [["a"]])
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
