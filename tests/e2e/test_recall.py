"""The right memory reaches the real assistants' models at the right moment."""

import pytest

from tests.e2e.assistants import ALL, Claude
from tests.e2e.scripted_model import Call
from tests.support import Folder

BINDING = "The web server binds to localhost because there is no login"
ROUNDING = "Amounts are rounded half to even"
CONVENTION = "Indent with three spaces"


@pytest.mark.parametrize("kind", ALL)
def test_a_decision_beyond_the_brief_comes_with_its_prompt_and_its_file(repo, start, kind):
    repo.commit("billing.py")
    repo.cli("decision", "add", BINDING)
    repo.cli("decision", "add", ROUNDING, "--on", "billing.py")
    project = repo.project
    for number in range(120):
        project.add_decision(f"Widget {number} keeps its colour in the palette table, under the key shade{number}")
    brief = project.context()
    assert BINDING not in brief
    assert ROUNDING not in brief
    assistant = start(kind)
    steps = [assistant.read("billing.py"), assistant.shell("cat billing.py"), "Done."]
    prompted, touched, again = assistant.ask("Make the web server bind to 0.0.0.0", steps)
    assert BINDING in prompted
    assert ROUNDING not in prompted
    assert ROUNDING in touched
    assert again.count(ROUNDING) == 1


def test_claude_started_in_a_worktree(repo, start):
    repo.cli("note", "add", "--pin", CONVENTION)
    claude = start(Claude)
    claude.options = ["-w", "task"]
    first, _ = claude.ask("Write the parser", [claude.shell("touch parser.py"), "Written."])
    assert CONVENTION in first
    assert Folder(repo.path / ".claude/worktrees/task").logged() == [["parser.py"]]
    assert not list(repo.store.glob("log/*.yaml"))


def test_claude_enters_a_worktree_during_a_turn(repo, start):
    repo.cli("note", "add", "--pin", CONVENTION)
    claude = start(Claude)
    enter = [Call("ToolSearch", {"query": "select:EnterWorktree"}), Call("EnterWorktree", {"name": "task"})]
    *_, last = claude.ask("Write the parser", [*enter, claude.shell("touch parser.py"), "Written."])
    assert CONVENTION in last
    assert Folder(repo.path / ".claude/worktrees/task").logged() == [["parser.py"]]
    assert not list(repo.store.glob("log/*.yaml"))


def test_claude_leaves_a_worktree_during_a_turn(repo, start):
    claude = start(Claude)
    steps = [
        Call("ToolSearch", {"query": "select:EnterWorktree,ExitWorktree"}),
        Call("EnterWorktree", {"name": "task"}),
        claude.shell("touch inside.py"),
        Call("ExitWorktree", {"action": "keep"}),
        claude.shell("touch outside.py; exit 1"),
        "Written.",
    ]
    claude.ask("Write the parser", steps)
    assert (repo.path / "outside.py").exists()
    assert repo.logged() == [["inside.py", "outside.py"]]
