import json
import sys

import pytest

from gitproj.assistants import registry
from gitproj.errors import GitprojError
from gitproj.serve.programs import answer_hook
from gitproj.session.transcript import read_transcript
from gitproj.setup.install import install, uninstall
from gitproj.setup.wiring import wiring
from gitproj.state import failures
from tests.support import FIXTURES


def test_one_module_and_one_line_add_an_assistant(repo, home, monkeypatch):
    monkeypatch.setitem(registry.MODULES, "made-up", "tests.assistants.made_up")
    monkeypatch.chdir(repo.path)
    repo.project.add_note("Indent with three spaces", pin=True)

    assert install("made-up").changed
    assert sys.executable in (home / ".made-up/hooks.ini").read_text()
    assert wiring("made-up").problem == "wave at it"

    assert "three spaces" in answer_hook("made-up", {"what": "hello", "chat": "c1"})["whisper"]
    answer_hook("made-up", {"what": "ask", "chat": "c1", "words": "Write the parser"})
    repo.write("parser.py")
    assert answer_hook("made-up", {"what": "bye", "chat": "c1"}) == {}
    assert repo.logged() == [["parser.py"]]
    assert wiring("made-up").problem is None

    said, _ = read_transcript("made-up", str(repo.write("chat.jsonl", '{"who": "user", "words": "hi"}\n')), 0)
    assert said == "user: hi"
    monkeypatch.setenv("MADE_UP_CHAT", "c1")
    assert registry.shells() == [("made-up", "c1")]
    assert repo.project.undo().counts[0] == 1

    assert uninstall("made-up").changed
    assert not (home / ".made-up").exists()


@pytest.mark.parametrize("action", [registry.get, install, uninstall, wiring])
def test_an_unknown_name_is_an_error(home, action):
    with pytest.raises(GitprojError, match="no assistant is called 'cursor'"):
        action("cursor")
    assert [path.name for path in home.iterdir()] == [".gitconfig"]


def test_the_command_names_the_choices(repo):
    assert "claude, codex" in repo.cli("install", "claude", "cursor", code=2).stderr
    assert not wiring("claude").wired


@pytest.mark.parametrize("host", registry.names())
def test_a_hook_loads_only_its_own_assistant(repo, host):
    script = f"""
import json, sys
from gitproj.serve.programs import answer_hook
for line in sys.stdin:
    answer_hook({host!r}, json.loads(line))
print(*sys.modules)
"""
    payloads = (FIXTURES / "hosts" / host / "payloads.jsonl").read_text().replace('"/repo', f'"{repo.path}')
    loaded = set(repo.run(sys.executable, "-c", script, stdin=payloads).stdout.split())
    assert loaded & set(registry.MODULES.values()) == {registry.MODULES[host]}
    assert "gitproj.assistants.plan" not in loaded


def test_a_hooks_failure_keeps_its_traceback(repo):
    assert repo.out("hook", "claude", stdin=json.dumps({"hook_event_name": "Stop"})) == ""
    (failure,) = failures.recent(repo.project.id)
    assert "answer_hook" in failure.traceback
