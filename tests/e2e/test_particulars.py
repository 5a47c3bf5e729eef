"""What only some assistants have: approval, a sandbox, subagents, and events that reach only a plugin."""

import json
import os
import subprocess
import threading
import urllib.request

import pytest

from tests.e2e import recording
from tests.e2e.assistants import Claude, Codex, Copilot, Gemini, OpenCode, Pi
from tests.e2e.scripted_model import Call
from tests.support import eventually, texts


@pytest.mark.parametrize("kind", [Claude, Gemini])
def test_reading_and_auto_forms_need_no_approval_and_nothing_else_is_allowed(repo, start, kind):
    repo.cli("note", "add", "kept by hand")
    assistant = start(kind, "--mcp")
    assistant.approving = False

    def learn(fact, step):
        """The fact is added only now, so the brief cannot have told of it."""
        return lambda: repo.project.add_todo(fact) and step

    steps = [
        assistant.shell("gitproj decision add --auto 'Use sockets' --why 'they are faster'"),
        learn("quokka: a fact found in the shell", assistant.shell("gitproj search quokka")),
        learn("wombat: a fact found through MCP", assistant.shell("gitproj status")),
        *assistant.mcp("search", query="wombat"),
        assistant.shell("gitproj undo"),
        assistant.shell("gitproj note add manual"),
        assistant.shell("gitproj search sockets && gitproj rm 'kept by hand'"),
        *assistant.mcp("undo"),
        "Done.",
    ]
    *_, last = assistant.ask("Choose a transport", steps)
    assert "a fact found in the shell" in last
    assert "a fact found through MCP" in last
    assert texts(repo.project.decisions()) == ["Use sockets"]
    assert texts(repo.project.notes()) == ["kept by hand"]


def test_copilots_mcp_hook_approves_nothing(repo, start):
    copilot = start(Copilot, "--mcp")
    copilot.approving = False
    remember = copilot.mcp("remember", kind="note", text="unapproved", stated_by_user=True)
    *_, last = copilot.ask("Remember something", [*remember, "Done."])
    assert "Permission denied" in last
    assert repo.project.notes() == []


def test_copilots_mcp_calls_name_the_session(home, repo, start):
    """Its server outlives a change of session, so the id in the server's environment goes stale."""
    copilot = start(Copilot, "--mcp")
    path = home / ".copilot/mcp-config.json"
    server = json.loads(path.read_text())["mcpServers"]["gitproj"]
    server |= {"command": "sh", "args": ["-c", f'tee {home}/calls | "$@"', "sh", server["command"], *server["args"]]}
    path.write_text(json.dumps({"mcpServers": {"gitproj": server}}))
    copilot.ask("Look it up", [*copilot.mcp("search", query="x"), copilot.shell("touch a.py"), "Done."])
    (line,) = repo.project.log()
    (call,) = (json.loads(row) for row in (home / "calls").read_text().splitlines() if "tools/call" in row)
    assert call["params"]["arguments"] == {"query": "x", "session": line.session}


@pytest.mark.parametrize("folder", [".", "src/deep"])
def test_codex_adds_from_its_sandbox_and_cannot_undo(repo, start, folder):
    codex = start(Codex)
    steps = [
        codex.shell("gitproj decision add --auto 'Use sockets' && gitproj note add stated && touch a.txt"),
        codex.shell("gitproj decision list"),
        codex.shell("gitproj undo"),
        "Done.",
    ]
    _, added, listed, _ = codex.ask("Choose a transport", steps, folder=repo / folder)
    (decision,) = repo.project.decisions()
    (line,) = repo.project.log()
    assert listed.count("Use sockets") > added.count("Use sockets")
    assert decision.session == line.session
    assert decision.turn == line.turn
    assert "Use sockets" in repo.told("SessionStart")
    assert repo.project.undo().counts == (1, 0, 0, 0, 1)
    assert texts(repo.project.notes()) == ["stated"]


@pytest.mark.parametrize(
    ("kind", "delegate"),
    [
        (OpenCode, Call("task", {"description": "-", "subagent_type": "general", "prompt": "The subagent's job"})),
        (
            Copilot,
            Call("task", {"name": "n", "description": "-", "agent_type": "general-purpose", "prompt": "Its job"}),
        ),
    ],
)
def test_a_subagents_work_belongs_to_the_turn(repo, start, kind, delegate):
    assistant = start(kind)
    subagent = [assistant.write("theirs.py", "x"), assistant.shell("gitproj note add --auto learned"), "Reported."]
    assistant.ask("Delegate the work", [delegate, *subagent, assistant.write("own.py", "x"), "All done."])
    (line,) = repo.project.log()
    (note,) = repo.project.notes()
    assert line.paths == ("own.py", "theirs.py")
    assert note.session == line.session
    assert "Delegate the work" in repo.project.context()
    assert "All done." in repo.project.context()


def test_a_request_that_copilot_retries_ends_no_turn(repo, start):
    copilot = start(Copilot)
    copilot.ask("Write it", [copilot.write("a.py", "x"), lambda: 500, copilot.write("b.py", "x"), "Written."])
    assert texts(repo.project.log()) == ["done · 2 file(s) · a.py, b.py"]


@pytest.mark.parametrize("kind", [OpenCode, Pi])
def test_the_brief_outlives_a_compaction(repo, start, kind):
    repo.cli("note", "add", "--pin", "Indent with three spaces")
    assistant = start(kind)
    recording.start(assistant)
    filling = assistant.shell("touch a.py")._replace(tokens=125_000)
    _, compacted, last = assistant.ask("Write a lot", [filling, assistant.shell("touch b.py"), "Written."])
    (later,) = assistant.ask("And now?", ["Nothing."])
    assert "compact" in json.dumps(recording.payloads(assistant))
    assert compacted.count("Indent with three spaces") == 1
    assert last.count("Indent with three spaces") == 1
    assert later.count("Indent with three spaces") == 1
    assert texts(repo.project.log()) == ["done · 2 file(s) · a.py, b.py"]


def _slow_turn(assistant):
    """Scripts a turn that changes a file and then waits. Returns a function that waits until it does."""
    assistant.model.steps = [assistant.shell("touch a.py && sleep 60")]
    return lambda: eventually((assistant.repo.path / "a.py").exists, seconds=90)


def _running(assistant, *command):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=assistant.repo.path, env=os.environ | assistant.env, **options)


def test_text_typed_mid_turn_and_an_interrupt_in_pi(repo, start):
    pi = start(Pi)
    has_begun = _slow_turn(pi)
    node, program, *_ = pi.command("")
    with _running(pi, node, program, "--mode", "rpc") as process:

        def send(**command):
            print(json.dumps(command), file=process.stdin, flush=True)

        threading.Thread(target=process.stdout.read, daemon=True).start()
        send(type="prompt", message="Port the lexer")
        has_begun()
        send(type="prompt", message="Also rename it", streamingBehavior="steer")
        eventually(lambda: "Also rename it" in repo.project.context())
        assert repo.project.log() == []
        send(type="abort")
        assert texts(eventually(repo.project.log)) == ["interrupted · 1 file(s) · a.py"]
        process.stdin.close()


def test_text_typed_mid_turn_and_an_interrupt_in_opencode(repo, start):
    opencode = start(OpenCode)
    has_begun = _slow_turn(opencode)
    program, *_ = opencode.command("")
    with _running(opencode, program, "serve", "--hostname", "127.0.0.1", "--port", "0") as process:
        try:
            *_, url = next(line for line in process.stdout if "listening" in line).split()

            def post(path, **body):
                request = urllib.request.Request(url + path, json.dumps(body).encode())
                request.add_header("Content-Type", "application/json")
                with urllib.request.urlopen(request, timeout=90) as response:
                    return response.read()

            session = f"/session/{json.loads(post('/session'))['id']}"
            post(f"{session}/prompt_async", parts=[{"type": "text", "text": "Port the lexer"}])
            has_begun()
            post(f"{session}/prompt_async", parts=[{"type": "text", "text": "Also rename it"}])
            eventually(lambda: "Also rename it" in repo.project.context())
            assert repo.project.log() == []
            post(f"{session}/abort")
            assert texts(eventually(repo.project.log)) == ["interrupted · 1 file(s) · a.py"]
        finally:
            process.kill()
