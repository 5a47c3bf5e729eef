"""What the first release left carries on by itself. fixtures/release-0.1.0/make.py says what was done with it."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from gitproj.errors import StateError
from gitproj.state import failures
from gitproj.state.database import Database
from gitproj.state.homes import state_path
from gitproj.store import entry as entries
from gitproj.store import hashes, parse
from gitproj.store.parse import parse_file
from gitproj.store.render import entry_file
from tests.faults.test_machine import UNPRIVILEGED, needs
from tests.memory.scenes import run, says
from tests.support import FIXTURES, GITPROJ, Folder, texts, tree
from tests.undoing.checkouts import checkout_of

SNAPSHOT = json.loads((FIXTURES / "release-0.1.0/snapshot.json").read_text())


@pytest.fixture
def old(work):
    app = Folder(work / "app")
    app.git("init", "-q")
    app.git("fast-import", "--quiet", stdin="\n".join(SNAPSHOT["history"]))
    app.git("switch", "-q", "feature")
    for name, lines in SNAPSHOT["files"].items():
        path = work / name
        if lines is None:
            path.mkdir(parents=True, exist_ok=True)
            continue
        text = "\n".join(lines).replace("@WORK@", str(work)).replace("@BIN@/python3.14", sys.executable)
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as database:
                database.executescript(text)
        else:
            path.write_text(text)
            path.chmod(0o755 if "/hooks/" in name else 0o644)
    return app


def check_brief(brief):
    for expected in ("Money is stored in cents", "Carts live in Redis", "Ship the invoices", "translate the menu"):
        assert expected in brief
    for unwanted in ("live in files", "regret", "held back"):
        assert unwanted not in brief


def without_times(exported):
    """A typed entry has the time of its file."""
    return [entry["entry"] | {"at": None} for entry in exported]


def test_it_opens_whole(old):
    check_brief(says(old, "context"))
    exported = without_times(json.loads(says(old, "export", "--json"))["entries"])
    assert {entry["id"]: entry for entry in exported} == {
        entry["id"]: entry for entry in without_times(SNAPSHOT["entries"])
    }
    assert "regret" not in says(old, "log", "--all")
    assert "expiry is still missing" in says(old, "why", "cart.py") + says(old, "search", "expiry", "--json")
    assert says(old, "restore") == "nothing is missing\n"
    assert old.status() == "?? cart.py"


def test_its_sessions_go_on(old):
    done = {"taskId": "1", "status": "in_progress"}
    old.hook("PostToolUse", "running", prompt_id="1", tool_name="TaskUpdate", tool_input=done)
    old.write("menu.py")
    old.stop("1", session="running")
    assert old.logged() == [["cart.py"], ["late.py"], ["menu.py"]]
    assert {"Expire old carts", "Translate the menu"} < set(texts(old.project.todos()))
    assert old.turn("finished", "1", ["again.py"]).skipped == "duplicate"
    old.project.undo("finished")
    assert texts(old.project.decisions()) == ["Carts live in files"]
    assert "expiry" not in says(old, "search", "expiry", "--json")
    assert failures.recent(old.project.id) == []


def test_its_last_undo_can_be_redone(old):
    old.project.redo()
    assert ["regret.py"] in old.logged()


def test_its_copies_are_restored(old):
    says(old, "status")
    old.git("clean", "-qfdx")
    says(old, "restore")
    assert texts(old.project.notes()) == ["Money is stored in cents"]


def test_its_git_hooks_still_publish_and_are_brought_up_to_date(old):
    old.commit()
    assert "Money is stored in cents" in old.git("show")
    assert run(old, "doctor", "--fix").code == 0
    old.project.add_note("A later note")
    old.commit()
    assert "A later note" in old.git("show")


def test_it_is_first_met_in_a_sandbox(old, home):
    needs(*UNPRIVILEGED, "true")
    old.run("chmod", "-R", "a-w", home, ".git")
    check_brief(old.run(*UNPRIVILEGED, *GITPROJ, "context").stdout)
    old.run(*UNPRIVILEGED, *GITPROJ, "note", "add", "Added inside")
    old.run("chmod", "-R", "u+w", home, ".git")
    brief = says(old, "context")
    check_brief(brief)
    assert "Added inside" in brief


def test_loading_writes_nothing_but_the_index(repo, home):
    repo.turn("s", "1", ["a.py"], todo=["A step"], prompt="Please")
    repo.write(".ankita/notes/typed.yaml", "- Typed\n")

    def stored():
        return {name: data for name, data in (tree(home) | tree(repo.path)).items() if "/index-" not in name}

    before = stored()
    checkout = checkout_of(repo)
    assert len(checkout.load().entries()) == len(checkout.glance().entries()) == 3
    assert stored() == before


class First(Database):
    MIGRATIONS = ("CREATE TABLE one (a)",)


class Second(Database):
    MIGRATIONS = (*First.MIGRATIONS, "CREATE TABLE two AS SELECT a FROM one")


class Failing(Database):
    MIGRATIONS = (*Second.MIGRATIONS, lambda database: database.run("INSERT INTO missing VALUES (1)"))


def test_migrations_run_once_in_order_and_all_or_none():
    path = state_path("sample.db")
    with closing(First(path)) as first:
        first.run("INSERT INTO one VALUES (1)")
    before = Path(path).read_bytes()
    with closing(Failing(path)) as failing, pytest.raises((StateError, sqlite3.Error)):
        failing.run("INSERT INTO one VALUES (2)")
    assert Path(path).read_bytes() == before
    for _ in range(2):
        with closing(Second(path)) as second:
            assert second.column("SELECT a FROM two") == [1]
    with closing(First(path)) as first, pytest.raises(StateError, match="newer gitproj"):
        first.rows("SELECT a FROM one")


def old_files(folder):
    for name, lines in SNAPSHOT["files"].items():
        if name.startswith(f"app/.ankita/{folder}/"):
            yield name.removeprefix("app/.ankita/"), "\n".join(lines).encode()


@pytest.mark.parametrize(("folder", "word"), [("log", b"cart.py"), ("decisions", b"Redis")])
def test_its_hashes_are_accepted_until_the_entry_is_edited(folder, word):
    [(name, data)] = [(name, data) for name, data in old_files(folder) if word in data]
    [entry] = parse_file(name, data).entries
    assert entry.automatic
    assert entry_file(entry).data == data
    assert not parse_file(name, data.replace(word, b"other")).entries[0].automatic


def test_rewording_a_log_lines_sentence_makes_no_line_look_edited(repo, monkeypatch):
    repo.turn("s", "1", ["a.py"])
    files = [*repo.entry_files().items(), *old_files("log")]
    for module in (entries, hashes, parse):
        monkeypatch.setattr(module, "sentence", lambda outcome, count, paths: f"{count} changed")
    for name, data in files:
        [line] = parse_file(name, data).entries
        assert line.automatic
        assert line.text == "1 changed"


@pytest.mark.parametrize(
    ("folder", "key", "value"),
    [
        ("todos", "priority", "high"),
        ("todos", "priority", 9),
        ("todos", "in_progress", "since Monday"),
        ("todos", "order", "first"),
        ("notes", "paths", 3),
        ("notes", "paths", ["../shared"]),
        ("notes", "ref", {"jira": "OPS-7"}),
        ("notes", "personal", "mostly"),
        ("notes", "verbatim", True),
        ("decisions", "withdrawn", False),
        ("decisions", "also_replaces", {"adr": 3}),
    ],
)
def test_a_typed_key_that_has_a_meaning_now_stays_the_persons_own(repo, folder, key, value):
    repo.write(f".ankita/{folder}/typed.yaml", f"text: Typed\n{key}: {json.dumps(value)}\n")
    assert "Typed" in repo.project.context()
    repo.project.edit("Typed", "Edited")
    [exported] = json.loads(says(repo, "export", "--json"))["entries"]
    assert exported["entry"][key] == value


def test_such_a_key_gives_way_when_it_is_set(repo):
    repo.write(".ankita/todos/typed.yaml", "text: Typed\npriority: high\n")
    repo.project.edit("Typed", priority=1)
    assert repo.project.todos()[0].priority == 1
    assert json.loads(says(repo, "status", "--json"))["held"] == 0
