import shutil

import pytest

from tests.support import TOKEN, Folder, texts


def committed(repo, revision="HEAD"):
    return repo.git("show", "--format=", "--name-only", revision).splitlines()


def test_stage_folds_lines_and_leaves_out_closed_automatic_todos(repo):
    repo.turn("s", "1", ["a"], todo=["finished", "pending"])
    repo.turn("s", "2", ["b"], done=["finished"])
    repo.project.close_todo(repo.project.add_todo("typed").id)
    assert "5 entries waiting" in repo.out("status")
    assert repo.out("stage") == "staged 2 log lines, 2 todos, 1 closing\n"
    staged = repo.git("diff", "--cached", "--name-only").split()
    assert sorted(name.split("/")[1] for name in staged) == [".gitattributes", "format.yaml", "log", *["todos"] * 3]
    assert "finished" not in str(staged)
    assert repo.logged() == [["a"], ["b"]]
    assert repo.out("stage") == "nothing to publish\n"


def test_stage_takes_this_branch_and_this_commit(repo):
    repo.project.add_note("before branching")
    repo.git("switch", "-qc", "side")
    assert texts(repo.project.stage()) == ["before branching"]
    repo.commit()
    repo.project.add_note("on side")
    repo.git("switch", "-q", "main")
    assert "1 entry from other branches" in repo.out("stage")
    assert texts(repo.project.stage(all=True)) == ["on side"]


def test_commit_leaves_staged_work_and_holds_no_text(repo):
    repo.write("README.md", "staged\n")
    repo.git("add", "README.md")
    repo.write("README.md", "staged\nunstaged\n")
    repo.project.add_note("a telling remark")
    repo.cli("commit")
    assert all(name.startswith(".ankita/") for name in committed(repo))
    assert repo.git("log", "-1", "--format=%B") == "Update project memory\n\n1 note."
    assert (repo.status(), repo.git("show", ":README.md")) == ("MM README.md", "staged")
    assert repo.project.commit() is None


def test_commit_carries_edits_and_removals(repo):
    one, two = repo.project.add_note("one"), repo.project.add_note("two")
    repo.project.commit()
    repo.project.edit(one.id, "uno")
    repo.project.remove(two.id)
    assert "2 files edited or removed" in repo.out("commit")
    assert (len(committed(repo)), repo.status()) == (2, "")


def test_a_refused_commit_publishes_nothing(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho lint says no; exit 1\n").chmod(0o755)
    repo.turn("s", "1", ["a"])
    assert "lint says no" in repo.fails("commit")
    assert (repo.status(), repo.logged()) == ("", [["a"]])


@pytest.mark.parametrize("operation", ["merge", "rebase", "bisect"])
def test_commit_declines_during(repo, operation):
    repo.git("switch", "-qc", "side")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.commit()
    repo.git(operation, "start" if operation == "bisect" else "side", code=None)
    repo.project.add_note("x")
    assert f"a {operation} is in progress" in repo.fails("commit")
    assert f"a {operation} is in progress" in repo.fails("undo", "--rewrite")


def test_a_turn_after_a_commit_blocks_neither_switch_nor_rebase(work, repo, remote):
    for turn in range(100):
        repo.turn("s", str(turn), ["a"], todo=["task"])
    repo.project.commit()
    mate = remote.clone(work / "mate")
    mate.commit()
    mate.git("push", "-q")
    repo.turn("s", "last", ["b"], done=["task"])
    assert repo.status() == ""
    repo.git("switch", "-qc", "side", "HEAD~1")
    repo.git("switch", "-q", "main")
    repo.git("pull", "-q", "--rebase")
    assert (repo.logged()[-1], repo.project.todos()) == (["b"], [])


def test_old_published_lines_leave_and_a_teammate_still_finds_them(work, repo, remote):
    for turn in range(130):
        repo.turn("s", str(turn), [f"file{turn}.py"])
        if turn % 10 == 9:
            repo.project.commit()
    assert (len(list(repo.store.glob("log/*"))), repo.status()) == (10, "")
    repo.git("push", "-q")
    mate = remote.clone(work / "mate").track()
    assert (len(mate.json("log")), len(mate.json("log", "--all"))) == (100, 130)
    assert (
        texts(mate.json("search", "file0.py")) == texts(mate.json("log", "file0.py")) == ["done · 1 file(s) · file0.py"]
    )
    for back, lines in ((2, 110), (0, 130)):
        mate.git("switch", "-q", "--detach", f"main~{back}")
        assert len(mate.project.log(all=True)) == lines


def test_a_hundred_of_the_longest_lines_fold_into_readable_files(work, repo):
    for turn in range(100):
        repo.turn("s", str(turn), [f"{number}/{'長' * 100}" for number in range(50)])
    repo.project.commit()
    assert len(repo.clone(work / "clone").track().project.log()) == 100


def test_two_clones_add_a_hundred_todos_each(work, repo, remote):
    mate = remote.clone(work / "mate").track()
    for clone in (repo, mate):
        for number in range(100):
            clone.project.add_todo(f"todo {number}")
        clone.project.commit()
        clone.git("pull", "-q", "--no-rebase")
        clone.git("push", "-q")
    assert len(mate.project.todos()) == 200


def test_adding_the_store_by_force_loses_nothing(work, repo, remote):
    mate = remote.clone(work / "mate").track()
    repo.git("branch", "before")
    for turn in range(100):
        repo.turn("s", str(turn), ["a"])
    repo.git("add", "-f", ".ankita")
    repo.git("commit", "-qm", "By hand")
    repo.turn("s", "more", ["b"])
    assert repo.status() == ""
    repo.git("push", "-q")
    mate.git("pull", "-q")
    assert len(mate.project.log()) == 100
    repo.git("switch", "-q", "before")
    repo.turn("s", "there", ["c"])
    assert (repo.logged(), repo.status()) == ([["b"], ["c"]], "")
    repo.git("switch", "-q", "main")
    assert len(repo.project.log(all=True)) == 102


def test_autocrlf_changes_nothing(work, repo, remote):
    repo.git("config", "--global", "core.autocrlf", "true")
    repo.turn("s", "1", ["a"], todo=["task"])
    repo.turn("t", "1", ["b"])
    repo.project.commit()
    mate = repo.clone(work / "mate").track()
    assert all(b"\r\n" in data for data in mate.entry_files().values())
    assert mate.json("export")["entries"] == repo.json("export")["entries"]
    assert mate.project.undo("s").total == 2
    mate.project.commit()
    assert (mate.logged(), mate.status()) == ([["b"]], "")


def test_outgoing_by_session_and_as_markdown(repo, remote):
    repo.project.add_todo("old todo")
    repo.project.commit()
    repo.git("push", "-q")
    repo.git("switch", "-qc", "feature")
    repo.project.add_decision("use *YAML* <b>", why="@everyone reads it")
    repo.project.commit()
    repo.turn("session-a", "turn-b", ["a.py"], todo=["new todo"], done=["old todo"])
    shown = repo.out("outgoing")
    parts = ["unpushed", "YAML", "Private", "session-a", "turn-b", "new todo", "a.py"]
    assert sorted(parts, key=shown.index) == parts
    assert repo.out("review") == shown
    repo.git("push", "-qu", "origin", "feature")
    assert repo.out("outgoing", "--markdown") == (
        "### Decisions\n\n- use \\*YAML\\* \\<b\\> — \\@everyone reads it\n\n"
        "### Todos opened\n\n- new todo\n\n### Todos closed\n\n- old todo\n"
    )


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
