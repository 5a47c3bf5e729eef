"""What each assistant's payloads mean."""

import json
import sqlite3
import threading
from contextlib import closing

import pytest

from gitproj.assistants import registry
from gitproj.assistants.event import Event, Moment, Reply
from gitproj.assistants.tools import MAX_WORDS, shell_call
from gitproj.serve.programs import answer_hook
from gitproj.session.transcript import read_transcript
from gitproj.state import failures
from gitproj.state.sessions import Phase, Sessions
from tests.support import FIXTURES, texts

PATCH = "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n*** End Patch\n"


def tool_payload(host, tool, given, **more):
    if host == "opencode":
        return {"hook": "tool.execute.after", "session": "s", "tool": tool, "args": given, **more}
    if host == "pi":
        return {"type": "tool_result", "session": "s", "toolName": tool, "input": given, **more}
    name = "AfterTool" if host == "gemini" else "PostToolUse"
    return {"hook_event_name": name, "session_id": "s", "tool_name": tool, "tool_input": given, **more}


def tool_event(host, tool, given, **more):
    return registry.get(host).event(tool_payload(host, tool, given, **more))


@pytest.mark.parametrize("host", registry.names())
def test_recorded_payloads(repo, host):
    """Each turn's edits are made just after its prompt, as the real assistant's were."""
    edits = [["hello.py", "README.md"], ["sub/note.txt"]]
    repo.project.add_note("a convention", pin=True)
    briefs = 0
    for line in (FIXTURES / "hosts" / host / "payloads.jsonl").read_text().splitlines():
        printed = repo.out("hook", host, stdin=line.replace('"/repo', f'"{repo.path}'))
        event = registry.get(host).event(json.loads(line))
        if host == "copilot":
            is_briefed = event and event.kind == Moment.PROMPT and not briefs
        else:
            is_briefed = event and event.kind == Moment.START and not event.resumed
        if is_briefed:
            assert "a convention" in printed
            briefs += 1
        else:
            assert printed == ""
        if event and event.kind == Moment.PROMPT:
            for path in edits.pop(0):
                repo.write(path)
    assert briefs == (2 if host == "gemini" else 1)
    assert repo.logged() == [["README.md", "hello.py"], ["sub/note.txt"]]
    if host not in ("copilot", "pi"):  # the one keeps its checklist in a database, and the other has none
        todos = [(todo.text, todo.done) for todo in repo.project.todos(all=True)]
        assert todos == [("Update README", True), ("Add tests", False)]
    assert "The user asked: Now finish the README\n" in repo.project.context()
    assert failures.recent(repo.project.id) == []


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("hosts/*/transcript.jsonl")), ids=lambda path: path.parent.name)
def test_recorded_transcripts(path):
    said, offset = read_transcript(path.parent.name, str(path), 0)
    assert said.splitlines() == [
        "user: Write the greeting program",
        "assistant: Wrote hello.py; the README is next.",
        "user: Now finish the README",
        "assistant: The README is done.",
    ]
    assert offset == path.stat().st_size


@pytest.mark.parametrize(
    ("host", "tool", "given"),
    [
        ("claude", "Read", {"file_path": "a.py"}),
        ("gemini", "read_file", {"file_path": "a.py"}),
        ("gemini", "read_many_files", {"include": ["a.py"]}),
        ("opencode", "read", {"filePath": "a.py"}),
        ("copilot", "Read", {"path": "a.py"}),
        ("pi", "read", {"path": "@a.py"}),
    ],
)
def test_a_read_changes_nothing(host, tool, given):
    event = tool_event(host, tool, given)
    assert event.read == ("a.py",)
    assert not event.ran
    assert not event.edited


@pytest.mark.parametrize(
    ("host", "tool", "given"),
    [
        ("codex", "apply_patch", {"command": PATCH}),
        ("opencode", "apply_patch", {"patchText": PATCH}),
        ("copilot", "Edit", PATCH),
    ],
)
def test_a_patch_names_its_files(host, tool, given):
    assert tool_event(host, tool, given).edited == ("a.py", "b.py")


@pytest.mark.parametrize(
    ("host", "shell", "foreign", "own"),
    [
        ("claude", "Bash", "mcp__files__write", "mcp__gitproj__search"),
        ("codex", "Bash", "mcp__files__write", "mcp__gitproj__search"),
        ("gemini", "run_shell_command", "mcp_files_write", "mcp_gitproj_search"),
        ("opencode", "bash", "files_write", "gitproj_search"),
        ("copilot", "Bash", "files-write", "gitproj-search"),
        ("pi", "bash", "mcp__files__write", "mcp__gitproj__search"),
    ],
)
def test_shells_and_other_servers_may_change_files(host, shell, foreign, own):
    event = tool_event(host, shell, {"command": "cat a.py"})
    assert event.ran
    assert "a.py" in event.read
    assert tool_event(host, foreign, {}).ran
    assert tool_event(host, own, {}) is None


def test_a_shell_call_that_fails_may_have_changed_files():
    assert tool_event("claude", "Bash", {"command": "make"}, hook_event_name="PostToolUseFailure").ran
    assert tool_event("gemini", "run_shell_command", {"command": "make"}, tool_response={"error": "1"}).ran
    assert tool_event("pi", "bash", {"command": "make"}, isError=True).ran


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("sed -n '1,80p' src/app.py", "src/app.py"),
        ('cat "docs/my notes.md"|head', "docs/my notes.md"),
        ("cd src && cat app.py", "src/app.py"),
        ("pytest tests/test_a.py::test_b", "tests/test_a.py"),
        ("tool --config=conf/a.toml>out", "conf/a.toml"),
        ("bash -c 'wc -l Makefile'", "Makefile"),
        (r"type C:\code\a.py", r"C:\code\a.py"),
        ("echo 'never closed a.py", "a.py"),
        (f"echo {' '.join(f'w{n}' for n in range(200))} last.py", "last.py"),
    ],
)
def test_the_words_of_a_shell_line_that_may_be_paths(line, path):
    read = shell_call(Event(Moment.TOOL), line).read
    assert path in read
    assert len(read) <= MAX_WORDS


@pytest.mark.parametrize(
    ("host", "tool", "given", "subagent"),
    [
        ("claude", "TodoWrite", {"todos": []}, {"agent_id": "a"}),
        ("claude", "TaskCreate", {"subject": "x"}, {"agent_id": "a"}),
        ("claude", "EnterWorktree", {}, {"agent_id": "a"}),
        ("codex", "update_plan", {"plan": []}, {"agent_id": "a"}),
        ("opencode", "todowrite", {"todos": []}, {"subagent": "a"}),
        ("copilot", "sql", {"query": "DELETE FROM todos"}, {"agent_id": "a", "parent_agent_id": "p"}),
    ],
)
def test_a_subagents_checklist_is_ignored_and_its_shell_is_not(host, tool, given, subagent):
    assert tool_event(host, tool, given).kind == Moment.TOOL
    assert tool_event(host, tool, given, **subagent) is None
    shell = tool_event(host, "bash" if host == "opencode" else "Bash", {"command": "make"}, **subagent)
    assert shell.ran
    assert shell.subagent == "a"
    assert shell.session == subagent.get("parent_agent_id", "s")


@pytest.mark.parametrize("host", registry.names())
def test_the_answer_to_a_tool_holds_context_and_nothing_else(repo, host, monkeypatch):
    monkeypatch.setattr("gitproj.session.lifecycle.handle", lambda *_: Reply("remember", "for the person"))
    shell = {"gemini": "run_shell_command", "opencode": "bash", "pi": "bash"}.get(host, "Bash")
    payload = tool_payload(host, shell, {"command": "ls"})
    answer = answer_hook(host, payload)
    nested = {"hookEventName": payload.get("hook_event_name"), "additionalContext": "remember"}
    assert answer in ({"hookSpecificOutput": nested}, {"additionalContext": "remember"}, {"context": "remember"})


def test_claudes_hook_ignores_cursor_and_copilot(repo, monkeypatch):
    assert repo.hook("SessionStart", "a", cursor_version="3.0") == {}
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert repo.hook("SessionStart", "b", timestamp="2027-01-05T09:29:39.985Z") == {}
    assert repo.told("SessionStart", "c")  # Claude Code itself, started from the shell of Copilot


def test_copilots_start_hook_does_nothing_to_the_turn_that_it_runs_beside(repo):
    repo.project.add_note("a convention", pin=True)
    assert "a convention" in str(repo.hook("UserPromptSubmit", host="copilot", prompt="write it"))
    assert not repo.hook("SessionStart", host="copilot", source="new")
    repo.write("a.py")
    repo.hook("Stop", host="copilot")
    assert [line.text for line in repo.project.log()] == ["done · 1 file(s) · a.py"]


@pytest.mark.parametrize(("host", "event"), [("codex", "SessionStart"), ("copilot", "SessionEnd")])
def test_old_sessions_are_forgotten(repo, host, event):
    repo.hook("UserPromptSubmit", "old", host=host, prompt="one")
    repo.hook("UserPromptSubmit", "recent", host=host, prompt="two")
    Sessions().run("UPDATE sessions SET at = '2020' WHERE id = 'old'")
    repo.hook(event, "new", host=host)
    assert [Sessions().get(name).phase for name in ("old", "recent")] == [Phase.NEW, Phase.RUNNING]


def test_copilots_checklist_is_read_from_its_database(repo, home):
    path = home / ".copilot/session-state/s1/session.db"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE todos (id, title, status)")
        database.execute("INSERT INTO todos VALUES (1, 'finished', 'done'), (2, 'stuck', 'blocked')")
    repo.hook("UserPromptSubmit", host="copilot", prompt="plan it")
    repo.hook("PostToolUse", host="copilot", tool_name="sql", tool_input={"query": "update TODOS set x"})
    repo.hook("Stop", host="copilot")
    assert texts(repo.project.todos()) == ["stuck"]


def test_copilots_reply_is_never_the_turn_befores(work):
    def row(at, text):
        return json.dumps({"type": "assistant.message", "timestamp": at, "data": {"content": text}}) + "\n"

    path = work / "events.jsonl"
    path.write_text(row("2027-01-05T10:00:00.000Z", "the earlier reply"))
    stop = {"hook_event_name": "Stop", "transcript_path": str(path), "timestamp": "2027-01-05T10:01:00.000Z"}
    assert registry.get("copilot").event(stop).reply == ""
    writing = threading.Timer(0.01, path.write_text, [row(stop["timestamp"], "this turn's reply")])
    writing.start()
    assert registry.get("copilot").event(stop).reply == "this turn's reply"
    writing.join()


@pytest.mark.parametrize(
    ("host", "payload", "typed"),
    [
        ("opencode", {"hook": "chat.message", "text": '"say \\"hi\\""'}, 'say "hi"'),
        ("opencode", {"hook": "chat.message", "text": '"a" or "b"'}, '"a" or "b"'),
        ("copilot", {"hook_event_name": "UserPromptSubmit", "prompt": "<system_notification>\nShell done"}, ""),
        (
            "copilot",
            {
                "hook_event_name": "UserPromptSubmit",
                "prompt": 'The user explicitly invoked the "/project" skill.\n\n[gitproj] /project undo\n\nTell',
            },
            "/project undo",
        ),
    ],
)
def test_a_prompt_is_what_the_user_typed(host, payload, typed):
    assert registry.get(host).event(payload).prompt == typed
