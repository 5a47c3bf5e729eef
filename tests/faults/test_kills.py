"""Each operation is killed before each of its writes, and then run again."""

import itertools
import json
import os
import re
import shutil
import sqlite3
import sys
import traceback
from contextlib import suppress

import pytest

from gitproj import GitprojError
from gitproj.memory.detect import detect
from gitproj.setup.install import install, uninstall
from gitproj.store.parse import parse_file
from gitproj.transfer import importers
from tests.support import FIXTURES, texts

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
KILLED = 9


def killed_at(step, operation):
    """Whether the operation had that many steps: renames, removals, runs of git, and database commits."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, KILLED)
        return code == KILLED
    steps, connect = itertools.count(), sqlite3.connect

    def count(is_step):
        if is_step and next(steps) == step:
            os._exit(KILLED)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda statement: count(statement == "COMMIT"))
        return connection

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: count(event in ("os.rename", "os.remove", "subprocess.Popen")))
    try:
        operation()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def outcome(repo):
    """Everything that should be the same however often the operation was killed."""
    entries = sorted(
        (entry["kind"], entry["entry"].get("text", ""), entry["entry"].get("paths")) for entry in exported(repo)
    )
    names = [re.sub(r"/.*", "", name.removeprefix(".ankita/")) for name in repo.git("ls-files").splitlines()]
    states = sorted(line[:2] for line in repo.status().splitlines())
    return entries, names, states, len(repo.entry_files()), "regret" in repo.git("log", "-p")


def exported(repo):
    from gitproj.transfer.export import as_json

    checkout = detect(str(repo.path)).checkout()
    return as_json(checkout, checkout.load())["entries"]


def every_kill(tmp_path_factory, work, operation):
    """Yields after each kill, with the folders as the kill left them."""
    saved = shutil.copytree(work, tmp_path_factory.mktemp("saved") / "work")
    for step in itertools.count():
        for child in work.iterdir():
            shutil.rmtree(child)
        shutil.copytree(saved, work, dirs_exist_ok=True)
        was_killed = killed_at(step, operation)
        yield step
        if not was_killed:
            assert step >= 3
            return


@pytest.mark.parametrize("name", ["turn", "undo", "redo", "stage", "rewrite", "import"])
def test_a_kill_at_every_step(tmp_path_factory, work, repo, name):
    def redo():
        with suppress(GitprojError):  # the killed run may have got as far as finishing
            repo.project.redo()

    operation = {
        "turn": lambda: repo.turn("new", "1", ["c"], todo=list("123456"), done=["typed"]),
        "undo": lambda: repo.project.undo(),
        "redo": redo,
        "stage": lambda: repo.project.stage(),
        "rewrite": lambda: repo.project.undo(rewrite=True),
        "import": lambda: importers.import_batch(
            detect(str(repo.path)).checkout(), importers.read(str(FIXTURES / "import/TODO.md"), "")
        ),
    }[name]
    repo.project.add_todo("typed")
    repo.turn("other", "1", ["a"])
    repo.turn("s", "1", ["regret"], todo=["regret it"])
    repo.project.commit()
    repo.turn("s", "2", ["b"], done=["typed"] * (name != "turn"))
    repo.turn("s", "3", ["b2"])
    before = outcome(repo)
    if name == "redo":
        repo.project.undo()
    outcomes, tips = [], {repo.git("rev-parse", "HEAD")}
    for _ in every_kill(tmp_path_factory, work, operation):
        for file, data in repo.entry_files().items():
            assert parse_file(file, data).entries
        assert "typed" in texts(repo.project.todos(all=True))
        assert repo.git("rev-parse", "HEAD") in tips or "regret" not in repo.git("log", "-p")
        operation()
        outcomes.append(outcome(repo))
        if name == "undo":
            repo.project.redo()
            assert outcome(repo) == before
        repo.project.stage()
        assert "gitproj-tmp" not in repo.git("ls-files")
    assert outcomes == outcomes[-1:] * len(outcomes)
    assert (outcomes[-1] == before) == (name == "redo")


def test_a_kill_at_every_step_of_install(tmp_path_factory, work, home):
    (home / ".codex").mkdir()
    (hooks := home / ".codex/hooks.json").write_text(typed := '{"hooks": {"Stop": []}}')
    for _ in every_kill(tmp_path_factory, work, lambda: install("codex", mcp=True)):
        json.loads(hooks.read_text())
        install("codex", mcp=True)
        assert hooks.read_text().count("gitproj hook codex") == 6
        uninstall("codex")
        assert hooks.read_text() == typed
        assert (home / ".codex/config.toml").exists() is False
