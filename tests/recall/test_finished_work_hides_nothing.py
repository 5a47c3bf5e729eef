import json

import pytest

from gitproj.memory.detect import detect
from gitproj.recall import ranking
from gitproj.recall.prompt import for_prompt
from tests.support import texts

PROMPT = "how should the webhook retry backoff work?"
DECISION = "A webhook gets five tries, as every other delivery to a customer does, and retry uses jittered backoff"


def view_of(folder):
    return detect(str(folder.path), None).checkout().view(safe=True)


def recalled(folder):
    return for_prompt(view_of(folder), PROMPT, known={}).text


def write_list(folder, name, items):
    folder.write(f".ankita/{name}.yaml", "".join(f"- {json.dumps(item)}\n" for item in items))


def crowd(folder, how, number):
    """Entries that match the prompt better than the decision does, and that are never recalled."""
    items = [{"id": f"crowd{at}", "text": f"Webhook retry backoff {at}"} for at in range(number)]
    if how == "done":
        write_list(folder, "todos/crowd", [item | {"done": True} for item in items])
    elif how == "closed":
        write_list(folder, "todos/crowd", items)
        view_of(folder)
        write_list(folder, "todos/closings", [{"closes": item["id"]} for item in items])
    else:
        source = {"kind": "auto-todo", "session": "s", "turn": "1"}
        write_list(folder, "todos/crowd", [item | {"source": source} for item in items])


@pytest.mark.parametrize("how", ["done", "closed", "steps"])
def test_a_decision_is_recalled_from_among_todos_that_never_are(repo, how):
    repo.project.add_decision(DECISION)
    alone = recalled(repo)
    assert DECISION in alone
    crowd(repo, how, 60)
    assert recalled(repo) == alone
    assert len(repo.project.search("webhook backoff")) == 61


def test_finished_todos_cost_recall_nothing(repo, monkeypatch):
    monkeypatch.setattr(ranking, "_MOST_POSTINGS", 10)
    repo.project.add_decision(DECISION)
    crowd(repo, "done", 60)
    asked = []
    assert ranking.fitting(view_of(repo).index, PROMPT, asked.append) == []
    assert texts(view_of(repo).by_keys(asked).values()) == [DECISION]


def test_a_todo_is_recalled_while_it_is_open(repo):
    todo = repo.project.add_todo("Give the webhook retry a backoff")
    assert todo.text in recalled(repo)
    repo.project.close_todo(todo.id)
    assert recalled(repo) == ""
    repo.cli("todo", "reopen", todo.id)
    assert todo.text in recalled(repo)
