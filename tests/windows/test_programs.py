import json
import os
import shutil
import subprocess
import sys

import pytest

from gitproj.errors import GitprojError
from gitproj.git.run import Git
from gitproj.process import command_line
from gitproj.session import model
from gitproj.store.files import remove
from tests.support import Folder, eventually, texts


def python_command(script):
    return subprocess.list2cmdline([sys.executable, script])


@pytest.fixture
def tools(work, monkeypatch):
    tools = Folder(work / "my tools")
    monkeypatch.setenv("PATH", str(tools.path), prepend=os.pathsep)
    return tools


def test_a_git_exe_in_the_repository_is_not_run(work, monkeypatch):
    shutil.copy(shutil.which("hostname"), work / "git.exe")
    monkeypatch.setenv("PATH", ".", prepend=os.pathsep)
    assert b"git version" not in subprocess.run(["git", "version"], capture_output=True).stdout
    assert Git(str(work)).text("version").startswith("git version")


def test_output_of_git_that_is_not_utf8_is_read(work):
    (work / "latin").write_bytes(b"[a]\nb = caf\xe9\n")
    assert Git(str(work)).text("config", "--file", "latin", "a.b").startswith("caf")


def test_run_finds_a_cmd_program_but_not_in_the_working_folder(plain, tools):
    tools.write("agent.cmd", "@echo work>made.txt\r\n@exit /b 3\r\n")
    plain.write("agent.cmd", "@exit /b 9\r\n")
    plain.cli("run", "--", "agent", code=3)
    assert plain.logged() == [["made.txt"]]


def test_run_tells_the_exit_code_of_ctrl_c(plain):
    script = "import ctypes; open('made.txt', 'w').close(); ctypes.windll.kernel32.ExitProcess(-0x3FFFFEC6)"
    plain.cli("run", "--", sys.executable, "-c", script, code=0xC000013A)
    assert [line.outcome for line in plain.project.log()] == ["interrupted"]


def test_a_cmd_program_gets_its_arguments_as_they_are(tools):
    script = tools.write("show.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    program = str(tools.write("show.cmd", f"@{python_command(script)} %*\r\n"))
    arguments = ["a&b", "x|y>z", "two words", "", "C:\\my folder\\", "HEAD^"]
    assert json.loads(subprocess.check_output(command_line(program, arguments))) == arguments
    with pytest.raises(OSError, match="line break"):
        command_line(program, ["a\nb"])


def test_a_quoted_editor(plain, tools):
    editor = tools.write("ed.cmd", '@echo %~1>"%~2"\r\n')
    plain.project.add_note("Old")
    plain.cli("edit", "Old", env={"EDITOR": f'"{editor}" "New words"'})
    assert texts(plain.project.notes()) == ["New words"]


def test_a_timeout_ends_the_model_command(work, tools, monkeypatch):
    """The model holds a file open, which Windows lets nobody remove until it has ended."""
    held = work / "held"
    script = tools.write("slow.py", f"import time; file = open({str(held)!r}, 'w'); time.sleep(600)")
    monkeypatch.setenv("GITPROJ_MODEL_COMMAND", python_command(script))
    monkeypatch.setenv("GITPROJ_MODEL_TIMEOUT", "8")
    with pytest.raises(GitprojError, match="did not answer"):
        model.ask("Anything?")
    assert held.exists()
    remove(str(held))


def test_extraction_goes_on_after_the_hook_has_ended(plain, work, tools, monkeypatch):
    reply = json.dumps({"decisions": [{"text": "Carts live in Redis → 日本語", "quote": "keep carts in Redis"}]})
    waiting = f"import os, time\nwhile not os.path.exists({str(work / 'go')!r}): time.sleep(0.1)\nprint({reply!r})"
    monkeypatch.setenv("GITPROJ_MODEL_COMMAND", python_command(tools.write("model.py", waiting)))
    monkeypatch.setenv("PROJECT_INLINE_CONSOLIDATION", "on")
    journal = "user: We will keep carts in Redis from now on. " + "The rest is small talk. " * 20
    try:
        # This returns only once nothing holds the pipes of `turn`.
        plain.cli("turn", stdin=json.dumps({"session": "s", "turn": "1", "files": ["a.py"], "journal": journal}))
        assert plain.project.decisions() == []
    finally:
        (work / "go").touch()
    assert texts(eventually(plain.project.decisions, 90)) == ["Carts live in Redis → 日本語"]
