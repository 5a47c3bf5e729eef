"""What a user does on the first day, through real processes."""

import json
import os
import shutil
import sys

from gitproj.assistants import registry
from gitproj.setup.installed import plan_for
from gitproj.setup.wiring import wiring
from gitproj.state import failures
from tests.support import Folder, texts, tree

DECISION = "The web server binds to localhost → 日本語"


def installed_hook(home):
    """The argument list that `install` gave Claude Code."""
    (group,) = json.loads((home / ".claude/settings.json").read_bytes())["hooks"]["Stop"]
    (hook,) = group["hooks"]
    return [hook["command"], *hook["args"]]


def test_demo_runs_and_leaves_nothing(work):
    temporary = Folder(work / "my temp")
    # Windows would start this one for a bare `git`.
    shutil.copy(shutil.which("hostname"), work / "git.exe")
    said = Folder(work).out("demo", env={"TEMP": str(temporary.path)})
    assert "undid" in said
    assert tree(temporary.path) == {}


def test_a_hooked_turn_recalls_is_logged_and_is_undone(repo, home):
    repo.cli("install", "claude")
    repo.project.add_decision(DECISION, why="There is no login")
    repo.project.add_decision("Sockets close in reverse order", on=["src\\net"])
    # Newer decisions, which leave no room in the brief for those two.
    fillers = (f"- text: Report {number} is printed on paper of size {number}\n" for number in range(150))
    repo.write(".ankita/decisions/reports.yaml", "".join(fillers))
    decisions = texts(repo.project.decisions())

    def hook(event, **more):
        payload = json.dumps(repo.payload(event, prompt_id="t1", **more), ensure_ascii=False)
        return str(json.loads(repo.run(*installed_hook(home), stdin=payload).stdout or "{}"))

    brief = hook("SessionStart", source="startup")
    assert "gitproj project: app" in brief
    assert DECISION not in brief
    assert DECISION in hook("UserPromptSubmit", prompt="Make the web server bind to 0.0.0.0")
    edited = repo.write("src/net/café.py")
    assert "Sockets close" in hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(edited)})
    hook("Stop", last_assistant_message="It listens everywhere now.")
    assert repo.logged() == [["src/net/café.py"]]
    assert "Make the web server bind" in repo.out("why", "src\\net\\café.py")

    repo.cli("undo")
    assert repo.logged() == []
    assert texts(repo.project.decisions()) == decisions
    assert failures.recent("") == []


def test_install_for_every_assistant_from_a_path_with_a_space(work, home):
    assert " " in sys.executable, "run this with a Python whose path has a space"
    hosts = registry.names()
    Folder(work).cli("install", *hosts)
    for host in hosts:
        found = wiring(host)
        assert found.wired
        assert not found.broken
        assert not found.outdated
        with open(plan_for(host).hooks.path, encoding="utf-8") as file:
            written = file.read()
        assert json.dumps(sys.executable).strip('"') in written
        assert "/dev/null" not in written
    Folder(work).cli("uninstall", *hosts)
    assert not any(os.path.exists(plan_for(host).hooks.path) for host in hosts)


def test_piped_output_is_utf8(plain):
    plain.cli("note", "add", "日本語 →")
    assert "日本語 →" in plain.out("note", "list")
    assert "中文 ←" in plain.fails("show", "中文 ←")


def test_a_worktree_has_the_private_entries_and_its_own_turns(repo, work):
    repo.project.add_note("Money is stored in cents", pin=True)
    repo.git("worktree", "add", "-q", "-b", "side", work / "side tree")
    side = Folder(work / "side tree")
    assert texts(side.project.notes()) == ["Money is stored in cents"]
    side.turn("s", "1", files=["src\\a.py"])
    assert side.logged() == [["src/a.py"]]
    assert not list(repo.store.glob("log/*"))
