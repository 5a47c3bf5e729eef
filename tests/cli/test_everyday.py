"""Everyday questions: what happened lately, in which session, and acting on several entries at once."""

import pytest
import typer

from gitproj import Project
from gitproj.cli import app, common, log
from gitproj.state.database import closing_databases
from tests.recall.scenes import OPEN_UP, bind_to_localhost, chat, crowd, in_shell, read, start
from tests.support import Folder, texts


def test_log_since(repo):
    repo.write(".ankita/log/old.yaml", "- {text: long ago, at: 2020-01-01}\n")
    repo.turn("s", "1", ["a.py"], prompt="the request", reply="the reply")
    [line] = repo.json("log", "--since", "1d")
    assert line["text"] == "done · 1 file(s) · a.py"
    assert line["prompt"] == "the request"
    assert line["reply"] == "the reply"
    assert len(repo.json("log", "--since", "2019-12-31")) == 2
    assert "--since takes" in repo.fails("log", "--since", "lately")


def test_all_projects_has_worktrees_but_for_an_assistant_only_its_own(work, repo):
    repo.git("worktree", "add", "-qb", "feature", work / "tree")
    other = Folder(work / "other").track()
    Folder(work / "tree").turn("t", "1", ["tree.py"])
    other.turn("o", "1", ["other.py"])
    repo.project.add_todo("mine")
    other.project.add_todo("theirs")
    outside = Folder(work)
    assert [line["project"] for line in outside.json("log", "--all-projects", "--since", "1d")] == ["app", "other"]
    assert texts(outside.json("todo", "list", "--all-projects")) == ["mine", "theirs"]
    assert "other\n" in outside.out("log", "--all-projects")
    assert texts(repo.json("todo", "list", "--all-projects", env=in_shell())) == ["mine"]
    assert "other.py" not in repo.out("log", "--all-projects", env=in_shell())


def test_show_tells_what_a_session_did_and_what_was_recalled_and_why(work, repo):
    decision = bind_to_localhost(repo)
    on_file = repo.project.add_decision("Routes are sorted", on="routes.py")
    crowd(repo)
    repo.git("worktree", "add", "-qb", "feature", work / "tree")
    Folder(work / "tree").turn("earlier", "1", ["web.py"], prompt="Let the web server bind to a port", reply="Bound.")
    start(repo, "session-one")
    repo.prompt("1", OPEN_UP, "session-one")
    read(repo, "routes.py", "session-one")
    repo.write("web.py")
    repo.stop("1", "It stays on localhost.", "session-one")

    shown = repo.json("show", "session-o")
    by_prompt, turn, by_file = shown["recalled"]
    assert by_prompt["entry"]["id"] == decision.id
    assert by_prompt["reason"] == f'fits the prompt "{OPEN_UP}", by web, server, bind'
    assert turn["entry"]["reply"] == "Bound."
    assert by_file["entry"]["id"] == on_file.id
    assert by_file["reason"] == "belongs to routes.py"
    said = repo.out("show", "session-one")
    parts = ["claude, main", OPEN_UP, "It stays on", "web.py", "Its brief held", "no login", "belongs to routes.py"]
    assert sorted(parts, key=said.index) == parts
    chat(repo, "1", "hello", session="session-two")
    assert "starts 2 sessions" in repo.fails("show", "session-")


def test_sessions_are_named_by_request_branch_and_assistant(repo, monkeypatch, capsys):
    ids = ["0199aaaa-1111-7000-8000-000000000000", "0199aaaa-2222-7000-8000-000000000000", "f" * 36]
    for session in ids:
        chat(repo, "1", "Port the importer", session=session, files=["a.py"])
    row = repo.out("sessions").splitlines()[1]
    assert row.split()[:3] == [ids[0], "claude", "main"]
    assert row.endswith("Port the importer")
    assert "Port the importer" in repo.out("sessions", "--turns")

    monkeypatch.chdir(repo.path)
    monkeypatch.setattr(common, "on_terminal", lambda: True)
    monkeypatch.setattr(common, "checkout", common.detection().checkout)
    with closing_databases():
        log.sessions()
    short = [row.split()[0] for row in capsys.readouterr().out.splitlines()[1:]]
    assert short == ["0199aaaa-1", "0199aaaa-2", "ffffffff"]


def test_left_over_steps_name_their_branch(repo):
    repo.git("switch", "-qc", "feature")
    repo.turn("s", "1", todo=["Run the suite"])
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "feature")
    assert "Run the suite (from feature)" in repo.out("todo", "list")
    assert texts(repo.json("todo", "done", "--left-over")) == ["Run the suite"]


def test_only_a_person_can_keep_a_text_verbatim(repo):
    note = repo.project.add_note("a note")
    for command in (["note", "add"], ["edit", note.id]):
        assert "only a person" in repo.fails(*command, "--verbatim", "password=demo12345", env=in_shell())
    assert texts(repo.project.notes()) == ["a note"]
    assert repo.json("edit", note.id, "--verbatim", "password=demo12345")["text"] == "password=demo12345"


class TestSeveralRefs:
    @pytest.fixture
    def ids(self, repo):
        return [repo.project.add_todo(text).id for text in ("write tests", "update docs", "fix the parser")]

    def test_one_gives_an_object_and_several_a_list(self, repo, ids):
        first, second, _ = ids
        for command in (["todo", "done"], ["keep"]):
            assert repo.json(*command, "the parser")["text"] == "fix the parser"
            assert texts(repo.json(*command, first[:6], "update docs")) == ["write tests", "update docs"]
            assert texts(repo.json(*command, first, first)) == ["write tests"]
        assert repo.json("rm", "parser")["text"] == "fix the parser"
        assert len(repo.json("rm", first, second)) == 2
        assert repo.project.todos(all=True) == []

    @pytest.mark.parametrize("command", [["todo", "done"], ["rm"]])
    def test_one_bad_ref_changes_nothing(self, repo, ids, command):
        assert "'nonesuch'" in repo.fails(*command, ids[0], "nonesuch")
        assert len(repo.project.todos()) == 3

    def test_unquoted_words_mean_the_entry_that_has_them(self, repo, ids):
        repo.project.add_todo("write docs for the API")
        assert "closed todo" in repo.out("todo", "done", "write", "docs")
        assert "already closed" in repo.out("todo", "done", "write", "docs")
        repo.cli("rm", "write", "docs")
        assert [todo.id for todo in repo.project.todos(all=True)] == ids
        assert len(repo.project.todos()) == 3

    def test_words_that_may_mean_one_entry_or_several_are_refused(self, repo, ids):
        repo.project.close_todo(repo.project.add_todo("write the docs").id)
        assert "may mean one entry" in repo.fails("todo", "done", "write", "docs")
        assert len(repo.project.todos()) == 3

    def test_single_words_never_remove_several(self, repo, ids):
        assert "nothing was removed" in repo.fails("rm", "write", "docs")
        assert len(repo.project.todos()) == 3


def test_whatever_names_an_entry_a_session_or_a_project_is_completed():
    def parameters(command):
        yield from ((command.name, parameter) for parameter in command.params)
        for below in getattr(command, "commands", {}).values():
            yield from parameters(below)

    naming = [
        (command, parameter)
        for command, parameter in parameters(typer.main.get_command(app.build()))
        if parameter.name in ("ref", "refs", "replaces", "session", "project")
    ]
    assert len(naming) > 8
    assert [(command, parameter.name) for command, parameter in naming if not parameter._custom_shell_complete] == []


def test_a_search_of_all_projects_gives_each_turn_its_own_answer(work, repo):
    other = Folder(work / "other").track()
    repo.turn("s", "1", prompt="Which carrier ships parcels?", reply="The cheapest one.")
    other.turn("o", "1", prompt="Which carrier ships letters?", reply="The fastest one.")
    lines = repo.out("search", "carrier", "--all-projects").splitlines()
    [ours] = [line for line in lines if "parcels" in line]
    [theirs] = [line for line in lines if "letters" in line]
    assert ours.endswith("The cheapest one.")
    assert theirs.endswith("The fastest one.")


def test_the_api_returns_the_project_that_it_tracked_whatever_the_environment_names(work, repo, monkeypatch):
    monkeypatch.setenv("GITPROJ_PROJECT", "app")
    assert Project.track(Folder(work / "other").path).name == "other"


@pytest.mark.parametrize("arguments", [["--unset"], ["handoff", "on", "--unset"]])
def test_unset_takes_one_name_and_no_value(repo, arguments):
    repo.cli("config", "handoff", "off")
    assert "--unset" in repo.cli("config", *arguments, code=2).stderr
    assert repo.json("config", "handoff") == {"handoff": "off"}
