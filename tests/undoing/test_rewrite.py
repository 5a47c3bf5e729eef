import shutil

import pytest

from gitproj import GitprojError
from gitproj.git import rewrite
from gitproj.memory.detect import OFFER
from gitproj.sharing.publish import SUBJECT
from tests.support import Folder, needs_git, texts

REGRET = "regrettable"


def objects(remote):
    return remote.git("cat-file", "--batch-all-objects", "--batch")


def regret(repo, session="s", turn="1"):
    repo.turn(session, turn, [f"{REGRET}.py"], todo=[f"a {REGRET} plan {turn}"])


def story(repo):
    """Each commit's message, author and code."""
    rows = []
    for commit in repo.git("rev-list", "--topo-order", "HEAD").split():
        code = [row for row in repo.git("ls-tree", "-r", commit).splitlines() if ".ankita/" not in row]
        rows.append((repo.git("show", "-s", "--format=%B %an %ae %ad", "--date=raw", commit), code))
    return [row for row in rows if not row[0].startswith(SUBJECT)]


def test_undo_in_the_index(repo):
    regret(repo)
    repo.turn("other", "1", ["fine.py"])
    repo.project.stage()
    staged = repo.git("ls-files", "-s")
    repo.project.undo("s")
    assert REGRET not in repo.git("diff", "--cached")
    assert "fine.py" in repo.git("diff", "--cached")
    assert repo.git("diff") == ""
    repo.project.redo()
    assert repo.git("ls-files", "-s") == staged


@pytest.mark.parametrize("first", ["at once", "after a plain undo", "after the undo was committed"])
def test_nothing_undone_reaches_the_remote(repo, remote, first):
    repo.git("switch", "-qc", "no-upstream")
    regret(repo, turn="1")
    repo.project.commit()
    repo.git("switch", "-qc", "side")
    regret(repo, turn="2")
    repo.turn("other", "1", ["fine.py"])
    repo.project.stage()
    repo.write("beside.py")
    repo.git("add", "beside.py")
    repo.git(
        "commit", "-qm", "Beside code\n\n# kept as typed", "--author", "Ünï <u@example.com>", "--date", "2020-02-02"
    )
    repo.git("switch", "-q", "no-upstream")
    repo.commit("main.py")
    repo.git("merge", "-q", "--no-ff", "side")
    repo.project.add_note("a note of mine")
    repo.project.commit()
    if first != "at once":
        assert "gitproj undo --rewrite" in repo.out("undo", "--session", "s")
    if first == "after the undo was committed":
        repo.project.commit()
    repo.write("main.py", "staged\n")
    repo.git("add", "main.py")
    repo.write("main.py", "staged\nunstaged\n")
    before, tip = story(repo), repo.git("rev-parse", "HEAD")

    assert "moved with it: side" in repo.out("undo", "--session", "s", "--rewrite")

    assert story(repo) == before
    assert repo.git("log", "--format=%s").count(SUBJECT) == 1
    assert repo.status() == "MM main.py"
    assert repo.git("show", ":main.py") == "staged"
    assert repo.git("rev-parse", "no-upstream@{1}") == tip
    repo.git("push", "-q", "origin", "no-upstream")
    assert REGRET not in objects(remote)
    assert all(kept in objects(remote) for kept in ("fine.py", "a note of mine"))
    repo.project.redo()
    assert len(repo.project.todos()) == 2
    assert len(repo.logged()) == 3


def test_a_memory_only_commit_is_dropped(repo, remote):
    tip = repo.git("rev-parse", "HEAD")
    regret(repo)
    repo.project.commit()
    assert repo.project.undo(rewrite=True).rewrite.dropped == 1
    assert repo.git("rev-parse", "HEAD") == tip
    assert repo.status() == ""


def test_rewrite_after_undoing_one_turn_takes_no_other(repo, remote):
    repo.turn("s", "1", ["fine.py"])
    regret(repo, turn="2")
    repo.project.commit()
    repo.cli("undo", "--turn", "last")
    repo.cli("undo", "--rewrite")
    assert repo.logged() == [["fine.py"]]
    assert repo.status() == ""
    assert REGRET not in repo.git("log", "-p")


def test_pushed_commits_stay_and_the_entries_are_hidden_for_all(work, repo, remote):
    regret(repo)
    repo.project.commit()
    repo.git("push", "-q")
    tip = repo.git("rev-parse", "HEAD")
    assert "already public" in repo.out("undo", "--rewrite")
    assert repo.git("rev-parse", "HEAD") == tip
    repo.project.commit()
    repo.git("push", "-q")
    mate = remote.clone(work / "mate").track()
    mate.git("checkout", tip, "--", ".ankita")
    assert mate.project.todos() == []
    assert mate.project.log(all=True) == []
    repo.project.redo()
    repo.project.commit()
    repo.git("push", "-q")
    assert len(remote.clone(work / "third").track().project.todos()) == 1


@pytest.mark.parametrize("how", ["merge", "squash", "cherry-pick"])
def test_an_undone_entry_that_comes_back_stays_hidden_for_all(work, repo, remote, how):
    repo.git("switch", "-qc", "side")
    regret(repo)
    repo.project.commit()
    repo.git("branch", "backup")
    repo.project.undo(rewrite=True)
    repo.git("switch", "-q", "main")
    repo.git(*{"squash": ["merge", "--squash"]}.get(how, [how]), "backup")
    repo.git("commit", "-qm", "Squash", "--allow-empty")
    assert repo.project.todos() == []
    assert repo.logged() == []
    repo.project.commit()
    repo.git("push", "-q")
    assert REGRET not in remote.clone(work / "mate").track().project.context()


@pytest.fixture
def signing(work, repo):
    if not shutil.which("ssh-keygen"):
        pytest.skip("needs ssh-keygen")
    repo.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", work / "key")
    (work / "signers").write_text("test@example.com " + (work / "key.pub").read_text())
    config = {"gpg.format": "ssh", "user.signingKey": work / "key", "gpg.ssh.allowedSignersFile": work / "signers"}
    for name, value in (config | {"commit.gpgSign": "true", "log.showSignature": "true"}).items():
        repo.git("config", name, value)


def test_signed_commits_stay_signed(repo, remote, signing):
    regret(repo)
    repo.project.add_note("mine")
    repo.git("verify-commit", repo.project.commit())
    repo.git("commit", "-qm", "Unsigned", "--allow-empty", "--no-gpg-sign")
    assert repo.project.undo(rewrite=True).rewrite.rewritten == 2
    assert repo.git("log", "--no-show-signature", "--format=%G?").split() == ["N", "G", "N"]


def test_a_rewrite_that_fails_leaves_the_branch(work, repo, remote, signing):
    regret(repo)
    repo.project.stage()
    tip = repo.commit()
    (work / "key").rename(work / "away")
    assert "commit-tree failed" in repo.fails("undo", "--rewrite")
    assert repo.git("rev-parse", "HEAD") == tip
    (work / "away").rename(work / "key")
    repo.cli("undo", "--rewrite")
    assert REGRET not in repo.git("log", "-p")
    assert repo.status() == ""


KINDS = ["reftable", "sha256", "sparse", "split", "shallow", "submodule", "detached", "unborn", "subfolder", "worktree"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_repository(work, kind):
    repo = Folder(work / "app")
    if kind == "reftable":
        needs_git(2, 45)
    if kind == "unborn":
        repo.git("init", "-q")
    else:
        repo.init(*{"reftable": ["--ref-format=reftable"], "sha256": ["--object-format=sha256"]}.get(kind, []))
        repo.commit("src/a.py")
        repo.commit("far/b.py")
    if kind == "sparse":
        repo.git("sparse-checkout", "set", "--sparse-index", "src")
    elif kind == "split":
        repo.git("config", "core.splitIndex", "true")
        repo.git("update-index", "--split-index")
    elif kind == "shallow":
        repo = repo.clone(work / "shallow", "--depth=1")
    elif kind == "submodule":
        outer = Folder(work / "outer").init()
        outer.git("submodule", "add", "-q", repo.path, "inner")
        repo = outer / "inner"
    elif kind == "detached":
        repo.git("switch", "-q", "--detach")
    elif kind == "worktree":
        repo.git("worktree", "add", "-q", work / "tree")
        repo = Folder(work / "tree")
    assert OFFER in repo.hook("SessionStart")["systemMessage"]
    top, repo = repo, repo / "far" if kind == "subfolder" else repo
    repo.cli("track", ".")
    repo.prompt("1")
    repo.write(f"src/{REGRET}.py")
    if kind != "unborn":
        repo.commit("src/committed.py")
    status = repo.status()
    repo.stop("1")
    committed = [] if kind == "unborn" else ["src/committed.py"]
    assert repo.logged() == [[*committed, f"src/{REGRET}.py"]]
    repo.project.add_note("mine")
    if kind == "sparse":
        repo.git("sparse-checkout", "reapply")
    repo.cli("commit")
    assert REGRET in top.git("log", "-p")
    assert repo.status() == status
    repo.cli("undo", "--rewrite")
    assert REGRET not in top.git("log", "-p")
    assert repo.status() == status
    assert "mine" in top.git("log", "-p")
    assert texts(repo.project.notes()) == ["mine"]
    top.git("fsck", "--strict")


def test_rewrite_after_undoing_an_older_session_takes_no_newer_one(repo):
    regret(repo, "older")
    repo.project.close_todo(REGRET)
    repo.git("add", "-f", ".ankita/todos")
    repo.project.commit()
    repo.project.reopen_todo(REGRET)
    repo.turn("newer", "1", ["fine.py"])
    repo.project.commit()
    repo.cli("undo", "--session", "older")
    repo.cli("undo", "--rewrite")
    assert repo.logged() == [["fine.py"]]
    assert repo.status() == ""
    assert REGRET not in repo.git("log", "-p")


@pytest.fixture
def stack(repo, remote):
    """`low`, with the entries; `high` on top of it, checked out; and `top` on top of that."""
    repo.git("switch", "-qc", "low")
    regret(repo)
    repo.project.stage()
    repo.commit("a.py")
    for branch in ("high", "top"):
        repo.git("switch", "-qc", branch)
        repo.turn("other", branch, [f"{branch}.py"])
        repo.project.stage()
        repo.commit("a.py")
    repo.git("switch", "-q", "high")
    return repo


def test_stacked_branches_stay_stacked(stack):
    assert stack.project.undo("s", rewrite=True).rewrite.moved == ("low", "top")
    assert stack.git("rev-parse", "top~1", "top~2") == stack.git("rev-parse", "high", "low")
    assert REGRET not in stack.git("log", "-p", "--branches")
    assert "top.py" in stack.git("log", "-p", "top")
    assert stack.status() == ""


def test_an_edit_is_rewritten_through_a_stack_with_its_file_name(stack):
    stack.project.edit("plan", "Entirely other words, " * 30)
    stack.cli("undo", "--rewrite-only")
    assert REGRET not in stack.git("log", "-p", "--stat=300", "--branches", "--", ".ankita/todos")
    assert stack.status() == ""


def test_a_copy_of_the_branch_stays_until_it_is_rewritten_into_the_same_commits(stack):
    stack.git("branch", "copy")
    assert stack.project.undo("s", rewrite=True).rewrite.other_refs == ("copy",)
    stack.git("switch", "-q", "copy")
    stack.cli("undo", "--rewrite-only", env={"GIT_COMMITTER_DATE": "2040-01-01T00:00:00Z"})
    assert stack.git("rev-parse", "copy") == stack.git("rev-parse", "high")


def test_another_worktree_follows_its_branch(work, stack):
    stack.git("worktree", "add", "-q", work / "tree", "top")
    tree = Folder(work / "tree")
    tree.write("a.py", "unsaved\n")
    stack.project.undo("s", rewrite=True)
    assert tree.status() == " M a.py"
    assert REGRET not in str(tree.entry_files())


def test_no_branch_moves_while_another_worktree_is_rebasing(work, stack):
    stack.git("worktree", "add", "-q", work / "tree", "top")
    Folder(work / "tree").git("rebase", "--exec", "false", "high", code=1)
    before = stack.git("for-each-ref")
    assert "rebase is in progress" in stack.fails("undo", "--session", "s", "--rewrite")
    assert stack.git("for-each-ref") == before


@pytest.mark.parametrize("branch", ["high", "low"])
def test_a_commit_that_is_made_during_a_rewrite_is_not_lost(stack, monkeypatch, branch):
    tips = {}

    def commit_then_move(git, moves):
        late = stack.git("commit-tree", "-m", "Late", "-p", branch, f"{branch}^{{tree}}")
        stack.git("update-ref", f"refs/heads/{branch}", late)
        tips["late"] = stack.git("for-each-ref")
        rewrite.move_refs(git, moves)

    monkeypatch.setattr("gitproj.undoing.rewrite.move_refs", commit_then_move)
    with pytest.raises(GitprojError, match="update-ref failed"):
        stack.project.undo("s", rewrite=True)
    assert stack.git("for-each-ref") == tips["late"]


@pytest.fixture(params=["--depth=1", "--single-branch"])
def narrow(request, work, remote):
    """A clone whose branch `feature` gets no tracking ref when it is pushed."""
    clone = remote.clone(work / "narrow", request.param).track("narrow")
    clone.git("switch", "-qc", "feature")
    regret(clone)
    clone.project.commit()
    return clone


def test_only_what_the_remote_lacks_is_rewritten_in_a_narrow_clone(narrow):
    narrow.git("push", "-q", "origin", "feature:another-name")
    pushed = narrow.git("rev-parse", "HEAD")
    narrow.turn("s", "2", todo=["never sent"])
    narrow.project.commit()
    assert narrow.project.undo(rewrite=True).public == 2
    narrow.git("merge-base", "--is-ancestor", pushed, "HEAD")
    assert "never sent" not in narrow.git("log", "-p")
    assert len(list(narrow.store.glob("undone/*"))) == 1


def test_nothing_is_rewritten_while_the_remote_cannot_tell(work, narrow, remote):
    tip = narrow.git("rev-parse", "HEAD")
    remote.path.rename(work / "away")
    assert "nothing was rewritten" in narrow.out("undo", "--rewrite")
    assert "did not answer" in narrow.fails("undo", "--rewrite-only")
    assert narrow.git("rev-parse", "HEAD") == tip
    (work / "away").rename(remote.path)
    narrow.cli("undo", "--rewrite-only")
    assert REGRET not in narrow.git("log", "-p")


def test_a_full_clone_rewrites_without_its_remote(work, repo, remote):
    regret(repo)
    repo.project.commit()
    remote.path.rename(work / "away")
    assert repo.project.undo(rewrite=True).rewrite.dropped == 1


def test_a_commit_that_went_with_a_tag_is_pushed(repo, remote):
    regret(repo)
    tip = repo.project.commit()
    repo.git("tag", "v1")
    repo.git("push", "-q", "origin", "v1")
    assert repo.project.undo(rewrite=True).public == 2
    assert repo.git("rev-parse", "HEAD") == tip


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_the_encoding_of_git_log_does_not_matter(repo, remote, encoding):
    regret(repo)
    repo.project.stage()
    repo.commit(message="Größe")
    repo.git("config", "i18n.logOutputEncoding", encoding)
    assert repo.project.undo(rewrite=True).rewrite.rewritten == 1
    repo.git("config", "--unset", "i18n.logOutputEncoding")
    assert REGRET not in repo.git("log", "-p")
    assert repo.git("log", "-1", "--format=%s") == "Größe"
