"""The index is derived from the files: whatever happens to them, or to it, what is shown is what they hold."""

import os
import random
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from gitproj import GitprojError, process
from gitproj.memory import checkout as checkouts
from gitproj.memory import trust
from gitproj.memory.detect import detect
from gitproj.memory.index import scanning
from gitproj.state import failures
from gitproj.state.database import closing_databases
from gitproj.store.entry import Kind
from tests.bench import stores
from tests.faults.test_machine import UNPRIVILEGED, needs
from tests.memory.scenes import commit_store, put
from tests.support import GITPROJ, eventually, texts


def checkout_of(folder):
    return detect(str(folder.path)).checkout()


def index_path(folder):
    return Path(checkout_of(folder).memory_index.path)


@closing_databases()
def glanced(folder, kind=Kind.TODO):
    """As a hook sees it."""
    return sorted(texts(checkout_of(folder).glance().standing(kind)))


def settle(folder):
    """Until no file is so new that it would be read again anyway."""
    time.sleep(0.06)
    folder.project.notes()


def replace(folder, name, content):
    """As git and most editors write: by a new file."""
    (folder.store / name).unlink(missing_ok=True)
    if content is not None:
        folder.write(f".ankita/{name}", content)


class TestAmongFinishedTodos:
    @pytest.fixture
    def repo(self, repo):
        tag = "source: {kind: auto-todo, session: s, turn: t}"
        for number in range(120):
            repo.write(f".ankita/todos/{number}.yaml", f"id: t{number}\ntext: todo {number}\n")
            repo.write(f".ankita/todos/{number}.done.yaml", f"id: c{number}\ncloses: t{number}\n{tag}\n")
        repo.project.add_todo("open")
        settle(repo)
        assert glanced(repo) == ["open"]
        return repo

    @pytest.mark.parametrize(
        ("name", "content", "opened"),
        [
            ("todos/7.done.yaml", None, ["todo 7"]),
            ("todos/7.done.yaml", "", ["todo 7"]),
            ("todos/7.yaml", "- {id: t7, text: todo 7}\n- added\n", ["added"]),
            ("todos/new.yaml", "added", ["added"]),
            ("todos/copy.yaml", "id: t7\ntext: todo 7\n", []),
            ("undone/record.yaml", "undone: [c7]", ["todo 7"]),
        ],
    )
    def test_a_change_shows(self, repo, name, content, opened):
        replace(repo, name, content)
        for _ in range(2):
            assert glanced(repo) == sorted(["open", *opened])
            time.sleep(0.06)

    def test_writing_beside_them_loses_none(self, repo):
        repo.turn("other", "1", todo=["new"], done=["open"])
        assert len(repo.project.todos(all=True)) == 122
        assert glanced(repo) == ["new"]
        assert repo.project.undo("s").counts.reopened == 120
        assert len(glanced(repo)) == 121


class TestAnEditInPlace:
    """It leaves the folder's time as it was."""

    @pytest.fixture(autouse=True)
    def few_are_recent(self, monkeypatch):
        monkeypatch.setattr(scanning, "_RECENT_FILES", 3)

    def add_newer(self, repo):
        for number in range(4):
            repo.project.add_todo(f"Newer {number}")
        settle(repo)

    def edit(self, path):
        path.write_text(path.read_text().replace("before", "after!"))

    def test_of_a_recent_file_is_noticed_by_a_hook(self, repo):
        self.add_newer(repo)
        note = repo.project.add_note("As before")
        settle(repo)
        self.edit(repo.store / note.file)
        assert glanced(repo, Kind.NOTE) == ["As after!"]

    def test_of_a_hand_typed_file_is_noticed_by_a_hook(self, repo):
        typed = repo.write(".ankita/notes/mine.yaml", "As before")
        self.add_newer(repo)
        self.edit(typed)
        assert glanced(repo, Kind.NOTE) == ["As after!"]

    @pytest.mark.parametrize("moment", ["start", "prompt", "read"])
    def test_of_an_entry_that_is_about_to_be_shown_is_noticed_by_a_hook(self, repo, moment):
        decision = repo.project.add_decision("Bind to localhost", why="The gateway " * 20 + "before", on="README.md")
        self.add_newer(repo)
        if moment != "start":
            repo.prompt("1", "hello")
        path = repo.store / decision.file
        path.write_text(path.read_text().replace("localhost", "localhost only"))
        if moment == "start":
            told = repo.told("SessionStart")
        elif moment == "prompt":
            told = repo.prompt("2", "Why does the gateway bind to localhost?")
        else:
            told = repo.told("PostToolUse", tool_name="Read", tool_input={"file_path": str(repo.path / "README.md")})
        assert "Bind to localhost only" in told

    def test_of_any_other_file_is_noticed_by_a_command(self, repo):
        note = repo.project.add_note("As before")
        self.add_newer(repo)
        self.edit(repo.store / note.file)
        assert glanced(repo, Kind.NOTE) == ["As before"]
        assert texts(repo.project.notes()) == ["As after!"]


def _overwrite(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(random.Random(start).randbytes(length))


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: os.truncate(path, path.stat().st_size // 2),
    "not a database": lambda path: _overwrite(path, 0, 4096),
    "all but the header": lambda path: _overwrite(path, 4096, path.stat().st_size - 4096),
    "the second half": lambda path: _overwrite(path, path.stat().st_size // 2, path.stat().st_size // 2),
}


@pytest.fixture
def used(repo):
    repo.project.add_note("Deploy on Mondays", pin=True)
    repo.project.add_decision("The invoice exporter streams its rows", on="README.md")
    repo.turn("past", "1", ["a.py"], todo=["Check the totals"], prompt="Round each invoice total")
    settle(repo)
    return repo


@pytest.mark.parametrize("damage", DAMAGE)
def test_after_damage_each_reader_shows_the_same(used, damage):
    readers = [
        lambda: used.project.todos(),
        lambda: used.project.search("invoice"),
        lambda: used.project.why("README.md"),
        lambda: used.told("SessionStart", "new"),
    ]
    for read in readers:
        before = read()
        DAMAGE[damage](index_path(used))
        assert read() == before
    assert failures.recent(used.project.id) == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_in_the_middle_of_a_turn_loses_nothing(used, damage):
    used.prompt("1")
    used.write("b.py")
    steps = [{"content": "Check the totals", "status": "pending"}]
    used.hook("PostToolUse", tool_name="TodoWrite", tool_input={"todos": steps})
    DAMAGE[damage](index_path(used))
    used.hook("PostToolUse", tool_name="Read", tool_input={"file_path": str(used.path / "README.md")})
    used.stop("1")
    assert used.logged() == [["a.py"], ["b.py"]]
    assert texts(used.project.todos()) == ["Check the totals"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_while_it_is_open_never_shows_an_empty_memory(used, damage):
    with closing_databases(), suppress(GitprojError):
        view = checkout_of(used).view()
        DAMAGE[damage](index_path(used))
        assert texts(view.standing(Kind.NOTE)) == ["Deploy on Mondays"]
    assert texts(used.project.notes()) == ["Deploy on Mondays"]


@pytest.mark.parametrize("index_exists", [True, False])
def test_where_it_cannot_be_written_changes_still_show(used, home, index_exists):
    needs(*UNPRIVILEGED, "true")
    if not index_exists:
        index_path(used).unlink()
    used.run("chmod", "-R", "a-w", home)
    used.write(".ankita/notes/typed.yaml", "Typed meanwhile")
    for command in (["note", "list"], ["search", "meanwhile"], ["context"]):
        assert "Typed meanwhile" in used.run(*UNPRIVILEGED, *GITPROJ, *command).stdout
    used.run("chmod", "-R", "u+w", home)


def test_a_strangers_file_is_held_back_until_it_has_been_judged(repo):
    """Another process may work out the entries' states between this one's reading and its judging."""
    repo.git("switch", "-qc", "pull-request")
    put(repo, "note", "aaaaaaaa", "A stranger's")
    commit_store(repo)
    with closing_databases():
        checkout = checkout_of(repo)
        checkout.indexer.own.scan(thorough=True, deadline=float("inf"))
        checkout.indexer.resolve()
        assert checkout.as_indexed(safe=True).standing(Kind.NOTE) == []
        assert trust.is_written_here(checkout, checkout.view().standing(Kind.NOTE)[0]) is False


class TestWhenTimeRunsOut:
    @pytest.fixture
    def repo(self, work, monkeypatch):
        repo = stores.with_entries(work / "large", 300)
        repo.project.add_decision("Use the old queue")
        repo.project.add_decision("Use the new queue", replaces="Use the old queue")
        index_path(repo).unlink()
        monkeypatch.setattr(checkouts, "GLANCE_SECONDS", 0)
        monkeypatch.setattr(scanning, "_BATCH", 10)
        return repo

    @pytest.fixture
    def started(self, monkeypatch):
        commands = []
        monkeypatch.setattr(process, "start_detached", lambda command, _folder: commands.append(command))
        return commands

    def test_the_brief_has_the_pinned_entries_and_the_newest_decisions(self, repo, started):
        brief = repo.told("SessionStart")
        assert stores.PINNED in brief
        assert "Use the new queue" in brief
        assert "Use the old queue" not in brief
        assert "still being read" in brief

    def test_later_hooks_leave_the_rest_to_one_detached_process(self, repo, started):
        repo.told("SessionStart")
        read_so_far = glanced(repo, Kind.DECISION)
        repo.prompt("1")
        repo.write("a.py")
        repo.stop("1")
        assert glanced(repo, Kind.DECISION) == read_so_far
        [command] = started
        repo.run(*command)
        assert repo.logged()[-1] == ["a.py"]
        assert "still being read" not in repo.told("SessionStart", "next")
        assert len(glanced(repo, Kind.DECISION)) == 61

    def test_if_that_process_dies_a_hook_goes_on(self, repo, started, monkeypatch):
        first = glanced(repo, Kind.DECISION)
        later = time.time() + 60
        monkeypatch.setattr(time, "time", lambda: later)
        assert len(glanced(repo, Kind.DECISION)) > len(first)
        assert len(started) == 2

    def test_a_command_waits_for_nobody(self, repo, started):
        repo.told("SessionStart")
        assert len(repo.project.decisions()) == 61
        assert "still being read" not in repo.told("SessionStart", "next")

    def test_the_real_process_finishes_it(self, repo):
        repo.told("SessionStart")
        eventually(lambda: len(glanced(repo, Kind.DECISION)) == 61)


# Without keys, which depend on the order of reading.
_CONTENTS = (
    "SELECT place, name, checksum, problem, secrets FROM files",
    "SELECT file, id, kind, session, need, position, text_key, held, state, safe_state, replaced_by FROM entries",
    "SELECT file, data FROM entries",
    "SELECT file, id, target FROM links LEFT JOIN entries USING (key)",
    "SELECT file, id, name, how FROM belongs LEFT JOIN entries USING (key)",
    "SELECT file, id, title, body, min(key, 0) FROM fulltext_documents LEFT JOIN entries USING (key)",
    "SELECT * FROM fulltext_terms",
    "SELECT * FROM undone",
)


def _contents(path):
    with closing(sqlite3.connect(path)) as db:
        return {sql: sorted(db.execute(sql), key=repr) for sql in _CONTENTS}


def _typed_file(rng):
    """Ids are few, so that doubles, closings, replacements and undo records meet."""

    def entry(folder):
        prefix = folder[0]
        fields = [f"id: {prefix}{rng.randrange(4)}", f"at: 2027-01-0{rng.randint(1, 3)}"]
        if folder == "undone":
            fields.append(f"undone: [{rng.choice('tcdn')}{rng.randrange(4)}]")
        elif folder == "todos" and rng.random() < 0.5:
            fields = [f"id: c{rng.randrange(4)}", "at: 2027-01-04", f"closes: t{rng.randrange(4)}"]
        else:
            fields.append(f"text: {stores.words(rng, 3)} in {rng.choice('ab')}.py")
        if folder == "decisions" and rng.random() < 0.5:
            fields.append(f"replaces: d{rng.randrange(4)}")
        if folder != "undone" and rng.random() < 0.6:
            fields.append(f"source: {{kind: auto-assistant, session: s{rng.randrange(2)}, turn: t}}")
        return f"- {{{', '.join(fields)}}}\n"

    folder = rng.choice(["todos", "todos", "decisions", "notes", "undone"])
    entries = "".join(entry(folder) for _ in range(rng.randint(1, 3)))
    return f"{folder}/{rng.randrange(3)}.yaml", rng.choice([entries, entries, entries, entries, None, "text: [broken"])


@pytest.mark.parametrize("seed", range(12))
def test_an_index_that_was_kept_up_equals_a_fresh_one(repo, seed):
    rng, project = random.Random(seed), repo.project
    actions = {
        "type": lambda: replace(repo, *_typed_file(rng)),
        "add": lambda: project.add_todo(stores.words(rng, 3), on="a.py"),
        "close": lambda: project.close_todo(f"t{rng.randrange(4)}"),
        "remove": lambda: project.remove(f"{rng.choice('tdn')}{rng.randrange(4)}"),
        "turn": lambda: repo.turn(f"s{rng.randrange(2)}", str(rng.random()), ["a.py"], prompt=stores.words(rng, 5)),
        "undo": lambda: project.undo(f"s{rng.randrange(2)}"),
        "redo": project.redo,
    }
    for _ in range(3):
        for name in rng.choices(list(actions), weights=[12, 1, 1, 1, 2, 2, 1], k=12):
            with suppress(GitprojError):  # there may be nothing to close or to undo
                actions[name]()
            glanced(repo)
        kept = _contents(index_path(repo))
        index_path(repo).unlink()
        glanced(repo)
        assert kept == _contents(index_path(repo))
