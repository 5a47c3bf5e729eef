"""Hooks leave finished todos packed in the cache. Whatever happens to those files must still show."""

import time

import pytest

from gitproj.memory.detect import detect
from tests.support import texts


def quick_load(repo):
    return detect(str(repo.path)).checkout().load(finished=False)


@pytest.fixture
def repo(repo):
    for number in range(120):
        repo.write(f".ankita/todos/{number}.yaml", f"id: t{number}\ntext: todo {number}\n")
        tag = "source: {kind: auto-todo, session: s, turn: t}"
        repo.write(f".ankita/todos/{number}.done.yaml", f"id: c{number}\ncloses: t{number}\n{tag}\n")
    repo.project.add_todo("open")
    time.sleep(0.1)
    quick_load(repo)
    assert len(quick_load(repo).scan.entries) == 1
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
def test_a_change_among_finished_todos_shows(repo, name, content, opened):
    if content is None:
        (repo.store / name).unlink()
    else:
        repo.write(f".ankita/{name}", content)
    for _ in range(3):
        assert sorted(texts(quick_load(repo).open_todos())) == sorted(["open", *opened])
        time.sleep(0.06)


def test_writing_beside_packed_rows_loses_none(repo):
    repo.turn("other", "1", todo=["new"], done=["open"])
    assert (len(repo.project.todos(all=True)), texts(repo.project.todos())) == (122, ["new"])
    assert repo.project.undo("s").counts.reopened == 120
    assert len(quick_load(repo).open_todos()) == 121
