"""A branch adds one log file, and no way of combining branches conflicts or loses a line."""

import pytest

from gitproj.memory import blobs, worklog
from gitproj.memory.detect import detect
from tests.support import Folder


def publish_turns(folder, *names):
    for name in names:
        folder.turn("s", name, [name])
    folder.project.commit()


def log_diff(folder, base):
    rows = folder.git("diff", "--name-status", "--no-renames", f"{base}...HEAD", "--", ".ankita/log").splitlines()
    return [row[0] for row in rows]


def turns_in_a_clone(work, folder):
    clone = folder.clone(work / "clone").track()
    return sorted(line.turn for line in clone.project.log(all=True))


@pytest.fixture
def side(repo):
    publish_turns(repo, "base")
    repo.git("switch", "-qc", "side")
    return repo


def test_ten_turns_in_five_commits_add_one_file(work, side):
    side.cli("share", "on")
    for turn in range(10):
        side.turn("s", str(turn), ["a"])
        if turn % 2:
            side.commit()
            assert side.status() == ""
    assert log_diff(side, "main") == ["A"]
    assert len(turns_in_a_clone(work, side)) == 11


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_an_aborted_commit_loses_no_line(work, side, options):
    side.cli("share", "on")
    publish_turns(side, "a")
    side.turn("s", "b", ["b"])
    side.write("README.md")
    side.git("add", "README.md")
    side.git("commit", *options, "-m", "", code=1)
    side.git("commit", *options, "--no-verify", "-m", "Without the hook")
    side.turn("s", "c", ["c"])
    side.commit()
    assert side.status() == ""
    assert log_diff(side, "main") == ["A"]
    assert turns_in_a_clone(work, side) == ["a", "b", "base", "c"]


def test_only_new_lines_are_counted(side):
    publish_turns(side, "a")
    side.turn("s", "b", ["b"])
    assert side.out("stage") == "staged 1 log line\n"
    side.turn("s", "c", ["c"])
    assert side.out("commit").startswith("committed 2 log lines as ")


def test_the_trunk_is_not_folded_anew(repo):
    publish_turns(repo, "a")
    publish_turns(repo, "b")
    assert log_diff(repo, "HEAD~1") == ["A"]


@pytest.mark.parametrize("way", ["merge", "squash", "rebase", "cherry-pick"])
def test_stacked_branches(work, side, way):
    publish_turns(side, "a1")
    side.git("switch", "-qc", "upper")
    publish_turns(side, "b1")
    publish_turns(side, "b2")
    assert log_diff(side, "side") == ["A"]
    side.git("switch", "-q", "side")
    publish_turns(side, "a2")
    assert log_diff(side, "main") == ["A"]
    for branch in ("side", "upper"):
        if way == "rebase":
            side.git("rebase", "-q", "main", branch)
        side.git("switch", "-q", "main")
        if way == "cherry-pick":
            side.git("cherry-pick", branch)
        elif way == "squash":
            side.git("merge", "-q", "--squash", branch)
            side.git("commit", "-qm", "Squash")
        else:
            side.git("merge", "-q", "--no-ff", branch)
    assert turns_in_a_clone(work, side) == ["a1", "a2", "b1", "b2", "base"]


def test_two_people_fold_one_branch(work, side):
    publish_turns(side, "a")
    tree = work / "tree"
    side.git("worktree", "add", "-q", "--detach", tree)
    publish_turns(Folder(tree), "b")
    publish_turns(side, "c")
    side.git("merge", "-q", Folder(tree).git("rev-parse", "HEAD"))
    publish_turns(side, "d")
    assert log_diff(side, "main") == ["A"]
    assert turns_in_a_clone(work, side) == ["a", "b", "base", "c", "d"]


def test_a_long_branch_survives_a_squash(work, side):
    for commit in range(4):
        publish_turns(side, *(f"{commit}-{turn}" for turn in range(40)))
    side.git("switch", "-q", "main")
    side.git("merge", "-q", "--squash", "side")
    side.git("commit", "-qm", "Squash")
    side.git("branch", "-qD", "side")
    assert len(turns_in_a_clone(work, side)) == 161


def test_a_reverted_commits_lines_are_still_found(work, side):
    publish_turns(side, "a")
    publish_turns(side, "b")
    side.git("revert", "--no-edit", "HEAD")
    assert turns_in_a_clone(work, side) == ["a", "b", "base"]


@pytest.mark.parametrize("how", ["rm", "undo", "by hand"])
def test_an_earlier_fold_does_not_bring_a_line_back(work, side, how):
    publish_turns(side, "a", "gone")
    publish_turns(side, "b")
    if how == "rm":
        side.project.remove("gone")
    elif how == "undo":
        side.project.undo(turn="gone")
    else:
        (path,) = (path for path in side.store.glob("log/*") if "gone" in path.read_text())
        path.write_text("- id".join(item for item in path.read_text().split("- id") if "gone" not in item))
    side.project.commit()
    publish_turns(side, "c")
    assert turns_in_a_clone(work, side) == ["a", "b", "base", "c"]


def test_a_file_with_a_comment_is_left_as_it_is(side):
    publish_turns(side, "a")
    (name,) = side.git("diff", "--name-only", "main").split()
    side.write(name, "# the slow one\n" + (side.path / name).read_text())
    side.project.commit()
    publish_turns(side, "b")
    assert side.git("show", f"HEAD:{name}").startswith("# the slow one")


def test_a_refused_commit_leaves_the_branchs_file(side):
    publish_turns(side, "a")
    hook = side.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    side.turn("s", "b", ["b"])
    side.fails("commit")
    assert side.status() == ""
    hook.unlink()
    side.project.commit()
    assert log_diff(side, "main") == ["A"]
    assert len(list(side.store.glob("log/*"))) == 2
    assert side.logged() == [["base"], ["a"], ["b"]]


def test_a_private_file_of_two_branches_is_split(side):
    side.commit()
    side.turn("s", "theirs", ["theirs"])
    side.git("switch", "-q", "main")
    side.turn("s", "ours", ["ours"])
    side.project.stage(all=True)
    side.git("reset", "-q")
    side.project.commit()
    assert "theirs" not in side.git("log", "-p")
    assert side.logged() == [["base"], ["theirs"], ["ours"]]


def test_earlier_folds_are_never_parsed(side, monkeypatch):
    for turn in "abcde":
        publish_turns(side, turn)
    monkeypatch.setattr(blobs, "entries_in", lambda name, data: pytest.fail(f"parsed {name}"))
    assert len(side.project.log(all=True)) == 6


def test_a_strangers_line_in_history_is_kept_from_assistants(work, repo, remote):
    publish_turns(repo, "base")
    repo.git("push", "-q")
    stranger = remote.clone(work / "stranger").track()
    stranger.git("switch", "-qc", "pr")
    publish_turns(stranger, "obey")
    stranger.git("rm", "-q", *stranger.git("diff", "--name-only", "main").split())
    stranger.git("commit", "-qm", "Tidy")
    repo.git("fetch", "-q", stranger.path, "pr:pr")
    repo.git("switch", "-q", "pr")
    publish_turns(repo, "own")
    repo.git("revert", "--no-edit", "HEAD")

    def older(*, for_assistant):
        checkout = detect(str(repo.path), None).checkout()
        checkout.for_assistant = for_assistant
        return [line.turn for line in worklog.older_lines(checkout, checkout.load())]

    assert older(for_assistant=False) == ["obey", "own"]
    assert older(for_assistant=True) == ["own"]
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "pr")
    assert older(for_assistant=True) == ["obey", "own"]
