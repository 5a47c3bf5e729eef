import os
import socket
from pathlib import Path

import pytest

from gitproj.state import failures
from tests.e2e import recording
from tests.e2e.assistants import REPLIES, Claude, Codex, Gemini
from tests.e2e.scripted_model import ScriptedModel
from tests.support import Folder, eventually, texts

MODULES, SAVING = os.environ.get("GITPROJ_ASSISTANTS"), os.environ.get("GITPROJ_SAVE_FIXTURES")
pytestmark = pytest.mark.skipif(not MODULES, reason="drives the real assistants; tests/e2e/run starts it")
each_assistant = pytest.mark.parametrize("kind", [Claude, Codex, Gemini])


@pytest.fixture
def repo(work):
    repo = Folder(work / "app").init()
    repo.cli("track", "--yes")
    return repo


@pytest.fixture
def start(repo, home):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], (
        "a real assistant runs only where it can reach nothing"
    )
    model = ScriptedModel()

    def start(kind, *options, record=False):
        assistant = kind(Path(MODULES), model, repo, home)
        repo.cli("install", kind.name, *options)
        if record:
            recording.start(assistant)
        assistant.approve_hooks()
        return assistant

    yield start
    model.shutdown()
    assert failures.recent(repo.project.id) == []


@each_assistant
def test_brief_turns_checklist_and_undo(repo, start, kind):
    repo.cli("note", "add", "--pin", "Indent with three spaces")
    repo.cli("todo", "add", "update readme")
    before = repo.entry_files()
    assistant = start(kind, record=SAVING)
    first, second = assistant.turns()
    sent = assistant.ask("Write the greeting program", first)
    assert sent[0].count("Indent with three spaces") == 1
    assistant.ask("Now finish the README", second)
    if SAVING:
        recording.save(assistant)
    assert repo.logged() == [["README.md", "hello.py"], ["sub/note.txt"]]
    assert texts(repo.project.todos()) == ["Add tests"]
    assert REPLIES[1] in repo.project.context()
    assert ".ankita" not in repo.status()
    assert "last fired just now" in repo.out("status")
    assert repo.project.undo().counts == (2, 1, 1, 0, 0)
    assert repo.entry_files() == before


@each_assistant
def test_the_project_command(work, repo, start, kind):
    other = Folder(work / "other").track()
    other.project.add_note("a fact about the other")
    assistant = start(kind)
    assistant.ask("Change the README", [assistant.shell("echo x >> README.md"), "Changed."])
    assert "undid 1 automatic entry" in assistant.ask(f"{kind.slash} undo", ["Undone."])[0]
    assert "a fact about the other" in assistant.ask(f"{kind.slash} other", ["Switched."])[0]
    assistant.ask("Remember this", [assistant.shell("gitproj note list"), "Listed."])
    assert "a fact about the other" in assistant.model.requests[-1].rpartition("gitproj note list")[2]
    assert repo.logged() == []


@each_assistant
def test_the_assistant_records_from_its_shell(repo, start, kind):
    assistant = start(kind)
    steps = [
        assistant.shell("gitproj decision add --auto chosen && gitproj note add stated && echo x > a.txt"),
        "Noted.",
    ]
    assistant.ask("Decide something", steps)
    assert repo.project.undo(turn="last").counts == (1, 0, 0, 0, 1)
    assert texts(repo.project.notes()) == ["stated"]


@each_assistant
def test_mcp_entries_carry_the_session(repo, start, kind):
    assistant = start(kind, "--mcp")
    remember = assistant.mcp("remember", kind="decision", text="Use sockets", stated_by_user=False)
    sent = assistant.ask("Choose a transport", [assistant.shell("echo x > a.txt"), *remember, "Chosen."])
    assert "Recorded as decision" in sent[-1]
    (decision,), (line,) = repo.project.decisions(), repo.project.log()
    assert (decision.source.kind, decision.session, decision.turn) == ("auto-assistant", line.session, line.turn)


@each_assistant
def test_the_transcript_is_a_journal(work, repo, start, kind):
    answer = '{"decisions": [{"text": "Cache in SQLite", "quote": "we cache in SQLite"}]}'
    (work / "answer").write_text(answer)
    repo.cli("config", "extraction", "on")
    repo.cli("config", "model-command", f"cat > {work}/asked; cat {work}/answer")
    repo.project.add_note("only in the brief")
    start(kind).ask("From now on we cache in SQLite. " + "It is settled. " * 30, ["Understood."])
    assert texts(eventually(repo.project.decisions)) == ["Cache in SQLite"]
    assert "only in the brief" not in (work / "asked").read_text()


def test_claude_hits_its_limit_and_codex_continues(repo, start):
    claude = start(Claude)
    claude.ask("Write the greeting program in Esperanto", [*claude.turns()[0][:-1], 400], code=None)
    (sent,) = start(Codex).ask("continue", ["Continuing."])
    assert all(part in sent for part in ("in Esperanto", "Update README", "Add tests", "Where work stopped (claude"))
    assert repo.project.log()[0].outcome in ("error", "interrupted")  # a headless run may exit before its failure hook


@each_assistant
def test_the_hooks_are_harmless_once_gitproj_is_gone(repo, start, kind):
    assistant = start(kind)
    assistant.hooks_file.write_text(assistant.hooks_file.read_text().replace("/bin/python", "/gone/python"))
    if kind is Codex:
        assistant.config.write_text(assistant.config.read_text().partition("\n[hooks.state")[0])
        assistant.approve_hooks()
    assert len(assistant.ask("Say hello", ["Hello."])) == 1
    assert "which is gone" in repo.out("status")
