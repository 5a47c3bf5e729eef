import sys

import pytest

from tests.support import TOKEN, Folder


def committed(repo, revision="HEAD"):
    return repo.git("show", "--format=", "--name-only", revision).splitlines()


class TestShare:
    @pytest.fixture(autouse=True)
    def sharing(self, repo):
        repo.commit()
        repo.cli("share", "on")
        repo.turn("s", "1", ["code.py"])
        repo.write("code.py")

    @pytest.mark.parametrize("options", ["", "-a", "--amend"])
    def test_memory_rides_with(self, repo, options):
        if options != "-a":
            repo.git("add", "code.py")
        repo.git("commit", "-qm", "Work", *options.split())
        assert any(name.startswith(".ankita/log/") for name in committed(repo))
        assert repo.status() == ""

    def test_commit_of_a_path_takes_only_that(self, repo):
        repo.git("commit", "-qm", "Work", "code.py")
        assert committed(repo) == ["code.py"]
        assert repo.status() == ""
        assert repo.logged() == [["code.py"]]

    @pytest.mark.parametrize("options", ["", "-a"])
    def test_an_aborted_commit_loses_nothing(self, repo, options):
        repo.turn("s", "2", ["more.py"])
        repo.git("add", "code.py")
        repo.git("commit", *options.split(), env={"GIT_EDITOR": "false"}, code=1)
        assert all(line[1] == " " for line in repo.status().splitlines())
        repo.git("commit", "-qm", "Work")
        assert len(committed(repo)) == 4
        assert repo.status() == ""
        assert len(repo.logged()) == 2

    def test_in_a_worktree(self, work, repo):
        repo.git("worktree", "add", "-q", work / "tree")
        tree = Folder(work / "tree")
        tree.project.add_note("from the tree")
        tree.commit()
        assert "from-the-tree" in str(committed(tree))
        assert "log/" not in str(committed(tree))
        assert tree.status() == ""

    def test_a_broken_store_never_fails_a_commit(self, repo):
        repo.write(".ankita/format.yaml", "format: 9\n")
        assert "pre-commit skipped" in repo.run("git", "commit", "-qam", "Work").stderr

    def test_a_push_with_an_undone_entry_is_stopped(self, repo, remote):
        repo.git("commit", "-qam", "Work")
        repo.project.undo()
        repo.turn("later", "1", ["kept.py"])
        repo.commit()
        assert "gitproj undo --rewrite-only" in repo.run("git", "push", code=1).stderr
        repo.cli("undo", "--rewrite-only")
        repo.git("push", "-q")
        assert repo.logged() == [["kept.py"]]
        assert repo.status() == ""

    def test_a_push_with_a_secret_is_stopped(self, repo, remote):
        repo.write(".ankita/notes/a.yaml", f"text: {TOKEN}\n")
        repo.git("add", "-f", ".ankita/notes")
        repo.commit()
        repo.git("rm", "-q", ".ankita/notes/a.yaml")
        repo.commit()
        said = repo.run("git", "push", code=1).stderr
        assert "secret in .ankita/notes/a.yaml" in said
        assert TOKEN not in said

    def test_after_share_off_memory_stays_private(self, repo):
        repo.cli("share", "off")
        repo.commit()
        assert committed(repo) == ["code.py"]


def test_a_push_that_cannot_be_checked_is_stopped(repo, remote):
    repo.cli("share", "on")
    repo.project.add_note("rides along")
    repo.commit()
    repo.write(".git/gitproj/ledger.db", b"")
    repo.run(
        sys.executable,
        "-c",
        "import sqlite3; sqlite3.connect('.git/gitproj/ledger.db').execute('PRAGMA user_version = 99')",
    )
    assert "could not be checked" in repo.run("git", "push", code=1).stderr
    assert remote.git("rev-list", "--count", "main") == "1"
    repo.git("push", "-q", "--no-verify")


def test_a_push_is_stopped_under_a_session_id_that_cannot_be_used(repo, remote):
    repo.cli("share", "on")
    repo.commit()
    assert "could not be checked" in repo.run("git", "push", code=1, env={"GITPROJ_SESSION": "x" * 300}).stderr
