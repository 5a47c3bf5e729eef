import os
import subprocess
import sys

import pytest

from gitproj.process import find_program, kill_tree, start_detached, start_tree
from tests.support import eventually

SCRIPT = "tool.cmd" if sys.platform == "win32" else "tool"


def put_tool(folder):
    folder.mkdir(exist_ok=True)
    (folder / SCRIPT).write_text("")
    (folder / SCRIPT).chmod(0o755)
    return str(folder / SCRIPT)


def test_a_program_is_never_taken_from_the_working_folder(work, monkeypatch):
    put_tool(work)
    put_tool(work / "relative")
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", "relative", str(work / "bin")]))
    with pytest.raises(FileNotFoundError, match="tool"):
        find_program("tool")
    installed = put_tool(work / "bin")
    assert find_program("tool") == installed


def test_a_name_with_a_folder_is_a_path(work):
    assert put_tool(work / "bin") == find_program("bin/tool")


def test_kill_tree_ends_the_children_too():
    child = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(flush=True); time.sleep(300)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], stdout=sys.stdout)"
    with start_tree([sys.executable, "-c", parent], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        kill_tree(process)
        # The pipe closes only when the child has gone.
        rest, _ = process.communicate(timeout=60)
    assert rest == b""


def test_a_detached_program_outlives_its_starter_and_holds_no_pipe(work):
    waiter = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)\nopen('done', 'w').close()"
    starter = f"import sys, {start_detached.__module__} as p; p.start_detached([sys.executable, '-c', {waiter!r}], '.')"
    try:
        said = subprocess.run([sys.executable, "-Werror", "-c", starter], capture_output=True, timeout=60).stderr
    finally:
        (work / "go").touch()
    assert said == b""
    eventually((work / "done").exists)
