"""Commands run in this process, which is many times quicker, and the scenes that several test files share."""

import io
import os
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from gitproj.__main__ import split_project
from gitproj.cli import app, common
from gitproj.store.entry import Entry, Kind, Source
from gitproj.store.render import entry_file
from tests.support import Folder

AT = "2027-01-04T10:00:00.000000Z"
# Every word that a stranger chose has this in it.
EVIL = "xevil"


class Ran(NamedTuple):
    code: int
    # Both streams.
    said: str


def run(folder, *arguments, session=None, env=None):
    """As a person types it or, with `session`, as Claude Code does in that session's shell."""
    variables = (env or {}) | ({"CLAUDE_CODE_SESSION_ID": session} if session else {})
    said = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    code = 0
    common.caller.cache_clear()
    common.chosen.checkout = None
    project, rest = split_project(list(map(str, arguments)))
    with chdir(folder.path), mock.patch.dict(os.environ, variables), redirect_stdout(said), redirect_stderr(said):
        try:
            app.run(rest, project)
        except SystemExit as stop:
            code = stop.code or 0
    said.seek(0)
    ran = Ran(code, said.read())
    assert "this is a bug" not in ran.said, ran.said
    return ran


def says(folder, *arguments, **options):
    ran = run(folder, *arguments, **options)
    assert ran.code == 0, ran.said
    return ran.said


def put(folder, kind, entry_id, text="", source=None, **more):
    """An entry's file, as another clone's gitproj wrote it."""
    file = entry_file(Entry(entry_id, Kind(kind), AT, text, **more).tagged(source and Source(*source)))
    return folder.write(f".ankita/{file.name}", file.data)


def commit_store(folder, message="Change memory"):
    folder.git("add", "-f", "--", ".ankita/*.yaml")
    folder.git("commit", "-qm", message)


def worktree(repo, path, branch="side"):
    repo.git("worktree", "add", "-q", "-b", branch, path)
    return Folder(path)


def file_of(folder, entry):
    return folder.store / entry.file


def append(path, typed):
    path.write_text(path.read_text() + typed)
