import json
import sys

import filelock
import pytest

from gitproj.session import snapshot
from gitproj.state import failures
from tests.support import Folder, texts


def task(repo, number, subject=None, **update):
    if update:
        given, answer = {"taskId": number, **update}, {"success": update.get("status") != "refused"}
        return repo.hook("PostToolUse", tool_name="TaskUpdate", tool_input=given, tool_response=answer)
    answer = {"task": {"id": number, "subject": subject}}
    return repo.hook("PostToolUse", tool_name="TaskCreate", tool_input={"subject": subject}, tool_response=answer)


def test_the_brief_comes_again_only_when_it_is_needed(repo):
    assert repo.told("SessionStart")
    assert not repo.prompt("1")
    repo.write("a.py")
    task(repo, "1", "own todo")
    repo.stop("1")
    assert not repo.prompt("2")
    repo.project.add_note("someone else's")
    assert "someone else's" in repo.prompt("3")
    repo.write("b.py")
    assert repo.told("SessionStart", source="compact")
    repo.stop("3")
    assert repo.project.log()[-1].text == "done · 1 file(s) · b.py"
    assert repo.hook("SessionStart", "g", host="gemini", source="clear") == {}
    assert repo.told("BeforeAgent", "g", host="gemini", prompt="hello there")


@pytest.mark.parametrize("next_event", ["UserPromptSubmit", "SessionStart", "SessionEnd"])
def test_a_turn_that_never_ended_is_closed_as_interrupted(repo, next_event):
    repo.prompt("1", "port the lexer")
    repo.write("a.py")
    assert "not finished):\n- The user asked: port the lexer" in repo.told("SessionStart", "other", host="codex")
    for _ in range(2):
        repo.hook(next_event, prompt_id="2", prompt="go")
    assert texts(repo.project.log()) == ["interrupted · 1 file(s) · a.py"]


def test_closing_an_old_window_does_not_bring_its_handoff_back(repo):
    repo.prompt("1", "the old request")
    repo.prompt("1", "the new request", session="s2")
    repo.hook("SessionEnd")
    assert "the new request" in repo.project.context()


@pytest.mark.parametrize(
    ("host", "prompt", "end", "outcome"),
    [
        ("claude", "UserPromptSubmit", "StopFailure", "error"),
        ("codex", "UserPromptSubmit", "Interrupt", "interrupted"),
        ("gemini", "BeforeAgent", "AfterAgent", "error"),
    ],
)
def test_turns_that_end_badly(repo, host, prompt, end, outcome):
    repo.hook(prompt, host=host, prompt="try this thing")
    repo.write("a.py")
    repo.hook(end, host=host, last_assistant_message="API Error: 400", prompt_response="[no response text]")
    assert repo.project.log()[0].outcome == outcome
    assert "API Error" not in repo.project.context()


def test_text_typed_mid_turn_and_a_repeated_end_leave_one_line(repo):
    repo.prompt("1")
    repo.write("a.py")
    repo.prompt("1", "also rename the module")
    repo.write("b.py")
    repo.stop("1")
    repo.stop("1")
    repo.write("c.py")
    repo.stop("1", stop_hook_active=True)
    assert texts(repo.project.log()) == ["done · 3 file(s) · a.py, b.py, c.py"]
    assert "also rename the module" in repo.project.context()


def test_a_shell_cd_into_another_project_changes_nothing(work, repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    other = Folder(work / "other").init().track()
    repo.prompt("1")
    repo.write("a.py")
    other.write("b.py")
    other.stop("1")
    other.prompt("2", "still about the first project")
    other.stop("2")
    assert repo.logged() == [["a.py"]]
    assert other.entry_files() == {}
    assert "first project" not in other.project.context()


def test_moving_into_a_worktree_of_the_project_is_followed(repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    repo.git("worktree", "add", "-q", ".claude/worktrees/task")
    tree = repo / ".claude/worktrees/task"
    repo.prompt("1", session="outer")
    tree.prompt("1")
    tree.write("a.py")
    tree.stop("1")
    repo.stop("1", session="outer")
    assert repo.logged() == []
    assert tree.logged() == [["a.py"]]


@pytest.mark.parametrize("then", ["notification", "exit"])
def test_a_background_subagents_edits_are_recorded(repo, then):
    repo.prompt("1", "delegate the docs")
    repo.stop("1", background_tasks=[{"id": "b"}])
    repo.write("docs.md")
    if then == "exit":
        repo.hook("SessionEnd")
    else:
        repo.prompt("2", "<task-notification>finished</task-notification>")
        repo.stop("2")
    assert repo.logged() == [["docs.md"]]
    assert "delegate the docs" in repo.project.context()


def test_claudes_task_tools(repo):
    repo.prompt("1")
    for number, subject in enumerate(["finished", "deleted", "renamed", "refused"], 1):
        task(repo, str(number), subject)
    repo.stop("1")
    repo.prompt("2")
    task(repo, "1", status="completed")
    task(repo, "2", status="deleted")
    repo.hook("PostToolUse", tool_name="TaskUpdate", tool_input={"taskId": "3", "subject": "new name"})
    task(repo, "4", status="refused")
    task(repo, "99", status="completed")
    repo.stop("2")
    assert texts(repo.project.todos()) == ["refused", "new name"]


def test_a_late_plan_update_and_a_subagents_plan(repo):
    def plan(step, **more):
        given = {"plan": [{"step": step, "status": "pending"}]}
        repo.hook("PostToolUse", host="codex", tool_name="update_plan", tool_input=given, **more)

    repo.hook("UserPromptSubmit", host="codex", turn_id="1", prompt="plan it")
    plan("the subagent's", turn_id="9", agent_id="a")
    repo.hook("Stop", host="codex", turn_id="1")
    plan("late", turn_id="1")
    repo.hook("SessionEnd", host="codex")
    assert texts(repo.project.todos()) == ["late"]


def test_two_sessions_do_not_log_each_others_edits(repo):
    repo.prompt("1")
    repo.hook("UserPromptSubmit", "c", host="codex", turn_id="1", prompt="the other window")
    repo.hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(repo.write("mine.py"))})
    repo.write("theirs.py")
    patch = {"command": "*** Begin Patch\n*** Add File: theirs.py\n+x\n*** End Patch"}
    repo.hook("PostToolUse", "c", host="codex", turn_id="1", tool_name="apply_patch", tool_input=patch)
    repo.stop("1")
    repo.hook("Stop", "c", host="codex", turn_id="1")
    assert repo.logged() == [["mine.py"], ["theirs.py"]]


def test_the_project_command(work, repo):
    other = Folder(work / "other").track()
    assert "project is app" in repo.prompt("1", "/project")
    assert "no project is called 'x; rm -rf'" in repo.prompt("2", "/project x; rm -rf")
    assert "project is other" in repo.prompt("3", "/project other")
    repo.stop("3")
    repo.prompt("4")
    repo.write("here.py")
    other.write("there.py")
    repo.stop("4")
    assert repo.logged() == []
    assert other.logged() == [["there.py"]]
    assert repo.json("status", env={"CLAUDE_CODE_SESSION_ID": "s1"})["reason"] == "explicit"
    assert repo.json("status")["reason"] == "folder"
    assert "undid 1 automatic entry" in repo.prompt("5", "/project undo")
    repo.stop("5", "I undid it")
    assert "Where work stopped" not in other.project.context()
    assert "project is app" in repo.prompt("6", "/project --clear")


@pytest.mark.parametrize(
    ("host", "event", "tool", "key"),
    [
        ("claude", "PreToolUse", "mcp__gitproj__remember", "updatedInput"),
        ("gemini", "BeforeTool", "mcp_gitproj_remember", "tool_input"),
    ],
)
def test_mcp_calls_are_given_the_session_and_no_permission(repo, host, event, tool, key):
    reply = repo.hook(event, "after-clear", host=host, tool_name=tool, tool_input={"text": "x", "session": "stale"})
    assert reply == {"hookSpecificOutput": {"hookEventName": event, key: {"text": "x", "session": "after-clear"}}}


@pytest.mark.parametrize(
    "given", ["", "{", "[]", "null", '{"hook_event_name": "Stop"}', "[" * 100_000, "\udcff"], ids=len
)
@pytest.mark.parametrize("arguments", [["claude"], ["nobody", "--unknown"], []])
def test_any_input_exits_0_in_silence(repo, given, arguments):
    done = repo.cli("hook", *arguments, stdin=given)
    assert done.stdout == ""
    assert done.stderr == ""


def test_a_hook_with_nothing_to_write_loads_no_heavy_library(work, repo):
    repo.turn("s0", "1", ["a"], todo=["known"])
    repo.project.commit()
    stranger = Folder(work / "stranger").init()
    stranger.hook("SessionStart")
    plan = {"todos": [{"content": "known", "status": "pending"}]}
    for folder in (repo, stranger):
        for event in ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"):
            payload = folder.payload(event, prompt="look around", tool_name="TodoWrite", tool_input=plan)
            done = folder.run(
                sys.executable, "-X", "importtime", "-m", "gitproj", "hook", "claude", stdin=json.dumps(payload)
            )
            loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
            assert "gitproj" in loaded
            assert not loaded & {"typer", "pygit2", "filelock", "ruamel", "rich", "dataclasses"}, event
    assert failures.recent(repo.project.id) == []


def test_a_sessions_end_writes_a_locked_turn_and_no_sixth_todo(repo):
    repo.prompt("1")
    for number in range(7):
        task(repo, str(number), f"task {number}")
    with filelock.FileLock(repo.store / ".lock"):
        repo.stop("1")
    for _ in range(3):
        repo.hook("SessionEnd")
    assert len(repo.project.todos()) == 5


def test_a_task_of_one_project_does_not_follow_a_switch(work, repo):
    other = Folder(work / "other").track()
    repo.prompt("1")
    task(repo, "1", "the first project's")
    repo.prompt("2", "/project other")
    repo.prompt("3")
    task(repo, "1", status="in_progress")
    repo.stop("3")
    assert len(repo.project.todos()) == 1
    assert other.project.todos() == []


def test_a_plain_folder_past_the_limit_is_walked_once(work, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_PLAIN_FILES", 1)
    folder = Folder(work / "plain").track()
    for name in ("a", "b", "sub/c"):
        folder.write(name)
    for turn in "12":
        folder.prompt(turn)
        folder.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": str(folder.write("a", turn))})
        folder.stop(turn)
    assert folder.logged() == [["a"], ["a"]]
    assert len(failures.recent(folder.project.id)) == 1
