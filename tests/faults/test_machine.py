"""The machine lets gitproj down. Hooks exit 0 all the same, and commands name the cause."""

import json
import os
import resource
import shutil
import subprocess
import sys

import pytest

from gitproj import clock
from gitproj.state import registry
from gitproj.state.homes import state_path
from tests.support import GITPROJ, Folder, eventually, texts

# Permissions do not bind root until it gives this up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def needs(*command):
    if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(f"this machine cannot run {command[0]}")


def one_turn(repo, turn, prefix=(), edit=True, **options):
    """Run a turn's hooks as processes, and return what the model was told."""

    def hook(event, **more):
        payload = json.dumps(repo.payload(event, prompt_id=turn, prompt="please do the work", **more))
        done = repo.run(*prefix, *GITPROJ, "hook", "claude", stdin=payload, **options)
        assert done.stderr == ""
        return done.stdout

    told = hook("SessionStart") + hook("UserPromptSubmit")
    path = repo.write(f"{turn}.py") if edit else ""
    assert hook("PostToolUse", tool_name="Write", tool_input={"file_path": str(path)}) + hook("Stop") == ""
    return told


@pytest.fixture
def repo(repo):
    repo.project.add_note("precious")
    return repo


def test_no_file_can_grow(repo):
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))}
    before = repo.entry_files()
    assert "precious" in one_turn(repo, "1", **full)
    assert "File too large" in repo.fails("edit", "precious", "other", **full)
    assert "precious" in repo.out("note", "list", **full)
    assert repo.entry_files() == before


def test_a_disk_that_is_really_full(work):
    needs("unshare", "-rm", "mount", "-t", "tmpfs", "none", work)
    script = """
mount -t tmpfs -o size=1m none small && cd small && export HOME=$PWD/home && mkdir home app && cd app
"$@" track && "$@" note add precious && cat /dev/zero > ../filler
"$@" note add more; echo '{"session": "s", "turn": "1", "files": ["a"]}' | "$@" turn
echo '{"session_id": "s", "hook_event_name": "SessionStart"}' | "$@" hook claude && rm ../filler && ls -A .ankita/notes
"""
    (work / "small").mkdir()
    done = Folder(work).run("unshare", "-rm", "sh", "-c", script, "sh", *GITPROJ)
    assert "error: " in done.stderr.partition("No space left on device")[2]
    turn, hook, left = done.stdout.splitlines()[-3:]
    assert ("No space left" in turn) is True
    assert ("precious" in hook) is True
    assert left.startswith("precious-") is True


def test_a_read_only_project(repo):
    needs(*UNPRIVILEGED, "true")
    repo.run("chmod", "-R", "a-w", ".ankita")
    assert "precious" in one_turn(repo, "1", UNPRIVILEGED)
    assert "Permission denied" in repo.run(*UNPRIVILEGED, *GITPROJ, "note", "add", "x", code=1).stderr
    repo.run("chmod", "-R", "u+w", ".ankita")
    one_turn(repo, "2")
    assert repo.logged() == [["1.py"], ["2.py"]]


def test_a_sandbox_that_may_write_neither_the_state_folder_nor_git(repo, home):
    needs(*UNPRIVILEGED, "true")
    repo.turn("undone", "1", todo=["regret"])
    repo.project.undo()
    repo.run("chmod", "-R", "a-w", home, ".git")

    def sandboxed(*arguments, code=0):
        return repo.run(*UNPRIVILEGED, *GITPROJ, *arguments, code=code)

    sandboxed("todo", "add", "added inside")
    for command in ("todo list", "context", "search inside"):
        assert "added inside" in sandboxed(*command.split()).stdout
    assert "2 entries waiting" in sandboxed("status").stdout
    for command in ("undo", "redo", "stage", "restore"):
        assert "outside the sandbox" in sandboxed(command, code=1).stderr
    assert "precious" in one_turn(repo, "1", UNPRIVILEGED)
    repo.run("chmod", "-R", "u+w", home, ".git")
    repo.project.todos()
    repo.git("clean", "-fdx")
    assert repo.out("restore") == "restored 2 entries\n"


@pytest.mark.parametrize("fate", ["deleted", "garbage", "truncated", "a file"])
def test_the_state_folder_is(repo, fate):
    one_turn(repo, "1")
    for path in [path for path in Folder(state_path()).path.rglob("*") if path.is_file()]:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 3] if fate == "truncated" else b"garbage" * 999)
    if fate in ("deleted", "a file"):
        shutil.rmtree(state_path())
    if fate == "a file":
        Folder(os.path.dirname(state_path())).write("gitproj")
    assert repo.turn("s1", "1", ["again"]).skipped == "duplicate"
    assert "precious" in one_turn(repo, "2")
    assert texts(repo.json("note", "list")) == ["precious"]
    if fate != "a file":
        assert repo.json("undo")["worklog"] == 2


@pytest.mark.parametrize("content", ["{", "[]", '{"projects": [{"id": "../x"}]}', '{"projects": 3}', '{"format": 2}'])
def test_a_broken_registry(repo, content):
    path = Folder(os.path.dirname(registry.path())).write("registry.json", content)
    assert one_turn(repo, "1") == ""
    for command in ("status", "track", "list"):
        assert "registry.json" in repo.fails(command)
    assert "registry.json" in repo.cli("doctor", code=1).stdout
    assert path.read_text() == content


def test_a_clock_that_was_set_back(repo, monkeypatch):
    repo.turn("first", "1", ["a"])
    monkeypatch.setattr(clock, "now", lambda: "2001-01-01T00:00:00.000000Z")
    repo.prompt("1", session="second")
    repo.write("b")
    repo.stop("1", session="second")
    assert repo.logged() == [["a"], ["b"]]
    assert repo.project.undo().session == "second"


def test_git_is_missing(repo):
    env = {"PATH": "/nowhere"}
    assert "precious" in one_turn(repo, "1", env=env)
    assert repo.logged() == [["1.py"]]
    repo.cli("note", "add", "still works", env=env)
    assert "cannot run git" in repo.fails("commit", env=env)


def test_git_hangs_and_no_child_is_left(work, repo):
    needs("ps", "-p", "1")
    Folder(work).write("bin/git", f"#!/bin/sh\nsleep 600 &\necho $! >> {work}/children\nwait\n").chmod(0o755)
    assert "precious" in one_turn(repo, "1", env={"PATH": f"{work}/bin:{os.environ['PATH']}"})
    assert repo.logged() == [["1.py"]]
    assert "did not finish" in repo.cli("doctor", code=1).stdout
    for child in (work / "children").read_text().split():
        eventually(
            lambda child=child: repo.run("ps", "-o", "stat=", "-p", child, code=None).stdout.strip()[:1] in ("", "Z")
        )


def test_no_module_needs_posix_to_load(repo):
    script = """
import importlib, os, pkgutil, signal, sys
import filelock, gitproj, mcp.server.mcpserver, pygit2, textual.app, typer
for name in ("fcntl", "pwd", "grp", "termios", "tty", "pty", "resource"):
    sys.modules[name] = None
del os.killpg, os.O_NOFOLLOW, os.O_NONBLOCK, os.fork, os.getpgrp, signal.SIGKILL, signal.SIGHUP
print(len([importlib.import_module(found.name) for found in pkgutil.walk_packages(gitproj.__path__, "gitproj.")]))
"""
    assert int(repo.run(sys.executable, "-c", script).stdout) > 50
