"""What holds for every assistant."""

import itertools
import os

import pytest

from tests.e2e import recording
from tests.e2e.assistants import ALL, REPLIES, Codex, Pi
from tests.support import Folder, eventually, texts

SAVING = os.environ.get("GITPROJ_SAVE_FIXTURES")
each_assistant = pytest.mark.parametrize("kind", ALL)


@each_assistant
def test_brief_turns_checklist_and_undo(repo, start, kind):
    repo.cli("note", "add", "--pin", "Indent with three spaces")
    repo.cli("todo", "add", "update readme")
    before = repo.entry_files()
    assistant = start(kind)
    if SAVING:
        recording.start(assistant)
    first, second = assistant.turns()
    opening, *_ = assistant.ask("Write the greeting program", first)
    resumed, *_ = assistant.ask("Now finish the README", second)
    if SAVING:
        recording.save(assistant)
    assert opening.count("Indent with three spaces") == 1
    assert repo.logged() == [["README.md", "hello.py"], ["sub/note.txt"]]
    assert texts(repo.project.todos()) == (["Add tests"] if kind.has_checklist else ["update readme"])
    assert "The user asked: Now finish the README" in repo.project.context()
    assert REPLIES[1] in repo.project.context()
    assert ".ankita" not in repo.status()
    assert "last fired just now" in repo.out("status")
    assert repo.project.undo().counts == ((2, 1, 1, 0, 0) if kind.has_checklist else (2, 0, 0, 0, 0))
    assert repo.entry_files() == before
    assert resumed.count("Indent with three spaces") == 1


@each_assistant
def test_the_project_command(work, repo, start, kind):
    other = Folder(work / "other").track()
    other.project.add_note("a fact about the other", pin=True)
    assistant = start(kind)
    assistant.ask("Change the README", [assistant.shell("echo x >> README.md"), "Changed."])
    # pi carries out a command with no call to the model, which hears of it with the next prompt.
    report = [] if kind is Pi else ["Done."]
    sent = assistant.ask(f"{kind.slash} undo", report) + assistant.ask(f"{kind.slash} other", report)
    sent += assistant.ask("Remember this", [assistant.shell("gitproj note list > listed"), "Listed."])
    assert "undid 1 automatic entry" in sent[0]
    assert "a fact about the other" in sent[1]
    assert "a fact about the other" in (repo.path / "listed").read_text()
    assert repo.logged() == []


@each_assistant
def test_entries_from_its_shell_and_from_mcp_belong_to_the_turn(repo, start, kind):
    assistant = start(kind, "--mcp")
    line = "gitproj decision add --auto chosen && gitproj note add stated && echo x > a.txt"
    remember = assistant.mcp("remember", kind="decision", text="Use sockets", stated_by_user=False)
    *_, last = assistant.ask("Choose a transport", [*remember, assistant.shell(line), "Chosen."])
    assert "Recorded as decision" in last
    (logged,) = repo.project.log()
    for decision in repo.project.decisions():
        assert decision.source.kind == "auto-assistant"
        assert decision.session == logged.session
        assert decision.turn == logged.turn
    assert repo.project.undo(turn="last").counts == (1, 0, 0, 0, 2)
    assert texts(repo.project.notes()) == ["stated"]


@pytest.mark.parametrize("kind", [kind for kind in ALL if kind is not Codex])
def test_undo_in_its_shell_takes_its_own_session(repo, start, kind):
    assistant = start(kind)

    def after_another_session_wrote():
        repo.turn("another", "1", ["theirs.py"])
        return assistant.shell("gitproj undo")

    steps = [assistant.shell("gitproj note add --auto mistaken"), after_another_session_wrote, "Undone."]
    *_, last = assistant.ask("Take that back", steps)
    assert "undid 1 automatic entry" in last
    assert repo.project.notes() == []
    assert repo.logged() == [["theirs.py"]]


@each_assistant
def test_what_was_said_is_a_journal(work, repo, start, kind):
    answer = '{"decisions": [{"text": "Cache in SQLite", "quote": "we cache in SQLite"}]}'
    (work / "answer").write_text(answer)
    repo.cli("config", "extraction", "on")
    repo.cli("config", "model-command", f"cat > {work}/asked; cat {work}/answer")
    repo.project.add_note("only in the brief", pin=True)
    start(kind).ask("From now on we cache in SQLite. " + "It is settled. " * 30, ["Understood."])
    assert texts(eventually(repo.project.decisions)) == ["Cache in SQLite"]
    assert "only in the brief" not in (work / "asked").read_text()


def test_each_hits_its_limit_and_the_next_continues(repo, start):
    first, *others = [start(kind) for kind in ALL]
    first.ask("Write the greeting program in Esperanto", [*first.checklist(0), first.shell("touch claude"), 400], None)
    for earlier, later in itertools.pairwise([first, *others]):
        steps = [later.shell(f"touch {later.name}"), 400]
        sent, *_ = later.ask(f"Carry on with the part for {later.name}", steps, code=None)
        assert f"Where work stopped ({earlier.name}" in sent
        assert ("in Esperanto" if earlier is first else f"the part for {earlier.name}") in sent
        assert "Add tests" in sent
    outcomes = {line.paths: line.outcome for line in repo.project.log()}
    assert outcomes["claude",] in ("error", "interrupted")  # a headless run may exit before its failure hook
    assert outcomes["opencode",] == outcomes["copilot",] == outcomes["pi",] == "error"


@each_assistant
def test_the_hooks_are_harmless_once_gitproj_is_gone(repo, start, kind):
    assistant = start(kind)
    recording.replace_python(assistant, None)
    _, last = assistant.ask("Say hello", [assistant.shell("echo $((6 * 7))nd"), "Hello."])
    assert "42nd" in last
    assert "stand-in" not in last + assistant.printed.stdout + assistant.printed.stderr
    assert "which is gone" in repo.out("status")
