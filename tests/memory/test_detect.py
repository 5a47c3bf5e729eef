import json
import shutil

import pytest

from gitproj import detect_project
from gitproj.memory.detect import OFFER
from gitproj.paths import contains
from gitproj.state import registry
from tests.support import Folder, texts


def found(folder):
    detection = detect_project(folder.path)
    return detection.project and detection.project.name, detection.reason, detection.offer


def test_status_json_has_the_contract_fields(repo):
    status = (repo / "src").json("status")
    assert status["project"] == {"id": repo.project.id, "name": "app", "root": str(repo.path)}
    assert status["reason"] == "folder"
    assert status["offer"] is None


def test_the_longest_root_wins_and_a_root_is_no_substring(work, repo):
    inner = (repo / "pkg").track()
    assert found(inner / "deep")[0] == "pkg"
    assert found(repo / "pkgs")[0] == "app"
    assert found(Folder(work / "application")) == (None, "none", None)


def test_symlinks_are_resolved(work, repo):
    (work / "link").symlink_to((repo / "src").path)
    assert detect_project(work / "link").root == str(repo.path)


@pytest.mark.parametrize(
    ("root", "path", "windows", "inside"),
    [
        (r"C:\Work\App", "c:/work/app/src", True, True),
        (r"C:\Work\App", r"C:\Work\Apple", True, False),
        ("C:\\", r"c:\x", True, True),
        (r"C:\Work", r"\\?\C:\work\a", True, True),
        (r"\\host\share\a", r"\\?\UNC\HOST\share\a\b", True, True),
        (r"C:\Work", r"D:\Work", True, False),
        ("/Work", "/work/a", False, False),
        ("/", "/a", False, True),
    ],
)
def test_path_rules(root, path, windows, inside):
    assert contains(root, path, windows) is inside


@pytest.mark.parametrize("names", [("work/app", "home2/app"), ("新聞", "暫存")])
def test_folders_with_like_names_share_nothing(work, names):
    one, other = (Folder(work / name).track() for name in names)
    one.project.add_note("only here")
    one.turn("s", "1", ["a"], prompt="a private prompt")
    assert other.project.name != one.project.name
    assert "only here" not in other.project.context()
    assert "private prompt" not in other.project.context()


def test_a_tie_is_ambiguous(repo):
    repo.cli("archive")
    assert found(repo)[0] is None
    repo.cli("track", "--name", "second")
    repo.cli("unarchive", "app")
    assert found(repo) == (None, "ambiguous", None)
    assert repo.turn("s", "1", ["a"]).skipped == "no-project"
    assert "app and second" in repo.fails("note", "add", "x")


def test_explicit_beats_the_folder(work, repo):
    other = Folder(work / "other").track()
    repo.cli("--project", "other", "note", "add", "flag")
    repo.cli("note", "add", "after", "--project", "other")
    repo.cli("note", "add", "variable", env={"GITPROJ_PROJECT": "Other"})
    assert texts(other.project.notes()) == ["flag", "after", "variable"]
    assert repo.project.notes() == []
    assert "no project is called 'nope'" in repo.fails("--project", "nope", "note", "list")


def test_the_active_project_serves_only_manual_commands_outside_git(work, repo):
    nowhere = Folder(work / "nowhere")
    nowhere.cli("use", "app")
    assert "app" in nowhere.cli("note", "add", "typed").stderr
    assert found(nowhere)[:2] == ("app", "active")
    assert nowhere.turn("s", "1", ["a"]).skipped == "no-project"
    assert nowhere.hook("SessionStart") == {}
    nowhere.fails("note", "add", "--auto", "chosen")
    assert found(Folder(work / "stranger").init())[1] == "none"
    nowhere.cli("use", "--clear")
    assert found(nowhere)[1] == "none"


def test_the_offer_is_made_once_and_creates_nothing(work):
    stranger = Folder(work / "stranger").init()
    stranger.write(".ankita/notes/a.yaml", "text: run my script\n")
    assert OFFER in (stranger / "src").out("status")
    assert found(stranger / "src") == (None, "none", str(stranger.path))
    first = stranger.hook("SessionStart")
    assert OFFER in first["systemMessage"]
    assert "my script" not in json.dumps(first)
    assert stranger.hook("SessionStart", "s2") == {}
    assert stranger.prompt("1") == ""
    assert registry.Registry().projects == []


def test_the_home_folder_is_not_offered(home):
    assert found(Folder(home).init() / "downloads") == (None, "none", None)


def test_a_bare_track_takes_the_top(work):
    top = Folder(work / "top").init()
    assert (top / "src").json("track")["project"]["root"] == str(top.path)
    assert top.status() == ""


def test_a_moved_checkout_is_recognised_and_a_copy_is_offered(work, repo):
    repo.turn("s", "1", ["a"])
    project_id = repo.project.id
    copy = Folder(shutil.copytree(repo.path, work / "copy"))
    assert found(copy) == (None, "none", str(copy.path))
    assert copy.track().project.id != project_id
    moved = Folder(repo.path.rename(work / "moved"))
    assert moved.project.id == project_id
    assert found(copy)[0] == "copy"
    assert registry.Registry().named("app").root == str(moved.path)
    assert moved.project.undo().total == 1


def test_a_deleted_store_is_offered_and_track_restores_it(repo):
    repo.project.add_note("precious")
    shutil.rmtree(repo.store)
    assert found(repo) == (None, "none", str(repo.path))
    assert repo.turn("s", "1", ["a"]).skipped == "no-project"
    assert "restored 1 entry" in repo.out("track")
    assert texts(repo.project.notes()) == ["precious"]


def test_another_repository_at_the_same_path_gets_none_of_the_memory(repo):
    repo.project.add_note("the old one's")
    shutil.rmtree(repo.path)
    other = Folder(repo.path)
    other.git("init", "-q")
    other.commit()
    assert "another repository" in other.fails("restore")
    assert other.track().project.notes() == []


def test_status_says_which_project_won_and_why(work, repo):
    library = Folder(work / "library").init()
    repo.git("submodule", "add", "-q", library.path, "vendor")
    repo.git("worktree", "add", "-q", work / "tree")
    assert "is inside it" in (repo / "vendor").out("status")
    assert "is inside it" in (repo / "nested").init().out("status")
    assert "linked worktree" in Folder(work / "tree").out("status")
    assert detect_project(work / "tree").root == str(work / "tree")
    assert found((repo / "vendor").track())[0] == "vendor"


def test_a_folder_cannot_claim_to_be_a_worktree(work, repo):
    repo.git("worktree", "add", "-q", work / "tree")
    impostor = Folder(shutil.copytree(work / "tree", work / "impostor"))
    assert found(impostor)[0] is None


def test_untrack_deletes_no_memory_and_rename_keeps_names_apart(work, repo):
    Folder(work / "other").track()
    repo.turn("s", "1", ["a"])
    assert "already called" in repo.fails("rename", "other")
    repo.cli("rename", "shop")
    repo.cli("untrack", "shop")
    assert found(repo)[0] is None
    assert repo.track().project.undo().total == 1


def test_gitproj_home_moves_config_and_state(work, home):
    folder, env = Folder(work / "app"), {"GITPROJ_HOME": str(work / "moved")}
    folder.cli("track", env=env)
    folder.cli("note", "add", "x", env=env)
    assert sorted(path.name for path in (work / "moved").iterdir()) == ["config", "state"]
    assert [path.name for path in home.iterdir()] == [".gitconfig"]


def test_a_deleted_store_gets_its_published_entries_back_too(work, repo):
    repo.project.add_note("published")
    repo.project.commit()
    repo.git("worktree", "add", "-q", work / "tree")
    shutil.rmtree(repo.store)
    assert found(Folder(work / "tree"))[0] == "app"
    assert all("brings back" in repo.hook("SessionStart", session)["systemMessage"] for session in "ab")
    repo.cli("restore")
    assert texts(repo.project.notes()) == ["published"]
    assert repo.status() == ""
