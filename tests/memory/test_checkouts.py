"""Which checkout a folder is, whatever git and the disk do to it; and that nothing crosses between projects."""

import os
import shutil

import pytest

from gitproj import detect_project
from tests.faults.test_machine import needs
from tests.memory.scenes import commit_store, run, says, worktree
from tests.support import Folder, texts, tree


def test_a_new_clone_at_a_known_path_is_a_new_project(repo, remote):
    repo.project.add_note("Published")
    repo.project.commit()
    repo.git("add", "-f", ".ankita/.gitignore")
    repo.git("commit", "-qm", "Track the ignore file")
    repo.git("push", "-q")
    repo.project.add_note("Private")
    repo.prompt("1", "A private request")
    shutil.rmtree(repo.path)
    remote.clone(repo.path)
    assert "rivate" not in repo.prompt("2")
    assert run(repo, "restore").code == 1
    assert "restore --from app" in says(repo, "track")
    assert "rivate request" not in repo.told("SessionStart", "s2")
    assert texts(repo.project.notes()) == ["Published"]
    assert run(repo, "restore", "--from", "app", session="s2").code == 1
    says(repo, "restore", "--from", "app")
    assert texts(repo.project.notes()) == ["Published", "Private"]


def test_a_plain_folder_at_a_known_path_is_a_new_project(work):
    plain = Folder(work / "plain").track()
    plain.project.add_note("Private")
    shutil.rmtree(plain.path)
    assert Folder(plain.path).track().project.notes() == []


def test_a_checkout_that_moved_away_keeps_its_project_when_its_path_is_reused(work, repo):
    repo.project.add_note("Private")
    old = repo.project.id
    repo.path.rename(work / "moved")
    assert Folder(repo.path).init().track().project.notes() == []
    moved = Folder(work / "moved")
    assert moved.project.id == old
    assert texts(moved.project.notes()) == ["Private"]


def test_tracking_takes_up_an_archived_project_that_has_moved(work, repo):
    old = repo.project.id
    says(repo, "archive")
    repo.path.rename(work / "moved")
    assert detect_project(work / "moved").project is None
    assert Folder(work / "moved").track().project.id == old


def test_a_turn_is_not_written_into_a_checkout_that_took_its_path(repo):
    repo.prompt("1")
    shutil.rmtree(repo.path)
    Folder(repo.path).init().write("a.py")
    repo.stop("1")
    assert not repo.store.exists()


def test_a_checklist_stays_with_its_project(work, repo):
    other = Folder(work / "other").track()
    other.project.add_todo("Ours")

    def turn(number, **steps):
        repo.prompt(number)
        todos = [{"content": text, "status": status} for text, status in steps.items()]
        repo.hook("PostToolUse", prompt_id=number, tool_name="TodoWrite", tool_input={"todos": todos})
        repo.stop(number)

    turn("1", Ours="pending", Left="pending")
    repo.prompt("2", "/project other")
    turn("3", Ours="completed", Left="pending", Theirs="pending")
    repo.prompt("4", "/project --clear")
    turn("5", Ours="completed", Left="pending", Theirs="pending")
    assert texts(other.project.todos()) == ["Ours", "Theirs"]
    assert texts(repo.project.todos()) == ["Left"]


def test_an_archived_nested_project_gives_the_outer_one_nothing(repo):
    inner = (repo / "inner").track()
    says(inner, "archive")
    for folder, number in ((inner, "1"), (repo, "2")):
        folder.prompt(number, session=number)
        inner.write(f"{number}.py")
        folder.stop(number, session=number)
    assert inner.turn("s", "3", ["3.py"]).skipped == "no-project"
    assert "archived" in run(inner, "note", "add", "--auto", "x").said
    assert repo.entry_files() == inner.entry_files() == {}


@pytest.mark.parametrize("in_worktree", [False, True])
def test_private_entries_stay_hidden_when_a_branch_takes_the_ignore_file(work, repo, in_worktree):
    folder = worktree(repo, work / "side") if in_worktree else repo
    folder.project.add_note("Private")
    folder.git("switch", "-qc", "teammate")
    folder.git("add", "-f", ".ankita/.gitignore")
    folder.git("commit", "-qm", "Track it")
    folder.git("switch", "-q", "-")
    assert folder.status() == ""
    assert "Private" in folder.prompt("1")
    assert (folder.store / ".gitignore").read_text() == "*\n"


@pytest.mark.parametrize("command", [["track"], ["doctor", "--fix"]])
def test_packagers_are_told_to_leave_it_out(repo, command):
    repo.write("Dockerfile", "FROM scratch\nCOPY . .\n")
    repo.write("pyproject.toml", '[build-system]\nbuild-backend = "hatchling.build"\n[project]\nname = "app"\n')
    assert run(repo, "doctor").code == 1
    says(repo, *command)
    assert ".ankita" in (repo.path / ".dockerignore").read_text()
    before = {name: data for name, data in tree(repo.path).items() if "/" not in name}
    says(repo, *command)
    assert {name: data for name, data in tree(repo.path).items() if "/" not in name} == before
    assert run(repo, "doctor").code == 0


@pytest.mark.parametrize("is_published", [False, True])
@pytest.mark.parametrize("in_worktree", [False, True])
def test_nothing_gets_in_the_way_of_a_stash_and_recording_goes_on(work, repo, in_worktree, is_published):
    if is_published:
        repo.project.add_note("Published")
        repo.project.commit()
    folder = worktree(repo, work / "side") if in_worktree else repo
    folder.project.add_note("Private")
    folder.git("stash", "-q", "--all")
    folder.prompt("1")
    folder.write("meanwhile.py")
    folder.stop("1")
    for command in ("status", "doctor --fix", "note add x", "restore", "track"):
        run(folder, *command.split())
    folder.git("stash", "pop", "-q")
    folder.prompt("2")
    folder.write("after.py")
    folder.stop("2")
    assert folder.logged()[-1] == ["after.py"]
    assert "Private" in says(folder, "note", "list", session="s1")


def test_a_checkout_is_followed_when_it_moves_just_after_a_pop(work, repo):
    old = repo.project.id
    repo.git("stash", "-q", "--all")
    repo.git("stash", "pop", "-q")
    repo.path.rename(work / "moved")
    assert Folder(work / "moved").project.id == old


def test_two_homes_share_one_checkout(work, repo):
    def inside(*arguments, **options):
        return says(repo, *arguments, env={"GITPROJ_HOME": str(work / "container")}, **options)

    repo.git("switch", "-qc", "feature")
    inside("track")
    repo.turn("s", "1", ["a.py"], todo=["Regret"])
    inside("note", "add", "From the container")
    commit_store(repo)
    assert "From the container" in says(repo, "note", "list", session="s1")
    assert "Regret" in inside("todo", "list", session="s2")
    inside("undo", "--session", "s")
    says(repo, "restore")
    repo.git("reset", "-q", "--hard")
    assert repo.project.todos() == []
    assert repo.logged() == []


def test_a_commit_through_a_bind_mount_takes_its_memory_along(work, repo):
    needs("unshare", "-rm", "true")
    says(repo, "share", "on")
    repo.project.add_note("Money is in cents")
    script = 'mount --bind "$0" "$1" && cd "$1" && git commit -q --allow-empty -m Work'
    repo.run("unshare", "-rm", "sh", "-c", script, repo.path, Folder(work / "mounted").path)
    assert "Money is in cents" in repo.git("show")


@pytest.fixture
def alias(work, monkeypatch):
    """Gives a folder a second spelling that no resolving takes away, as a disk that ignores case does."""
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))

    def make(folder, name):
        (work / name).symlink_to(folder.path)
        return Folder(work / name)

    return make


@pytest.mark.parametrize(("name", "spelled"), [("Shop", "shop"), ("caf\u00e9", "cafe\u0301")])
def test_one_folder_under_two_spellings(work, alias, name, spelled):
    real = Folder(work / name).init().track()
    (real / "inner").track()
    other = alias(real, spelled)
    project = real.project
    assert "still tracking" in says(other, "track")
    other.turn("s", "1", [other.path / "a.py", other.path / "inner/b.py"])
    assert real.logged() == [["a.py"]]
    assert other.project.root == project.root
    assert (other / "inner").project.name == "inner"
    shutil.rmtree(real.store)
    assert detect_project(other.path).detached.id == project.id
    assert other.track().project.id == project.id
    assert other.logged() == [["a.py"]]
