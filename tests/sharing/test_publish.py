import pytest

from tests.support import texts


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
    assert repo.git("log", "-1", "--format=%B") == "chore: update project memory\n\n1 note."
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
