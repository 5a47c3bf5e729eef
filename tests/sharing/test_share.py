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
        assert (committed(repo), repo.status(), repo.logged()) == (["code.py"], "", [["code.py"]])

    @pytest.mark.parametrize("options", ["", "-a"])
    def test_an_aborted_commit_loses_nothing(self, repo, options):
        repo.turn("s", "2", ["more.py"])
        repo.git("add", "code.py")
        repo.git("commit", *options.split(), env={"GIT_EDITOR": "false"}, code=1)
        assert all(line[1] == " " for line in repo.status().splitlines())
        repo.git("commit", "-qm", "Work")
        assert (len(committed(repo)), repo.status(), len(repo.logged())) == (4, "", 2)

    def test_in_a_worktree(self, work, repo):
        repo.git("worktree", "add", "-q", work / "tree")
        tree = Folder(work / "tree")
        tree.project.add_note("from the tree")
        tree.commit()
        assert ("from-the-tree" in str(committed(tree)), "log/" in str(committed(tree)), tree.status()) == (
            True,
            False,
            "",
        )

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
        assert (repo.logged(), repo.status()) == ([["kept.py"]], "")

    def test_a_push_with_a_secret_is_stopped(self, repo, remote):
        repo.write(".ankita/notes/a.yaml", f"text: {TOKEN}\n")
        repo.git("add", "-f", ".ankita/notes")
        repo.commit()
        repo.git("rm", "-q", ".ankita/notes/a.yaml")
        repo.commit()
        said = repo.run("git", "push", code=1).stderr
        assert ("secret in .ankita/notes/a.yaml" in said, TOKEN in said) == (True, False)


@pytest.mark.parametrize("own", ["none", ".git/hooks", "hooksPath", "husky"])
def test_existing_hooks_keep_running_and_share_off_leaves_no_trace(repo, own):
    hook = None
    if own != "none":
        place = {".git/hooks": own, "hooksPath": "githooks", "husky": ".husky"}[own]
        hook = repo.write(f"{place}/pre-commit", "#!/bin/sh\necho ran >> .git/ran\n")
        hook.chmod(0o755)
        if own == "husky":
            repo.write(".husky/_/pre-commit", '#!/bin/sh\nsh -e .husky/pre-commit "$@"\n').chmod(0o755)
        if own != ".git/hooks":
            repo.git("config", "core.hooksPath", ".husky/_" if own == "husky" else place)

    def traces():
        return {p: p.read_bytes() for p in (*repo.path.glob(".git/hooks/*"), repo.path / ".git/config", hook) if p}

    before = traces()
    repo.cli("share", "on")
    said = repo.out("share", "on").splitlines()
    if hook:
        assert hook.read_bytes() == before[hook]
        if by_hand := [number for number, line in enumerate(said) if str(hook) in line]:
            hook.write_text(hook.read_text() + said[by_hand[0] + 1] + "\n")
    repo.project.add_note("rides along")
    repo.commit()
    assert "rides-along" in str(committed(repo))
    assert (repo.path / ".git/ran").exists() == bool(hook)
    repo.cli("share", "off")
    repo.project.add_note("stays")
    repo.commit()
    assert committed(repo) == ["code.py"]
    if hook:
        hook.write_bytes(before[hook])
    assert traces() == before
