"""git's hooks publish only what is shared, stay out of a merge, and stop a secret wherever in the store it is."""

from gitproj.serve import githook
from gitproj.store.lock import locked
from tests.support import TOKEN, Folder


def test_a_merge_commit_takes_no_private_entry(repo):
    repo.git("switch", "-qc", "side")
    repo.commit("side.py")
    repo.git("switch", "-q", "main")
    repo.cli("share", "on")
    repo.project.add_note("for the next commit")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    repo.git("commit", "-qm", "Merge")
    assert repo.git("ls-files", ".ankita") == ""
    repo.commit()
    assert "for-the-next-commit" in repo.git("ls-files", ".ankita")


def test_a_project_that_does_not_share_stays_private_beside_one_that_does(repo):
    inner = (repo / "inner").track()
    inner.cli("share", "on")
    inner.project.add_note("shared words")
    repo.project.add_note("private words")
    repo.commit()
    assert "shared words" in repo.git("show")
    assert "private words" not in repo.git("show")


def test_another_repositorys_project_is_not_staged(work, repo, monkeypatch):
    repo.cli("share", "on")
    nested = (repo / "vendor").init().track()
    nested.cli("share", "on")
    nested.project.add_note("of the nested repository")
    # The hook looks wherever any project that shares has its place in a repository.
    other = Folder(work / "other").init()
    (other / "vendor").track().cli("share", "on")
    monkeypatch.chdir(repo.path)
    assert githook.run_git_hook("pre-commit") == (0, "")
    assert nested.status() == ""


def test_a_held_lock_fails_no_commit(repo, monkeypatch):
    repo.cli("share", "on")
    repo.project.add_note("later")
    monkeypatch.setattr(githook, "_LOCK_WAIT", 0.01)
    monkeypatch.chdir(repo.path)
    with locked(str(repo.store / ".lock")):
        code, said = githook.run_git_hook("pre-commit")
    assert code == 0
    assert "pre-commit skipped" in said
    assert "for 0.01 seconds" in said


def test_a_secret_in_a_file_that_is_no_entry_stops_a_push(repo, remote):
    repo.cli("share", "on")
    repo.write(".ankita/scratch.txt", f"{TOKEN}\n")
    repo.git("add", "-f", ".ankita/scratch.txt")
    repo.commit()
    assert "secret in .ankita/scratch.txt" in repo.run("git", "push", code=1).stderr
    assert remote.git("rev-list", "--count", "main") == "1"
