import os
import threading
import time

import pytest

from gitproj.assistants.event import Reply
from tests.support import Folder


@pytest.fixture(params=["reflog", "no reflog"])
def repo(request, repo):
    if request.param == "no reflog":
        repo.git("config", "core.logAllRefUpdates", "false")
        (repo.path / ".git/logs/HEAD").unlink()
    return repo


def test_edits_deletions_and_commits_count(repo):
    repo.commit("old.py")
    repo.commit("edited.py")
    repo.prompt("1")
    repo.write("edited.py")
    (repo.path / "old.py").unlink()
    repo.write("new dir/新\n.py")
    repo.commit("committed.py")
    repo.stop("1")
    assert repo.logged() == [["committed.py", "edited.py", "new dir/新\n.py", "old.py"]]


def test_what_was_dirty_ignored_nested_or_edited_between_turns_does_not(repo):
    repo.commit(".gitignore", "*.log\n")
    for name in ("dirty.py", "touched.py", "then-committed.py", "again.py"):
        repo.write(name)
    inner = (repo / "inner").track()
    repo.prompt("1")
    repo.write("touched.py")
    repo.write("again.py", "changed again")
    repo.git("add", "then-committed.py")
    repo.git("commit", "-qm", "As it was")
    repo.write("out.log")
    inner.write("theirs.py")
    repo.project.add_note("a note")
    repo.stop("1")
    repo.write("by-the-user.py")
    repo.prompt("2")
    repo.stop("2")
    assert repo.logged() == [["again.py"]]


def test_a_prompt_whose_recall_uses_up_the_time_still_has_its_snapshot(repo, monkeypatch):
    def slow(current, found, prompt):
        time.sleep(0.3)
        return Reply()

    repo.write("dirty.py")
    with monkeypatch.context() as patch:
        patch.setattr("gitproj.memory.checkout.HURRIED_GIT_SECONDS", 0.25)
        patch.setattr("gitproj.session.telling.tell", slow)
        repo.prompt("1")
    repo.write("by-the-shell.py")
    repo.stop("1")
    assert repo.logged() == [["by-the-shell.py"]]


def test_reverting_a_dirty_file_counts(repo):
    repo.write("README.md")
    repo.prompt("1")
    repo.git("checkout", "README.md")
    repo.stop("1")
    assert repo.logged() == [["README.md"]]


def test_what_a_pull_brings_in_does_not(work, repo, remote):
    mate = remote.clone(work / "mate")
    mate.commit("theirs.py")
    mate.git("push", "-q")
    repo.prompt("1")
    repo.commit("mine.py")
    repo.git("pull", "-q", "--rebase")
    repo.stop("1")
    assert repo.logged() == [["mine.py"]]


def test_nor_a_checkout_or_an_unfinished_merge(repo):
    repo.git("switch", "-qc", "side")
    repo.write("clean.py")
    repo.write("README.md", "side")
    repo.git("add", ".")
    repo.git("commit", "-qm", "Side", env={"GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"})
    repo.git("switch", "-q", "main")
    repo.prompt("1")
    repo.git("switch", "-q", "side")
    repo.stop("1")
    repo.git("switch", "-q", "main")
    repo.commit("README.md", "main")
    repo.prompt("2")
    repo.git("merge", "side", code=1)
    repo.stop("2")
    assert repo.logged() == [["README.md"]]


def test_files_in_a_submodule_are_named(work, repo):
    repo.git("submodule", "add", "-q", Folder(work / "library").init().path, "vendor")
    repo.git("commit", "-qm", "Vendor")
    repo.prompt("1")
    repo.write("vendor/README.md")
    repo.stop("1")
    assert repo.logged() == [["vendor/README.md"]]


@pytest.mark.parametrize("place", ["plain", "ignored", "subfolder"])
def test_projects_that_are_no_repositorys_top(work, repo, place):
    repo.commit(".gitignore", "ignored/\n")
    folder = (Folder(work / place) if place == "plain" else repo / place).track()
    folder.write("gone.txt")
    folder.write("same.txt")
    folder.prompt("1")
    (folder.path / "gone.txt").unlink()
    folder.write("src/new.txt")
    repo.write("outside.txt")
    folder.stop("1")
    assert folder.logged() == [["gone.txt", "src/new.txt"]]


def test_a_fifo_in_the_work_tree_is_never_opened(repo):
    repo.prompt("1")
    (repo.path / "README.md").unlink()
    os.mkfifo(repo.path / "README.md")
    repo.stop("1")
    assert repo.logged() == [["README.md"]]


def test_hooks_racing_commits_fail_none(repo):
    finished, turns = threading.Event(), []

    def hooks():
        while not finished.is_set():
            turns.append(str(len(turns)))
            repo.prompt(turns[-1])
            repo.stop(turns[-1])

    (thread := threading.Thread(target=hooks)).start()
    try:
        for number in range(40):
            repo.commit(f"{number % 5}.py")
    finally:
        finished.set()
        thread.join()
    assert len(turns) > 1
    assert repo.git("rev-list", "--count", "HEAD") == "41"
