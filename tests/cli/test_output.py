import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitproj import clock
from gitproj.cli import output
from gitproj.cli.wrapping import width, wrap
from gitproj.store.entry import Entry, Kind

LONG = "Keep the importer streaming because exports of several gigabytes are common and must not fill the memory"


def entry(kind, text="Text", **fields):
    return Entry("abcd1234", kind, clock.now(), text, **fields)


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Call it with a width to make the captured output a terminal."""

    def resize(columns):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("NO_COLOR", "1")

    return resize


@pytest.mark.parametrize(
    ("shown", "line"),
    [
        (entry(Kind.WORKLOG, "done", prompt="Fix\nit \x1b[2J"), 'done — "Fix it \\x1b[2J"'),
        (entry(Kind.WORKLOG, "done", subject="Add cart", author="Test", paths=("a",)), "done — Test: Add cart"),
        (entry(Kind.TURN, "Why so slow?"), '"Why so slow?"'),
        (entry(Kind.TODO, priority=0, in_progress=True), "[ ] (P0, in progress) Text"),
        (entry(Kind.TODO, done=True, in_progress=True), "[x] Text"),
        (entry(Kind.DECISION, why="Fast", replaced_by="x"), "(replaced) Text — Fast"),
        (entry(Kind.DECISION, withdrawn="rejected"), "(rejected) Text"),
        (entry(Kind.NOTE, pinned=True, personal=True, paths=("a.py", "b/")), "(pinned, personal) Text (on a.py, b/)"),
        (entry(Kind.NOTE, worktree="/code/shop-fix"), "Text (in worktree shop-fix)"),
    ],
)
def test_what_a_line_says(shown, line):
    assert output.said(shown) == line


def test_piped_output_has_one_line_to_an_entry(capsys):
    output.show_entries([entry(Kind.NOTE, LONG, held=True), entry(Kind.NOTE, "a\nb")])
    first, second = capsys.readouterr().out.splitlines()
    assert first.endswith(f"{LONG} (held back)")
    assert second.endswith("a b")


@pytest.mark.parametrize("columns", [30, 60, 80])
def test_a_terminal_gets_whole_words_under_one_another(capsys, terminal, columns):
    terminal(columns)
    output.show_entries([entry(Kind.NOTE, LONG)])
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= columns
    assert " ".join(" ".join(lines).split()).endswith(LONG)
    margin = next(line.index("Keep") for line in lines if "Keep" in line)
    assert {len(line) - len(line.lstrip()) for line in lines[1:]} == {margin}


def test_a_tables_last_column_wraps(capsys, terminal):
    terminal(50)
    output.table([("session", "request"), ("s1", LONG)])
    _heading, first, *rest = capsys.readouterr().out.splitlines()
    assert first.startswith("s1       Keep the")
    assert rest
    assert all(line.startswith(" " * 9) and len(line) <= 50 for line in rest)


@given(st.text("ab 日本\u0301", max_size=80), st.integers(2, 30))
def test_wrapping_fits_and_loses_nothing(line, room):
    lines = wrap(line, room)
    assert all(width(one) <= room for one in lines)
    assert "".join(lines).replace(" ", "") == line.replace(" ", "")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_piped_output_is_utf8_whatever_the_code_page(repo, encoding):
    repo.project.add_note("日本語 →")
    done = repo.run(sys.executable, "-P", "-m", "gitproj", "note", "list", env={"PYTHONIOENCODING": encoding})
    assert "日本語 →" in done.stdout
