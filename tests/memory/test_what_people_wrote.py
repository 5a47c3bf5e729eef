"""Undo leaves whatever a person has typed or said."""

import re

import pytest

from gitproj import Source
from tests.memory.scenes import append, file_of, says
from tests.support import texts

AUTO = Source("auto-assistant", "s", "1")
TYPED = ["# ask Sam\n", "owner: Sam\n", "why: Sam said so\n", "replaces: Sam\n", "description: Sam\n", "ref: Sam-1\n"]


def typed_into(path, typed):
    """After the last key of the file's first entry."""
    text = path.read_text()
    if text.startswith("- "):
        path.write_text(re.sub(r"(?m)^(  hash: .*\n)", rf"\1  {typed}", text, count=1))
    else:
        path.write_text(text + typed)


@pytest.mark.parametrize("typed", TYPED)
def test_what_is_typed_into_any_automatic_entry_survives_undo(repo, typed):
    repo.project.add_todo("Manual")
    repo.turn("s", "1", ["a.py"], todo=["Step"], done=["Manual"])
    repo.project.add_note("Note", source=AUTO)
    repo.project.add_decision("Decision", source=AUTO)
    files = [repo.store / name for name, data in repo.entry_files().items() if b"auto-" in data]
    assert len(files) == 5
    for path in files:
        typed_into(path, typed)
    repo.turn("s", "2", ["b.py"])
    repo.project.undo("s")
    assert [path.name for path in files if not path.exists() or "Sam" not in path.read_text()] == []
    assert repo.logged() == [["a.py"]]
    assert texts(repo.project.todos()) == ["Step"]


def test_a_key_typed_inside_the_tag_counts(repo):
    path = file_of(repo, repo.project.add_note("Note", source=AUTO))
    path.write_text(path.read_text().replace("source: {", "source: {checked: Sam, "))
    assert not repo.project.notes()[0].automatic


def test_a_comment_under_a_line_keeps_that_line(repo):
    repo.turn("s", "1", ["a.py"])
    repo.turn("s", "2", ["b.py"])
    repo.turn("s", "3", ["c.py"])
    repo.project.commit()
    [path] = repo.store.glob("log/*")
    typed_into(path, "# ask Sam\n")
    repo.project.undo("s")
    assert repo.logged() == [["a.py"]]
    assert "ask Sam" in path.read_text()


def test_a_hash_sign_in_a_text_is_no_comment(repo):
    repo.turn("s", "1", ["a#b.py"], todo=['Fix #12, the "#" bug \\'])
    repo.project.undo("s")
    assert repo.entry_files() == {}


def test_a_comment_is_restored_with_its_entry(repo):
    path = file_of(repo, repo.project.add_note("Note", source=AUTO))
    append(path, "# ask Sam\n")
    says(repo, "note", "list")
    repo.git("clean", "-qfdx")
    says(repo, "restore")
    assert "ask Sam" in path.read_text()


@pytest.fixture
def decided(repo):
    for text in ("Use MySQL", "Use SQLite", "Use files"):
        repo.project.add_decision(text)
    return repo.project


def test_a_person_says_that_a_decision_replaces_one_more(decided):
    decided.add_decision("Use Postgres", replaces="MySQL")
    decided.add_decision("Use Postgres", replaces=["SQLite", "files"])
    assert texts(decided.decisions()) == ["Use Postgres"]
    assert len(decided.decisions(all=True)) == 4


@pytest.mark.parametrize("first_by", [None, Source("auto-assistant", "earlier", "1")])
def test_an_assistant_says_so_and_its_undo_takes_only_that_back(decided, first_by):
    decided.add_decision("Use Postgres", replaces="MySQL", source=first_by)
    decided.add_decision("Use Postgres", replaces="SQLite", source=AUTO)
    assert texts(decided.decisions()) == ["Use files", "Use Postgres"]
    decided.undo("s")
    assert texts(decided.decisions()) == ["Use SQLite", "Use files", "Use Postgres"]


def test_undoing_one_turn_takes_only_its_replacement(decided):
    decided.add_decision("Use Postgres", replaces="MySQL", source=AUTO)
    decided.add_decision("Use Postgres", replaces="SQLite", source=AUTO._replace(turn="2"))
    decided.undo("s", "2")
    assert texts(decided.decisions()) == ["Use SQLite", "Use files", "Use Postgres"]


def test_a_person_who_replaces_an_assistants_decision_does_not_revive_what_it_replaced(decided):
    decided.add_decision("Use Postgres", replaces="MySQL", source=AUTO)
    decided.add_decision("Use Oracle", replaces="Postgres")
    assert texts(decided.decisions()) == ["Use SQLite", "Use files", "Use Oracle"]


def test_undoing_an_earlier_session_leaves_what_a_later_one_did_not_say(decided):
    decided.add_decision("Use Postgres", replaces="MySQL", source=AUTO)
    decided.add_decision("Use Postgres", replaces="SQLite", source=AUTO._replace(session="later"))
    decided.undo("s")
    assert texts(decided.decisions()) == ["Use MySQL", "Use files", "Use Postgres"]
