import shutil

import pytest

from gitproj.memory.detect import OFFER
from tests.support import Folder, needs_git, texts

REGRET = "regrettable"
MEMORY_SUBJECTS = ("Update project memory", "chore: update project memory")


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
    return [row for row in rows if not row[0].startswith(MEMORY_SUBJECTS)]


def test_undo_in_the_index(repo):
    regret(repo)
    repo.turn("other", "1", ["fine.py"])
    repo.project.stage()
    staged = repo.git("ls-files", "-s")
    repo.project.undo("s")
    assert (REGRET in repo.git("diff", "--cached"), "fine.py" in repo.git("diff", "--cached")) == (False, True)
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
    assert repo.git("log", "--format=%s").lower().count("update project memory") == 1
    assert (repo.status(), repo.git("show", ":main.py")) == ("MM main.py", "staged")
    assert repo.git("rev-parse", "no-upstream@{1}") == tip
    repo.git("push", "-q", "origin", "no-upstream")
    assert REGRET not in objects(remote)
    assert all(kept in objects(remote) for kept in ("fine.py", "a note of mine"))
    repo.project.redo()
    assert (len(repo.project.todos()), len(repo.logged())) == (2, 3)


def test_a_memory_only_commit_is_dropped(repo, remote):
    tip = repo.git("rev-parse", "HEAD")
    regret(repo)
    repo.project.commit()
    assert repo.project.undo(rewrite=True).rewrite.dropped == 1
    assert (repo.git("rev-parse", "HEAD"), repo.status()) == (tip, "")


def test_rewrite_after_undoing_one_turn_takes_no_other(repo, remote):
    repo.turn("s", "1", ["fine.py"])
    regret(repo, turn="2")
    repo.project.commit()
    repo.cli("undo", "--turn", "last")
    repo.cli("undo", "--rewrite")
    assert (repo.logged(), repo.status()) == ([["fine.py"]], "")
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
    assert (mate.project.todos(), mate.project.log(all=True)) == ([], [])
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
    assert (repo.project.todos(), repo.logged()) == ([], [])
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
    assert (REGRET in repo.git("log", "-p"), repo.status()) == (False, "")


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
    assert repo.logged() == [["src/committed.py"] * (kind != "unborn") + [f"src/{REGRET}.py"]]
    repo.project.add_note("mine")
    if kind == "sparse":
        repo.git("sparse-checkout", "reapply")
    repo.cli("commit")
    assert (REGRET in top.git("log", "-p"), repo.status()) == (True, status)
    repo.cli("undo", "--rewrite")
    assert (REGRET in top.git("log", "-p"), repo.status()) == (False, status)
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
    assert (repo.logged(), repo.status(), REGRET in repo.git("log", "-p")) == ([["fine.py"]], "", False)
