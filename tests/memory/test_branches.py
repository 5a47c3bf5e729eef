"""A branch is more than its name, and a checklist's steps belong to one."""

import json
import time

import pytest

from tests.memory.scenes import says
from tests.support import Folder, needs_git, texts
from tests.undoing.checkouts import checkout_of


@pytest.fixture(params=["files", "reftable"])
def repo(request, work):
    if request.param == "files":
        return Folder(work / "app").init().track()
    needs_git(2, 45)
    return Folder(work / "app").init("--ref-format=reftable").track()


def pause(repo):
    """A reftable has only whole seconds."""
    if (repo.path / ".git/reftable").exists():
        time.sleep(1.05 - time.time() % 1)


def work_on(repo, branch, step, session="s"):
    repo.git("switch", "-qc", branch, "main")
    repo.turn(session, step, [f"{step}.py"], todo=[step], prompt=f"Please do {step}", reply="Half done.")


def listed(repo):
    """Whether each listed todo is left over, by its text."""
    return {todo["text"]: bool(todo.get("left_over")) for todo in json.loads(says(repo, "todo", "list", "--json"))}


def published(repo):
    repo.project.commit()
    return repo.git("show", "HEAD")


def test_a_renamed_branch_keeps_its_work(repo):
    work_on(repo, "one", "alpha")
    repo.git("branch", "-m", "two")
    repo.git("branch", "-m", "feature/three")
    assert listed(repo) == {"alpha": False}
    assert "Please do alpha" in repo.project.context()
    assert "alpha.py" in published(repo)


@pytest.mark.parametrize("how", ["delete", "rename away", "reset", "rename onto"])
def test_a_reused_name_gets_nothing_of_the_old_branch(repo, how):
    repo.git("branch", "spare")
    work_on(repo, "fix", "abandoned")
    if how == "reset":
        repo.commit()
    repo.git("switch", "-q", "main")
    pause(repo)
    if how == "rename away":
        repo.git("branch", "-m", "fix", "old")
    elif how != "reset":
        repo.git("branch", "-qD", "fix")
    if how == "rename onto":
        repo.git("branch", "-m", "spare", "fix")
        repo.git("switch", "-q", "fix")
    else:
        repo.git("switch", "-qC", "fix")
    assert "abandoned" not in repo.project.context()
    repo.turn("new", "1", ["wanted.py"])
    sent = published(repo)
    assert "wanted.py" in sent
    assert "abandoned" not in sent


@pytest.mark.parametrize("name", ["fix", "main"])
def test_a_renamed_branch_gets_nothing_of_the_one_that_took_its_name(repo, name):
    repo.git("switch", "-qC", name)
    repo.turn("s", "1", ["early.py"])
    repo.git("branch", "-m", "moved")
    pause(repo)
    repo.git("switch", "-qc", name)
    repo.turn("s", "2", ["late.py"])
    repo.git("switch", "-q", "moved")
    sent = published(repo)
    assert "early.py" in sent
    assert "late.py" not in sent


def test_within_the_same_second_as_its_creation_the_commit_tells(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2027-01-04T10:00:00Z")
    first = repo.git("rev-parse", "HEAD")
    second = repo.commit()
    repo.git("switch", "-qc", "fix")
    branch = checkout_of(repo).branch()
    assert branch.owns("fix", second, "2027-01-04T10:00:00.500000Z")
    assert not branch.owns("fix", first, "2027-01-04T10:00:00.500000Z")


def test_a_branch_that_is_moved_forward_is_the_same(repo):
    work_on(repo, "fix", "alpha")
    repo.git("switch", "-q", "main")
    repo.commit()
    pause(repo)
    repo.git("switch", "-qC", "fix")
    assert listed(repo) == {"alpha": False}


def test_a_step_follows_its_session_to_a_new_branch(repo):
    repo.turn("s", "1", todo=["alpha"])
    repo.turn("other", "1", todo=["beta"])
    repo.git("switch", "-qc", "feature")
    repo.turn("s", "2", ["a.py"])
    assert listed(repo) == {"alpha": False}
    repo.git("switch", "-q", "main")
    assert listed(repo) == {"beta": False}
    assert repo.project.undo("s").as_json()["todos"] == 1


def test_a_checklist_closes_its_own_branchs_steps_and_manual_todos(repo):
    work_on(repo, "one", "Run tests", "s1")
    repo.project.add_todo("Write docs")
    work_on(repo, "two", "Run tests", "s2")
    repo.turn("s2", "2", done=["Run tests", "Write docs"])
    assert listed(repo) == {}
    repo.git("switch", "-q", "one")
    assert listed(repo) == {"Run tests": False}


def test_steps_are_left_over_once_their_branch_is_merged_or_deleted(repo):
    for name in ("merged", "deleted", "busy", "idle"):
        work_on(repo, name, name, session=name)
        if name != "idle":
            repo.commit(f"{name}.py")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "merged")
    repo.git("branch", "-qD", "deleted")
    repo.git("switch", "-q", "idle")
    repo.git("merge", "-q", "main")
    repo.git("switch", "-q", "main")
    assert listed(repo) == {"merged": True, "deleted": True}
    assert "merged" not in repo.project.context()
    says(repo, "todo", "done", "--left-over")
    assert listed(repo) == {}


def test_every_clone_of_a_commit_lists_the_same_published_todos(work, repo):
    for name in ("one", "two"):
        work_on(repo, name, name, session=name)
        repo.project.commit()
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", name)
    repo.git("switch", "-q", "two")
    repo.commit()
    repo.git("switch", "-q", "main")
    assert listed(repo) == listed(repo.clone(work / "clone").track()) == {"one": True, "two": True}


def test_a_teammate_who_continues_a_branch_continues_its_steps(work, repo):
    work_on(repo, "feature", "alpha")
    repo.project.commit()
    repo.git("switch", "-q", "main")
    clone = repo.clone(work / "clone").track()
    clone.git("switch", "-q", "feature")
    assert listed(clone) == {"alpha": False}


def test_a_step_that_vanishes_from_a_whole_list_is_cancelled(repo):
    def turn(number, *steps):
        repo.prompt(number)
        todos = [{"content": step, "status": "pending"} for step in steps]
        repo.hook("PostToolUse", prompt_id=number, tool_name="TodoWrite", tool_input={"todos": todos})
        repo.stop(number)

    repo.project.add_todo("mine")
    turn("1", "first wording", "mine")
    turn("2", "second wording")
    assert texts(repo.project.todos()) == ["mine", "second wording"]


def test_a_published_step_of_main_is_listed_and_not_left_over(repo):
    repo.turn("s", "1", todo=["Write the docs"])
    repo.project.commit()
    repo.git("switch", "-qc", "fix")
    [step] = repo.project.todos()
    assert not step.left_over
