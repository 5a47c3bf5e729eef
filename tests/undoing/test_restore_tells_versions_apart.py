import pytest

from tests.support import Folder, scratch_environment, texts
from tests.undoing.checkouts import checkout_of
from tests.undoing.test_restore import lost, retype


def test_another_homes_older_wording_does_not_supersede_a_lost_edit(work, repo):
    box = scratch_environment(work / "box")
    repo.cli("track", "--yes", env=box)
    note = repo.project.add_note("first wording")
    repo.project.commit()
    repo.cli("context", env=box)
    retype(repo, "first wording", "second wording")
    repo.git("stash", "-q")
    repo.git("worktree", "add", "-q", work / "tree")
    Folder(work / "tree").cli("edit", note.id, "third wording", env=box)
    repo.git("worktree", "remove", "--force", work / "tree")
    repo.git("stash", "pop", "-q")
    assert repo.out("restore", env=box) == "restored 1 entry\n"
    assert texts(repo.project.notes()) == ["third wording"]
    assert lost(repo) == []


def test_an_edit_back_to_an_older_version_is_the_latest(repo):
    note = repo.project.add_note("first wording")
    repo.project.edit(note.id, "second wording")
    second = repo.project.show(note.id)
    repo.project.edit(note.id, "first wording")
    assert checkout_of(repo).ledger.versions_before(second) == []


def type_rules(folder, words):
    folder.write(".ankita/notes/rules.yaml", f"text: {words}\n")
    folder.project.notes()


@pytest.fixture
def typed_on_side(repo):
    type_rules(repo, "tabs")
    repo.git("switch", "-qc", "side")
    repo.project.commit()
    return repo


@pytest.mark.parametrize("deleted", ["before", "after"])
def test_files_of_one_name_on_two_branches_each_have_a_copy(typed_on_side, deleted):
    repo = typed_on_side
    repo.git("switch", "-q", "main")
    if deleted == "before":
        repo.git("branch", "-qD", "side")
    type_rules(repo, "cents")
    if deleted == "after":
        assert lost(repo) == []
        repo.git("branch", "-qD", "side")
    assert lost(repo) == ["tabs"]
    repo.cli("restore")
    assert sorted(texts(repo.project.notes())) == ["cents", "tabs"]
    retype(repo, "tabs", "spaces")
    assert lost(repo) == []


@pytest.mark.parametrize("command", [["edit", "tabs", "spaces"], ["rm", "tabs"]])
def test_changing_one_of_them_keeps_the_others_copy(typed_on_side, command):
    repo = typed_on_side
    repo.git("switch", "-q", "main")
    type_rules(repo, "cents")
    repo.git("switch", "-q", "side")  # over the private file
    repo.cli(*command)
    assert lost(repo) == ["cents"]


@pytest.mark.parametrize("how", ["reset", "squashed", "after the other was typed"])
def test_words_that_were_typed_over_are_not_lost(typed_on_side, how):
    repo = typed_on_side
    if how == "reset":
        repo.git("reset", "-q", "HEAD~1")
    elif how == "squashed":
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--squash", "side")
        repo.git("commit", "-qm", "Squash")
        repo.git("branch", "-qD", "side")
    else:
        repo.git("switch", "-qc", "other", "main")
        type_rules(repo, "cents")
        repo.project.commit()
        repo.git("switch", "-q", "side")
    type_rules(repo, "spaces")
    repo.project.commit()
    if how != "squashed":
        repo.git("switch", "-q", "main")
        repo.git("branch", "-qD", "side")
        assert lost(repo) == ["spaces"]
    else:
        assert lost(repo) == []
