"""A project's worktrees share what is private, and a turn is recorded in the one where it ends."""

import asyncio
import json

import pytest
from mcp.client.client import Client

from gitproj import Source
from gitproj.serve import mcp
from tests.memory.scenes import run, says, worktree
from tests.support import Folder, texts


@pytest.fixture(params=["side", "app/.claude/worktrees/side"])
def side(request, work, repo):
    return worktree(repo, work / request.param)


@pytest.fixture(params=["from the root", "from the worktree"])
def pair(request, repo, side):
    """Where an entry is made, and where it is used."""
    return (side, repo) if request.param == "from the root" else (repo, side)


def test_private_entries_are_shown_and_changed_from_any_of_them(pair):
    maker, user = pair
    maker.project.add_note("Money is in cents", pin=True)
    maker.project.add_decision("Carts live in files")
    maker.project.add_todo("Expire old carts")
    maker.turn("s", "1", ["a.py"], todo=["A step"])
    brief = user.told("SessionStart")
    assert "Money is in cents" in brief
    assert "A step" not in brief
    assert texts(user.project.search("expire")) == ["Expire old carts"]

    user.project.edit("Money", "Money is in pence")
    assert texts(maker.project.notes()) == ["Money is in pence"]
    user.project.add_decision("Carts live in Redis", replaces="in files")
    assert texts(maker.project.decisions()) == ["Carts live in Redis"]
    user.project.close_todo("Expire")
    assert texts(maker.project.todos()) == ["A step"]
    user.project.reopen_todo("Expire")
    assert texts(user.project.todos()) == ["Expire old carts"]
    user.project.add_todo("expire old carts")
    user.project.remove("Expire")
    assert texts(maker.project.todos(all=True)) == ["A step"]
    for folder in pair:
        assert says(folder, "doctor") == "no problems found\n"
        assert says(folder, "restore") == "nothing is missing\n"
        assert ".ankita" not in folder.status()


def test_undo_takes_what_a_session_did_to_another_worktrees_entries(pair):
    maker, user = pair
    maker.project.add_todo("Expire old carts")
    maker.project.add_todo("Add tests")
    user.turn("s", "1", ["a.py"], done=["Expire old carts"])
    user.project.close_todo("Add tests", source=Source("auto-assistant", "s", "2"))
    user.project.add_note("A guess", source=Source("auto-assistant", "s", "2"))
    assert maker.project.todos() == []
    maker.project.undo("s")
    for folder in pair:
        assert texts(folder.project.todos()) == ["Expire old carts", "Add tests"]
        assert folder.project.notes() == []
    maker.project.redo()
    assert maker.project.todos() == []
    user.project.undo()
    assert len(maker.project.todos()) == 2
    assert user.logged() == []


def test_a_closing_goes_when_its_todo_is_removed(repo, side):
    repo.project.add_todo("Expire old carts")
    side.project.close_todo("Expire")
    side.project.remove("Expire")
    assert repo.entry_files() == side.entry_files() == {}


def test_what_is_published_on_a_branch_stays_with_it(repo, side):
    side.project.add_note("Only true on this branch")
    assert len(repo.project.notes()) == 1
    side.project.commit()
    assert repo.project.notes() == []
    repo.git("merge", "-q", "side")
    assert len(repo.project.notes()) == len(side.project.notes()) == 1


def test_a_removed_worktrees_entries_are_restored(repo, side):
    side.project.add_note("Money is in cents")
    assert len(repo.project.notes()) == 1
    repo.git("worktree", "remove", side.path)
    assert repo.project.notes() == []
    assert "gitproj restore" in says(repo, "status")
    says(repo, "restore")
    assert texts(repo.project.notes()) == ["Money is in cents"]


def test_the_worktree_that_was_tracked_is_removed(work):
    main = Folder(work / "main").init()
    side = worktree(main, work / "side").track()
    side.project.add_note("Money is in cents")
    main.git("worktree", "remove", side.path)
    says(main, "restore")
    assert texts(main.project.notes()) == ["Money is in cents"]
    assert run(main, "doctor").code == 0
    main.project.add_todo("Round the totals")
    outside = Folder(work)
    [listed] = outside.json("list")
    assert (listed["root"], listed["missing"], listed["open_todos"]) == (str(main.path), False, 1)
    assert "Round the totals" in outside.out("--project", listed["name"], "todo", "list")
    assert "Round the totals" in outside.out("todo", "list", "--all-projects")


def test_a_moved_worktrees_entries_are_not_lost_or_doubled(work, repo, side):
    side.project.add_note("Money is in cents")
    repo.git("worktree", "move", side.path, work / "moved")
    assert says(repo, "restore") == "nothing is missing\n"
    assert texts(repo.project.notes()) == ["Money is in cents"]


def test_doctor_and_list_in_a_fresh_one(repo, side):
    repo.project.add_todo("Expire old carts")
    repo.project.commit()
    fresh = worktree(repo, repo.path.parent / "fresh", "fresh")
    for folder in (side, fresh):
        assert run(folder, "doctor").code == 0
    side.project.add_todo("Add tests")
    assert "(and 1 worktree)" in says(fresh, "list")
    assert json.loads(says(fresh, "list", "--json"))[0]["open_todos"] == 2


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_turn_that_enters_a_worktree(work, repo, comes_back):
    repo.prompt("1")
    repo.write("before.py")
    side = worktree(repo, work / "side")
    side.hook("PostToolUse", prompt_id="1", tool_name="EnterWorktree")
    side.write("inside.py")
    last, other = (repo, side) if comes_back else (side, repo)
    if comes_back:
        repo.hook("PostToolUse", prompt_id="1", tool_name="ExitWorktree")
    last.stop("1")
    assert last.logged() == [["before.py", "inside.py"]]
    assert other.logged() == []


def test_steps_follow_their_session_into_a_worktree_and_back(work, repo):
    repo.turn("s", "1", todo=["First", "Second", "Third"])
    repo.turn("another", "1", todo=["Stays"])
    side = worktree(repo, work / "side")
    side.turn("s", "2", done=["First"])
    assert texts(side.project.todos()) == ["Second", "Third"]
    assert texts(repo.project.todos(all=True)) == ["Stays"]
    repo.turn("s", "3", done=["Second"])
    assert texts(side.project.todos()) == ["Third"]
    assert says(repo, "restore") == "nothing is missing\n"
    repo.project.undo("s")
    assert side.entry_files() == {}
    assert texts(repo.project.todos(all=True)) == ["Stays"]


def test_a_turn_whose_worktree_is_removed_before_it_ends(repo, side):
    side.prompt("1")
    side.commit("inside.py")
    repo.git("merge", "-q", "side")
    repo.git("worktree", "remove", side.path)
    repo.hook("PostToolUse", prompt_id="1", tool_name="ExitWorktree")
    repo.write("after.py")
    repo.stop("1")
    assert "after.py" in repo.logged()[0]
    assert not side.path.exists()


def test_mcp_writes_where_its_session_is(repo, side, monkeypatch):
    monkeypatch.chdir(repo.path)
    repo.prompt("1")
    side.hook("PostToolUse", prompt_id="1", tool_name="EnterWorktree")

    async def talk():
        async with Client(mcp.build(None)) as client:
            await client.call_tool("remember", {"kind": "note", "text": "x", "stated_by_user": True, "session": "s1"})

    asyncio.run(talk())
    assert len(side.entry_files()) == 1
    assert repo.entry_files() == {}
