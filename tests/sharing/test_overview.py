import shutil

from tests.support import Folder


def test_list_counts_what_worktrees_hold_once(repo, work):
    repo.project.add_todo("In both")
    done = repo.project.add_todo("Closed in the worktree")
    repo.project.commit()
    repo.git("worktree", "add", "-qb", "fix", work / "fix")
    fix = Folder(work / "fix")
    fix.project.add_todo("Only there")
    fix.cli("todo", "done", done.id)
    fix.turn("s", "1", ["a.py"])
    [row] = repo.json("list")
    assert row["worktrees"] == 1
    assert row["open_todos"] == 2
    assert row["unpublished"] == 3
    assert row["last_activity"] == fix.project.log()[-1].at


def test_another_repository_at_a_worktrees_path_is_not_counted(repo, work):
    repo.git("worktree", "add", "-qb", "fix", work / "fix")
    Folder(work / "fix").turn("s", "1", ["a.py"])
    shutil.rmtree(work / "fix")
    Folder(work / "fix").init().write(".ankita/todos/theirs.yaml", "- Not ours\n")
    [row] = repo.json("list")
    assert row["worktrees"] == 0
    assert row["open_todos"] == 0
