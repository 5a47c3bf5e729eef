"""Tab in a real bash, through the script that typer installs."""

import shlex
import shutil
import sys
from types import SimpleNamespace

import pytest

from gitproj.cli import common, completion
from tests.support import GITPROJ, Folder

pytestmark = pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")


@pytest.fixture
def tab(work, monkeypatch):
    """What bash is offered for the last word of a line."""
    Folder(work / "bin").write("gitproj", f'#!/bin/sh\nexec {shlex.join(GITPROJ)} "$@"\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(work / "bin"), prepend=":")

    def offered(folder, line):
        words = line.split(" ")
        script = f"""
            eval "$(_GITPROJ_COMPLETE=source_bash gitproj)"
            COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
            _gitproj_completion gitproj
            printf '%s\\n' "${{COMPREPLY[@]}}"
        """
        done = folder.run("bash", "--norc", "-c", script)
        assert not done.stderr
        return done.stdout.splitlines()

    return offered


@pytest.fixture
def offers(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(common, "chosen", type(common.chosen)())
    context = SimpleNamespace(params={}, find_root=lambda: context)
    return lambda function, typed="": dict(function(context, typed))


@pytest.mark.parametrize("line", ["gitproj --project ", "gitproj todo list --project a", "gitproj log --project "])
def test_a_project_completes_anywhere_in_the_line(repo, tab, line):
    assert tab(repo, line) == ["app"]


def test_bash_is_always_offered_something_so_that_it_lists_no_files(repo, tab, home):
    assert tab(repo, "gitproj --project READ") == ["READ"]
    next(home.rglob("registry.json")).write_text("not JSON")
    assert tab(repo, "gitproj --project ") == [" "]


def test_each_function_offers_its_own_kind(repo, offers):
    project = repo.project
    note, decision, todo = project.add_note("A note"), project.add_decision("Tabs"), project.add_todo("Open")
    closed = project.add_todo("Closed")
    repo.cli("todo", "done", closed.id)
    repo.turn("s1", "1", ["a.py"], prompt="Fix the parser")
    [line] = project.log()
    assert offers(completion.entries).keys() == {note.id, decision.id, todo.id, closed.id, line.id}
    assert offers(completion.entries, note.id[:6]) == {note.id: "A note"}
    assert offers(completion.open_todos) == {todo.id: "Open"}
    assert offers(completion.closed_todos) == {closed.id: "Closed"}
    assert offers(completion.decisions) == {decision.id: "Tabs"}
    assert offers(completion.sessions) == {"s1": "Fix the parser"}
    assert offers(completion.entries_and_sessions).keys() == offers(completion.entries).keys() | {"s1"}


def test_nothing_offered_can_act_in_a_shell(repo, offers):
    repo.write(".ankita/notes/a.yaml", 'id: "$(touch x)"\ntext: odd id\n')
    repo.write(".ankita/notes/b.yaml", 'id: plain\ntext: "[/red] `ls` $(ls) \\"q\\" \\e[2J"\n')
    assert offers(completion.entries) == {"plain": "/red ls ls q x1b 2J"}
