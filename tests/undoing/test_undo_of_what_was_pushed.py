"""A teammate may have built on a pushed entry in commits that are not fetched yet."""

import pytest

from gitproj import Source
from gitproj.sharing.push_check import push_objections
from tests.support import texts
from tests.undoing.checkouts import checkout_of

TODO = "Audit the payment flow"


@pytest.fixture
def pushed(repo, remote):
    repo.turn("s", "1", ["a.py"], todo=[TODO, "Other step"])
    source = Source("auto-assistant", "s", "1")
    repo.project.add_note("Amounts are cents", source=source)
    repo.project.add_decision("Use Redis", source=source)
    publish(repo)
    return repo


def publish(clone):
    """A conflict fails the pull."""
    clone.project.commit()
    clone.git("pull", "-q", "--no-rebase", "--no-edit")
    clone.git("push", "-q")


def shown(clone):
    project = clone.project
    return sorted(texts(project.todos(all=True) + project.notes() + project.decisions()))


def objections(clone):
    listing = f"refs/heads/main {clone.git('rev-parse', 'HEAD')} refs/heads/main {clone.git('rev-parse', '@{u}')}\n"
    return push_objections(checkout_of(clone), "origin", clone.git("remote", "get-url", "origin"), listing)


@pytest.mark.parametrize(
    ("command", "survivor"),
    [
        (["todo", "done", "Audit"], TODO),
        (["keep", "Audit"], TODO),
        (["edit", "Audit", "Audit the refunds"], "Audit the refunds"),
        (["edit", "cents", "--pin"], "Amounts are cents"),
        (["keep", "Redis"], "Use Redis"),
    ],
)
def test_what_a_teammate_did_meanwhile_survives(work, pushed, remote, command, survivor):
    mate = remote.clone(work / "mate").track()
    mate.cli(*command)
    publish(mate)
    pushed.project.undo(rewrite=True)
    assert shown(pushed) == []
    publish(pushed)
    mate.git("pull", "-q")
    for clone in (pushed, mate):
        assert shown(clone) == [survivor]
        assert clone.status() == ""
    assert [todo.done for todo in pushed.project.todos(all=True) if todo.done] == ([True] if "done" in command else [])
    assert "does not exist" not in pushed.cli("doctor", code=None).stdout


def test_no_command_shows_sends_or_restores_what_is_only_hidden(pushed):
    before = shown(pushed)
    pushed.project.undo()
    assert pushed.git("diff", "HEAD", "--", ".ankita/todos", ".ankita/notes", ".ankita/decisions") == ""
    pushed.project.commit()
    assert objections(pushed) == []
    for command in (["outgoing", "--json"], ["export"], ["context"], ["search", "Audit cents Redis"], ["doctor"]):
        said = pushed.cli(*command, code=None).stdout
        assert not [text for text in before if text in said], command
    assert pushed.json("outgoing")["undone"] == 0
    assert pushed.project.stage() == []
    assert pushed.out("restore") == "nothing is missing\n"
    assert pushed.project.undo().total == 0
    pushed.project.redo()
    assert shown(pushed) == before


def test_an_assistants_closing_of_a_hidden_todo_stays_private(work, pushed, remote):
    mate = remote.clone(work / "mate").track()
    mate.turn("theirs", "1", done=[TODO])
    assert list(mate.store.glob("todos/*.done-*"))
    pushed.project.undo()
    publish(pushed)
    mate.git("pull", "-q")
    mate.project.commit()
    assert shown(mate) == []
    assert ".done-" not in mate.git("ls-files")


def test_redo_leaves_what_a_teammate_removed_or_reworded(work, pushed, remote):
    mate = remote.clone(work / "mate").track()
    mate.cli("rm", "Redis")
    mate.cli("edit", "Audit", "Audit the refunds")
    publish(mate)
    pushed.project.undo()
    publish(pushed)
    pushed.project.redo()
    assert shown(pushed) == ["Amounts are cents", "Audit the refunds", "Other step"]
    assert len(list(pushed.store.glob("todos/*"))) == 2


def test_a_squash_that_brings_a_hidden_entry_anew_is_rewritten(repo, remote):
    repo.git("switch", "-qc", "side")
    repo.turn("s", "1", todo=[TODO])
    repo.project.commit()
    repo.git("push", "-q", "origin", "side")
    repo.project.undo()
    repo.project.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.git("commit", "-qm", "Squash")
    assert "--rewrite-only" in objections(repo)[0]
    repo.cli("undo", "--rewrite-only")
    assert objections(repo) == []
    assert TODO not in repo.git("log", "-p")
    assert repo.status() == ""
