import pytest

from gitproj import GitprojError
from gitproj.git import history
from gitproj.sharing.outgoing import as_markdown, outgoing
from gitproj.sharing.push_check import push_objections
from gitproj.undoing import edits
from gitproj.undoing.undo import undo
from tests.support import Folder, scratch_environment, texts
from tests.undoing.checkouts import checkout_of


def test_outgoing_by_session_and_as_markdown(repo, remote):
    repo.project.add_todo("old todo")
    repo.project.commit()
    repo.git("push", "-q")
    repo.git("switch", "-qc", "feature")
    repo.project.add_decision("use *YAML* <b>", why="@everyone reads it")
    repo.project.commit()
    repo.turn("session-a", "turn-b", ["a.py"], todo=["new todo"], done=["old todo"])
    shown = repo.out("outgoing")
    parts = ["unpushed", "YAML", "Private", "session-a", "turn-b", "new todo", "a.py"]
    assert sorted(parts, key=shown.index) == parts
    assert repo.out("review") == shown
    repo.git("push", "-qu", "origin", "feature")
    assert repo.out("outgoing", "--markdown") == (
        "### Decisions\n\n- use \\*YAML\\* \\<b\\> — \\@everyone reads it\n\n"
        "### Todos opened\n\n- new todo\n\n### Todos closed\n\n- old todo\n"
    )


def going(repo, *options):
    found = repo.json("outgoing", *options)
    return {(entry["text"], entry.get("leftover")) for entry in found["unpushed"] + found["staged"]}


def objections(repo, name="origin"):
    """What the push check says to a push of main, given what git would give the hook."""
    url = repo.git("remote", "get-url", name)
    there, _, _ = repo.git("ls-remote", name, "refs/heads/main").partition("\t")
    listing = f"refs/heads/main {repo.git('rev-parse', 'main')} refs/heads/main {there or '0' * 40}\n"
    return " ".join(push_objections(checkout_of(repo), name, url, listing))


def add_remote(repo, name):
    bare = Folder(repo.path.parent / f"{name}.git")
    bare.git("init", "-q", "--bare")
    repo.git("remote", "add", name, bare.path)
    repo.git("push", "-q", name, "main")
    return bare


@pytest.mark.parametrize("fate", ["removed", "edited"])
def test_text_taken_back_after_a_commit_is_listed_stopped_and_rewritten(repo, remote, fate):
    repo.project.add_note("Zebra is leaving")
    repo.project.add_note("other")
    repo.project.commit()
    if fate == "removed":
        repo.project.remove("Zebra")
    else:
        repo.project.edit("Zebra", "Zebra is leaving soon")
        repo.project.edit("Zebra", pin=True)
        repo.project.edit("Zebra", "Nothing to see")
    repo.commit()
    assert ("Zebra is leaving", fate) in going(repo)
    assert "Zebra is leaving" in repo.out("outgoing")
    assert "Zebra" not in repo.out("outgoing", "--markdown")
    assert f"you {fate}" in objections(repo)
    repo.cli("undo", "--rewrite-only")
    assert going(repo) == {(note.text, None) for note in repo.project.notes()}
    assert objections(repo) == ""
    assert repo.status() == ""
    assert "zebra" not in repo.git("log", "-p", "--stat=300").lower()


def test_an_edit_that_loses_no_words_does_not_stop_a_push(repo, remote):
    repo.project.add_note("Use tabs")
    repo.project.commit()
    repo.project.edit("tabs", "Use tabs in Makefiles", pin=True)
    repo.project.commit()
    assert objections(repo) == ""


def test_an_entry_that_was_brought_back_is_wanted(repo, remote):
    repo.project.add_note("Zebra")
    tip = repo.project.commit()
    repo.project.remove("Zebra")
    repo.git("reset", "-q", "--hard")
    assert objections(repo) == ""
    repo.cli("undo", "--rewrite-only")
    assert repo.git("rev-parse", "HEAD") == tip


@pytest.mark.parametrize("publish", ["stage", "commit"])
def test_a_file_that_was_changed_by_hand_is_listed_as_git_has_it(repo, remote, publish):
    deleted = repo.project.add_note("deleted words")
    changed = repo.store / repo.project.add_note("old words").file
    repo.cli(publish)
    (repo.store / deleted.file).unlink()
    changed.write_text(changed.read_text().replace("old words", "new words"))
    assert going(repo) == {("deleted words", "changed"), ("old words", "changed")}
    assert texts(repo.json("outgoing")["private"]) == ["new words"]


def test_a_file_that_is_no_entry_is_named(repo, remote):
    repo.write(".ankita/notes/broken.yaml", "text: [\n")
    repo.git("add", "-f", ".ankita/notes")
    assert ".ankita/notes/broken.yaml" in repo.out("outgoing")


def test_an_undone_entry_back_from_a_stash(repo, remote):
    repo.turn("s", "1", todo=["Zebra"])
    repo.project.stage()
    repo.git("stash", "-q")
    repo.project.undo()
    repo.git("stash", "pop", "-q")
    assert going(repo) == {("Zebra", "undone")}
    assert repo.json("outgoing")["undone"] == 1
    repo.commit()
    assert "you undid" in objections(repo)
    repo.cli("undo", "--rewrite-only")
    assert "Zebra" not in repo.git("log", "-p")


def test_the_destination_counts(repo, remote):
    add_remote(repo, "backup")
    repo.turn("s", "1", todo=["Zebra"])
    repo.project.commit()
    repo.git("push", "-q", "backup", "main")
    assert going(repo) == {("Zebra", None)}
    assert going(repo, "--remote", "backup") == set()
    repo.git("branch", "-qu", "backup/main")
    assert going(repo) == set()
    assert "A push to origin would also publish" in repo.out("outgoing")
    assert texts(repo.json("outgoing")["other_remotes"]["origin"]) == ["Zebra"]
    repo.project.undo()
    repo.project.commit()
    assert "only another remote has" in objections(repo)
    assert objections(repo, "backup") == ""
    assert "no remote called" in repo.fails("outgoing", "--remote", "nope")


def test_tracking_refs_of_a_remote_that_was_pointed_elsewhere_do_not_count(work, repo, remote):
    repo.turn("s", "1", todo=["Zebra"])
    repo.project.commit()
    repo.git("push", "-q")
    repo.project.undo()
    Folder(work / "new.git").git("init", "-q", "--bare")
    repo.git("remote", "set-url", "origin", work / "new.git")
    assert "only another remote has" in objections(repo)


def test_a_pushed_branch_of_a_single_branch_clone_is_not_outgoing(work, remote):
    clone = remote.clone(work / "clone", "--single-branch").track("clone")
    clone.git("switch", "-qc", "feature")
    clone.project.add_note("pushed")
    clone.project.commit()
    clone.git("push", "-qu", "origin", "feature")
    clone.project.add_note("unpushed")
    clone.project.commit()
    assert going(clone) == {("unpushed", None)}


def test_a_line_that_is_folded_again_is_listed_once_and_only_while_new(repo, remote):
    repo.git("switch", "-qc", "feature")
    for name in "abc":
        repo.turn("s", name, [name])
        repo.project.commit()
        if name == "a":
            repo.git("push", "-qu", "origin", "feature")
    repo.turn("s", "d", ["d"])
    repo.project.stage()
    found = repo.json("outgoing")
    assert [line["paths"] for line in found["unpushed"]] == [["b"], ["c"]]
    assert [line["paths"] for line in found["staged"]] == [["d"]]


def test_with_no_remote_the_history_is_read_once_and_follows_the_branch(repo, monkeypatch):
    repo.project.add_note("on main")
    repo.project.commit()
    repo.git("switch", "-qc", "side")
    repo.project.add_note("on side")
    repo.project.commit()
    assert going(repo) == {("on main", None), ("on side", None)}
    repo.git("switch", "-q", "main")
    repo.project.add_note("later")
    repo.project.commit()
    assert going(repo) == {("on main", None), ("later", None)}
    monkeypatch.delattr(history, "steps")
    checkout = checkout_of(repo)
    assert texts(outgoing(checkout, checkout.load()).unpushed) == ["on main", "later"]


def test_with_no_remote_old_logs_are_counted_but_undone_lines_are_found(repo, monkeypatch):
    monkeypatch.setattr("gitproj.sharing.outgoing._MOST_OLD_LOGS", 1)
    for name in "abc":
        repo.turn(name, "1", [name])
        repo.project.commit()
        repo.git("rm", "-qr", ".ankita/log")
        repo.git("commit", "-qm", "Drop the log")
    for undone, session in enumerate("ab", 1):
        repo.project.undo(session)
        checkout = checkout_of(repo)
        found = outgoing(checkout, checkout.load())
        assert found.undone == undone
        assert found.old_logs == 3 - undone


def test_an_assistant_is_shown_nothing_of_a_strangers(work, repo, remote, monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("HOME", scratch_environment(work / "other-home")["HOME"])
        stranger = remote.clone(work / "stranger").track()
        stranger.project.add_note("STRANGER deleted")
        stranger.turn("theirs", "1", todo=["STRANGER step"])
        stranger.project.commit()
        stranger.project.remove("deleted")
        stranger.write(".ankita/STRANGER.txt")
        stranger.git("add", "-f", ".ankita/STRANGER.txt")
        stranger.project.commit()
    repo.git("fetch", "-q", stranger.path, "main:pr")
    repo.git("switch", "-q", "pr")
    checkout = checkout_of(repo)
    assert "STRANGER deleted" in str(outgoing(checkout, checkout.load()))
    checkout.for_assistant = True
    found = outgoing(checkout, checkout.load())
    assert "STRANGER" not in str(found) + as_markdown(checkout, checkout.load())
    assert found.withheld == 3
    with pytest.raises(GitprojError, match="no entry matches"):
        edits.keep(checkout, "step")
    with pytest.raises(GitprojError, match="no session starts"):
        undo(checkout, "theirs", dry_run=True)
    assert repo.project.undo().session is None
