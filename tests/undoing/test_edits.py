import pytest

from gitproj import GitprojError
from gitproj.undoing import edits
from tests.support import TOKEN, bytes_under, texts
from tests.undoing.checkouts import checkout_of


def test_priority_progress_and_paths_are_set_and_cleared(repo):
    todo = repo.project.add_todo("task")
    edits.edit(checkout_of(repo), todo.id, priority=0, in_progress=True, paths=("src/a.py",))
    edits.edit(checkout_of(repo), todo.id, "task two")
    shown = repo.project.show(todo.id)
    assert shown.priority == 0
    assert shown.in_progress
    assert shown.paths == ("src/a.py",)
    edits.edit(checkout_of(repo), todo.id, priority=None, in_progress=False, paths=())
    assert repo.project.show(todo.id)._replace(text="task", file=todo.file) == todo


@pytest.mark.parametrize("change", [{"why": "x"}, {"priority": 1}, {"priority": None}, {"in_progress": True}])
def test_a_field_of_another_kind_is_refused(repo, change):
    note = repo.project.add_note("a note")
    with pytest.raises(GitprojError, match="is a note; only a"):
        edits.edit(checkout_of(repo), note.id, **change)


def test_insisting_covers_only_the_words_that_were_insisted_on(repo):
    decision = repo.project.add_decision("plain")
    edits.edit(checkout_of(repo), decision.id, f"example {TOKEN}", verbatim=True)
    saved = edits.edit(checkout_of(repo), decision.id, why=f"because {TOKEN}", pinned=True)
    assert saved.secrets
    assert TOKEN in repo.project.show(decision.id).text
    assert TOKEN not in repo.project.show(decision.id).why
    edits.edit(checkout_of(repo), decision.id, f"other {TOKEN}")
    assert not repo.project.show(decision.id).verbatim
    assert TOKEN.encode() not in bytes_under(repo.store)


@pytest.mark.parametrize("publish", ["private", "stage", "commit"])
def test_no_file_name_keeps_words_that_were_edited_out(repo, remote, publish):
    repo.project.add_todo("Zebra login")
    repo.project.close_todo("Zebra")
    if publish != "private":
        repo.cli(publish)
    edited = repo.project.edit("Zebra", "Fix login")
    assert edited.file in repo.entry_files()
    assert "zebra" not in " ".join(repo.entry_files())
    assert "zebra" not in repo.git("ls-files") + repo.git("grep", "-i", "--cached", "")
    repo.project.commit()
    repo.cli("undo", "--rewrite-only")
    assert "zebra" not in repo.git("log", "-p", "--stat=300").lower()
    assert [todo.done for todo in repo.project.todos(all=True)] == [True]
    assert repo.status() == ""


def test_a_name_that_a_person_chose_stays(repo):
    repo.write(".ankita/notes/user-management.yaml", "text: Zebra\n")
    repo.project.edit("Zebra", "Horse")
    assert list(repo.entry_files()) == ["notes/user-management.yaml"]


@pytest.mark.parametrize("new_text", ["Short", "Entirely other words, " * 30])
@pytest.mark.parametrize("other", ["keep", "reopen", "priority"])
def test_a_rename_causes_no_conflict_that_the_edit_would_not(repo, other, new_text):
    if other == "keep":
        repo.turn("s", "1", todo=["Zebra"])
    else:
        repo.project.add_todo("Zebra")
        repo.project.close_todo("Zebra")
    repo.project.commit()
    repo.git("switch", "-qc", "side")
    if other == "priority":
        edits.edit(checkout_of(repo), "Zebra", priority=1)
    else:
        repo.cli(*{"keep": ["keep"], "reopen": ["todo", "reopen"]}[other], "Zebra")
    repo.project.commit()
    repo.git("switch", "-q", "main")
    repo.project.edit("Zebra", new_text)
    repo.project.commit()
    repo.git("merge", "-q", "side")
    assert texts(repo.project.todos(all=True)) == [new_text]


def test_an_edit_stages_nothing_else_that_was_typed_into_the_file(repo):
    note = repo.project.add_note("Zebra")
    repo.project.stage()
    path = repo.store / note.file
    path.write_text(path.read_text() + f"# {TOKEN}\n")
    repo.project.edit(note.id, "Horse")
    assert "Horse" in repo.git("diff", "--cached")
    assert TOKEN not in repo.git("diff", "--cached")


def test_removing_a_log_line_erases_what_was_said(repo, home):
    repo.turn("s", "1", ["a.py"], prompt="about the zebra", reply="a zebra indeed")
    repo.turn("s", "2", ["b.py"], prompt="about the horse")
    repo.project.remove("a.py")
    assert [turn.turn for turn in checkout_of(repo).turns.of_session("s")] == ["2"]
    edits.remove_turn(checkout_of(repo), "s", "2")
    assert checkout_of(repo).turns.of_session("s") == []
    assert repo.project.log(all=True) == []


def test_an_older_line_can_be_removed(repo):
    for turn in range(101):
        repo.turn("s", str(turn), [f"{turn}.py"])
    oldest = repo.project.log(all=True)[0]
    assert not oldest.file
    edits.remove(checkout_of(repo), oldest.id)
    assert oldest.id not in [line.id for line in repo.project.log(all=True)]


def test_a_removed_line_that_was_pushed_stays_out_of_the_whole_log(repo, remote):
    repo.turn("s", "1", ["a.py"])
    repo.project.commit()
    repo.git("push", "-q")
    repo.project.remove("a.py")
    repo.git("commit", "-qm", "Remove it")
    assert repo.project.log(all=True) == []
    assert repo.status() == ""
