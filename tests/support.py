"""Real folders, real git and real processes, behind a few short verbs."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gitproj
from gitproj.serve.programs import answer_hook

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
GITPROJ = [sys.executable, "-E", "-P", "-m", "gitproj"]
# GITPROJ_TEST_GIT names a folder with another git, to run the same tests on it.
PATH = os.pathsep.join(filter(None, [os.environ.get("GITPROJ_TEST_GIT"), os.environ["PATH"]]))
WINDOWS = sys.platform == "win32"
_WINDOWS_NEEDS = {name: os.environ.get(name, "") for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP")}
_GIT_CONFIG = """\
[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
"""
# In pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" + "k1L2m3N4o5P6q7R8"


def scratch_environment(home):
    home.mkdir(parents=True)
    (home / ".gitconfig").write_text(_GIT_CONFIG, newline="")
    environment = {"HOME": str(home), "PATH": PATH, "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}
    if WINDOWS:
        environment |= _WINDOWS_NEEDS
        environment["USERPROFILE"] = str(home)
        # Under the folders that tests expect on Linux.
        environment["APPDATA"] = str(home / ".config")
        environment["LOCALAPPDATA"] = str(home / ".local/state")
    return environment


def needs_git(*version):
    said = subprocess.run(["git", "version"], env={"PATH": PATH}, capture_output=True, text=True).stdout
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < version:
        pytest.skip(f"needs git {'.'.join(map(str, version))}; set GITPROJ_TEST_GIT to a folder that has it")


def texts(entries):
    return [entry["text"] if isinstance(entry, dict) else entry.text for entry in entries]


def bytes_under(*folders):
    return b"".join(path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file())


def tree(folder):
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in Path(folder).rglob("*")}


def eventually(check, seconds=30):
    give_up = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.05)
    return result


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.store = self.path / ".ankita"

    def __truediv__(self, name):
        return Folder(self.path / name)

    def run(self, *command, stdin="", code=0, env=None, **options):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            env=os.environ | (env or {}),
            timeout=120,
            **options,
        )
        assert code in (None, done.returncode), f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}"
        assert "Traceback" not in done.stderr
        assert "this is a bug" not in done.stderr, done.stderr
        return done

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options).stdout.rstrip()

    def cli(self, *arguments, **options):
        return self.run(*GITPROJ, *arguments, **options)

    def out(self, *arguments, **options):
        return self.cli(*arguments, **options).stdout

    def fails(self, *arguments, **options):
        return self.cli(*arguments, code=1, **options).stderr

    def json(self, *arguments, **options):
        return json.loads(self.out(*arguments, "--json", **options))

    def write(self, name, content="changed\n"):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def commit(self, name="code.py", content=None, message="Change code"):
        self.write(name, content or os.urandom(8).hex())
        self.git("add", name)
        self.git("commit", "-qm", message)
        return self.git("rev-parse", "HEAD")

    def init(self, *options):
        self.git("init", "-q", *options)
        self.commit("README.md", f"{self.path}\n", "Start")
        return self

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Folder(path)

    def track(self, name=None):
        gitproj.Project.track(self.path, name=name)
        return self

    @property
    def project(self):
        return gitproj.Project(self.path)

    def status(self):
        return self.git("status", "--porcelain", "-uall")

    def entry_files(self):
        return {path.relative_to(self.store).as_posix(): path.read_bytes() for path in self.store.glob("*/*.yaml")}

    def turn(self, session, turn, files=(), todo=(), done=(), **more):
        checklist = [{"content": text, "status": "pending"} for text in todo]
        checklist += [{"content": text, "status": "completed"} for text in done]
        result = gitproj.maintain_turn(session, turn, files=files, checklist=checklist, cwd=self.path, **more)
        assert result.error is None
        return result

    def payload(self, event, session="s1", **more):
        return {"session_id": session, "cwd": str(self.path), "hook_event_name": event, **more}

    def hook(self, event, session="s1", host="claude", **more):
        return answer_hook(host, self.payload(event, session, **more))

    def told(self, event, session="s1", **more):
        """What a hook gives the model."""
        return self.hook(event, session, **more).get("hookSpecificOutput", {}).get("additionalContext", "")

    def prompt(self, turn, prompt="Please work on the parser", session="s1", **more):
        return self.told("UserPromptSubmit", session, prompt_id=turn, prompt=prompt, **more)

    def stop(self, turn, reply="Done.", session="s1", **more):
        assert self.hook("Stop", session, prompt_id=turn, last_assistant_message=reply, **more) == {}

    def logged(self):
        return [list(line.paths) for line in self.project.log()]
