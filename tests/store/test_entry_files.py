import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from gitproj import GitprojError
from gitproj.store.entry import Entry, Source, sentence
from gitproj.store.parse import parse_file
from gitproj.store.render import entry_file, is_generated, log_file
from tests.support import FIXTURES, TOKEN, bytes_under, texts

AT = "2027-01-04T10:15:00.000001Z"
ANY_TEXT = st.text(st.characters(codec="utf-8"), min_size=1).filter(str.strip)


@given(ANY_TEXT, ANY_TEXT, st.booleans())
def test_any_text_round_trips(text, why, automatic):
    entry = Entry("abc", "decision", AT, text, "main", "0123", why=why).tagged(automatic and Source("auto-x", "s", "1"))
    file = entry_file(entry.redacted()[0])
    assert parse_file(file.name, file.data).entries == file.entries
    assert YAML(typ="safe", pure=True).load(file.data)["text"] == file.entries[0].text


@pytest.mark.parametrize(
    "text", ["no", "[@name] $15,000", "a\x85b\u2028c", "- x: y # z", "007", " pad ", "a\r\nb", "\0"]
)
def test_awkward_text_survives_the_cache_an_edit_and_a_fresh_read(repo, text):
    note = repo.project.add_note("first")
    repo.project.edit(note.id, text)
    repo.project.add_todo(text)
    for name, data in repo.entry_files().items():
        assert texts(parse_file(name, data).entries) == [text]
    assert texts(repo.json("note", "list") + repo.json("todo", "list")) == [text, text]


def test_a_log_line_stores_paths_and_derives_its_sentence():
    line = Entry("a", "worklog", AT, sentence("done", 2, ("a.py", "b.py")), outcome="done", file_count=2)
    file = log_file([line._replace(paths=("a.py", "b.py"))])
    assert b"file(s)" not in file.data
    assert texts(parse_file(file.name, file.data).entries) == ["done · 2 file(s) · a.py, b.py"]
    assert is_generated(file._replace(data=file.data.replace(b"\n", b"\r\n")))
    assert not is_generated(file._replace(data=b"# mine\n" + file.data))


@pytest.mark.parametrize(
    "content",
    [
        b"text: Use tabs\r\nid: n1\r\n",
        b"\xef\xbb\xbf# a comment\ncolour: red\ntext: Use tabs\nat: 2027-01-04\n",
        b"- Use tabs\n",
        b"- text: Use tabs\n  at: 2027/1/4 9:05\n",
        b"Use tabs",
        b"- id: a\n\ttext: Use tabs\n",
        "text:\xa0Use tabs\n".encode(),
        b"---\nText: |\n  Use tabs\n...\n",
        b'{"text": "Use tabs", "pinned": false}',
        "text: Use tabs\n".encode("utf-16"),
    ],
)
def test_files_as_people_save_them(repo, content):
    repo.write(".ankita/notes/mine.yml", content)
    (note,) = repo.project.notes()
    assert note.text == "Use tabs"
    assert note.source is None
    repo.project.edit(note.id, "Use spaces")
    assert [(edited.id, edited.text) for edited in repo.project.notes()] == [(note.id, "Use spaces")]


@pytest.mark.parametrize(
    "typed", ["2026-11-23", "23.11.2026", "23/11/2026", "11/23/2026", "23 Nov 2026", "November 23, 2026 00:00 UTC"]
)
def test_dates_as_people_type_them(typed):
    assert parse_file("notes/a.yaml", f"text: a\nat: {typed}".encode()).entries[0].at == "2026-11-23T00:00:00.000000Z"


def test_a_date_that_can_be_read_two_ways_is_not_guessed():
    with pytest.raises(GitprojError, match="line 1: '3/11/2026' can be read as two dates"):
        parse_file("notes/a.yaml", b"text: a\nat: 3/11/2026")


def test_a_rewrite_keeps_comments_unknown_keys_and_line_endings(repo):
    typed = "# top\n- text: one  # beside\n  owner: ops\n# about two\n- two\n# about three\n- three\n"
    path = repo.write(".ankita/todos/list.yaml", typed.replace("\n", "\r\n"))
    repo.project.edit("one", "uno")
    repo.project.remove("two")
    data = path.read_bytes()
    assert all(kept in data for kept in (b"# top", b"# beside", b"owner: ops", b"# about three"))
    assert data.count(b"\n") == data.count(b"\r\n")
    assert texts(repo.project.todos()) == ["uno", "three"]


def test_an_entry_leaves_a_flow_list(repo):
    repo.write(".ankita/notes/list.yaml", "[alpha, beta, gamma]\n")
    repo.project.remove("beta")
    assert texts(repo.project.notes()) == ["alpha", "gamma"]


def test_done_typed_by_hand_closes_a_todo(repo):
    repo.write(".ankita/todos/a.yaml", "text: Ship\ndone: yes\n")
    assert repo.project.todos() == []
    repo.project.reopen_todo("Ship")
    assert texts(repo.project.todos()) == ["Ship"]


def test_one_id_in_two_files_is_one_entry(repo):
    note = repo.project.add_note("once")
    repo.write(".ankita/notes/copy.yaml", (repo.store / note.file).read_bytes())
    assert texts(repo.project.notes()) == ["once"]
    repo.project.remove(note.id)
    assert repo.entry_files() == {}


def test_a_broken_file_is_named_is_never_overwritten_and_hides_nothing(repo):
    repo.project.add_note("good")
    broken = "id: x\n<<<<<<< HEAD\ntext: a\n=======\ntext: b\n>>>>>>> other\n"
    path = repo.write(".ankita/notes/bad.yaml", broken)
    for _ in range(2):
        done = repo.cli("note", "list")
        assert "good" in done.stdout
        assert ".ankita/notes/bad.yaml: line 2" in done.stderr
    repo.cli("note", "add", "more")
    repo.fails("commit")
    assert path.read_text() == broken
    assert "bad.yaml" not in repo.git("ls-files")


def test_a_newer_format_is_refused(repo):
    repo.write(".ankita/format.yaml", "format: 2\n")
    assert "newer" in repo.fails("note", "add", "x")
    assert "upgrade" in repo.fails("todo", "list")
    assert repo.entry_files() == {}


def test_the_cache_sees_an_edit_of_the_same_size_and_time(repo):
    path = repo.store / repo.project.add_note("aaaa").file
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"aaaa", b"bbbb"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert texts(repo.project.notes()) == ["bbbb"]


def test_entries_are_private_and_hold_no_absolute_path(repo):
    repo.turn("s", "1", [repo.path / "a.py"], todo=["x"])
    before = repo.entry_files()
    for command in ("add -A", "stash -u", "clean -fd"):
        repo.git(*command.split())
        assert repo.status() == ""
        assert repo.entry_files() == before
    assert str(repo.path).encode() not in bytes_under(repo.store)


def test_no_secret_reaches_a_file(repo, home):
    straddling = "x" * 480 + " postgres://app:hunter2@db/main"
    assert "replaced 1 secret" in repo.cli("decision", "add", "use it", "--why", f"key {TOKEN}").stderr
    result = repo.turn("s", "1", [f"{TOKEN}.txt"], todo=[straddling], prompt=f"log in with {TOKEN}", reply=straddling)
    assert result.redacted == 4
    assert "1 secret" in repo.hook("UserPromptSubmit", prompt_id="2", prompt=f"use {TOKEN}")["systemMessage"]
    repo.hook("PostToolUse", tool_name="TodoWrite", tool_input={"todos": [{"content": TOKEN, "status": "pending"}]})
    repo.stop("2", TOKEN)
    assert "2 secrets" in repo.hook("UserPromptSubmit", prompt_id="3", prompt="go on")["systemMessage"]
    stored = bytes_under(repo.store, home)
    assert TOKEN[4:14].encode() not in stored
    assert b"hunt" not in stored


def test_a_secret_typed_into_a_file_is_not_shown_copied_or_published(repo, home):
    repo.write(".ankita/notes/a.yaml", f"text: deploy with {TOKEN}\n")
    repo.write(".ankita/notes/b.yaml", f"text: fine  # {TOKEN}\n")
    assert TOKEN not in repo.project.context()
    assert TOKEN.encode() not in bytes_under(home)
    assert repo.fails("stage").count("holds a secret") == 2
    assert repo.status() == ""


def test_empty_and_huge_text_is_refused(repo):
    with pytest.raises(GitprojError, match="empty"):
        repo.project.add_note("  ")
    with pytest.raises(GitprojError, match="limit is 20,000"):
        repo.project.add_note("x" * 20_001)


def test_the_sample_of_format_1_opens_whole(repo):
    for path in (FIXTURES / "store-1").rglob("*.yaml"):
        repo.write(f".ankita/{path.relative_to(FIXTURES / 'store-1')}", path.read_bytes())
    assert repo.json("export")["entries"] == json.loads((FIXTURES / "import/export.json").read_text())["entries"]
