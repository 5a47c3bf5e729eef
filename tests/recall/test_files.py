"""Entries that belong to files: what a read or an edit brings back, and `why`."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from gitproj.git import renames
from tests.recall.scenes import (
    AUTO,
    OPEN_UP,
    REASON,
    bind_to_localhost,
    chat,
    crowd,
    from_a_stranger,
    from_a_teammate,
    in_shell,
    read,
    start,
)
from tests.support import GITPROJ, Folder, texts

SERVER = "src/web/server.py"


@pytest.fixture
def working(repo):
    """A session in a turn, whose brief had no room for the decision on the server."""
    bind_to_localhost(repo, on=SERVER)
    crowd(repo)
    start(repo)
    repo.prompt("1", "run the tests")
    return repo


def test_it_comes_once_whether_by_file_or_by_prompt(working):
    assert read(working, "src/web/other.py") == ""
    assert REASON in read(working, str(working.path / SERVER))
    assert read(working, SERVER) == ""
    assert working.prompt("2", OPEN_UP) == ""


@pytest.mark.parametrize(("tool", "given"), [("Edit", {"file_path": SERVER}), ("Bash", {"command": f"cat {SERVER}"})])
def test_edits_and_shell_reads_count(working, tool, given):
    working.write(SERVER)
    assert REASON in working.told("PostToolUse", tool_name=tool, tool_input=given)


def test_parallel_reads_give_it_once(working):
    payload = json.dumps(working.payload("PostToolUse", tool_name="Read", tool_input={"file_path": SERVER}))
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda _: working.run(*GITPROJ, "hook", "claude", stdin=payload).stdout, range(4))
    assert "".join(answers).count(REASON) == 1


def test_each_subagent_has_a_context_of_its_own(working):
    assert REASON in read(working, SERVER, agent_id="one")
    assert read(working, SERVER, agent_id="one") == ""
    assert REASON in read(working, SERVER)
    assert REASON in read(working, SERVER, agent_id="two")


def test_with_recall_off_it_does_not_come(working):
    working.cli("config", "recall", "off")
    assert read(working, SERVER) == ""


def test_what_the_session_just_recorded_is_not_handed_back(working):
    working.cli("note", "add", "--auto", "Routes are sorted", "--on", "routes.py", env=in_shell())
    assert read(working, "routes.py") == ""
    start(working, source="compact")
    assert "sorted" in read(working, "routes.py", agent_id="fresh")


def test_only_what_stands_is_given(work, repo, remote):
    project = repo.project
    old = project.add_decision("replaced one", on="a.py")
    project.add_decision("its replacement", replaces=old.id)
    project.close_todo(project.add_todo("closed one", on="a.py").id)
    project.add_todo("open todo", on="a.py")
    project.add_note("undone one", on="a.py", source=AUTO)
    project.undo()
    from_a_stranger(work, repo, remote, {"notes/x.yaml": "text: held one\npaths: [a.py]\n"})
    repo.prompt("1")
    told = read(repo, "a.py", agent_id="fresh")
    assert told.index("its replacement") < told.index("open todo")
    assert " one" not in told


@pytest.mark.parametrize("filler", ["", "word " * 40, "\x1b```" * 900])
def test_the_budget_holds_and_the_rest_comes_with_the_next_read(repo, filler):
    path = "/".join(["d" * 90] * 5)
    ids = [repo.project.add_decision(f"{n} {filler}", why=filler, on=path).id for n in range(10)]
    repo.prompt("1")
    answers = [read(repo, path, agent_id="fresh") for _ in range(6)]
    assert max(map(len, answers)) <= 800
    assert "more; `gitproj why PATH`" in answers[0]
    assert ["".join(answers).count(name) for name in ids] == [1] * 10


@pytest.mark.parametrize(
    ("on", "path", "belongs"),
    [
        ("src/a.py", "src/a.py", True),
        ("a.py", "src/a.py", False),
        ("./src/", "src/deep/a.py", True),
        ("src", "src2/a.py", False),
        (".", "a.py", True),
        ("*.sql", "db/up/1.sql", True),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("src/**/*.py", "src/x/y/a.py", True),
        ("src/*/tests", "src/x/tests/a.py", True),
        ("web/*.{ts,tsx}", "web/a.tsx", True),
        ("web/*.{ts,tsx}", "web/a.js", False),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("{{name}}/a.py", "{{name}}/a.py", True),
        ("[z-a]*", "a.py", False),
        ("*?" * 40 + "!", "a" * 100, False),
        ("cafe\u0301.py", "caf\u00e9.py", True),
    ],
)
def test_files_folders_and_globs(repo, on, path, belongs):
    repo.project.add_note("a fact", on=on)
    assert bool(repo.project.why(path).entries) == belongs


@pytest.mark.parametrize(
    ("text", "path", "belongs"),
    [
        ("Keep `src/a.py` small.", "src/a.py", True),
        ("See a.py:12, and weep", "src/a.py", True),
        ("The Dockerfile pins its base", "Dockerfile", True),
        ("Keep data.py small", "src/a.py", False),
        ("Keep lib/a.py small", "src/a.py", False),
        ("README.md is for users", "docs/README.md", False),
        ("The src of all evil", "src/a.py", False),
    ],
)
def test_a_text_that_names_a_file_belongs_to_it(repo, text, path, belongs):
    repo.project.add_note(text)
    assert bool(repo.project.why(path).entries) == belongs


def test_on_is_relative_to_the_working_folder_and_can_be_edited(repo):
    note = (repo / "src").json("note", "add", "a fact", "--on", "a.py", "--on", "../docs")
    assert note["paths"] == ["src/a.py", "docs"]
    assert "outside the project" in repo.fails("todo", "add", "x", "--on", "../elsewhere")
    assert repo.json("edit", note["id"], "--on", "b.py")["paths"] == ["b.py"]
    assert repo.project.why("src/a.py").entries == []
    assert repo.json("edit", note["id"], "--on", "")["paths"] == []


class TestRenames:
    @pytest.fixture(autouse=True)
    def recorded(self, repo):
        for name in (SERVER, "billing/tax.py", "billing/vat.py"):
            repo.commit(name, f"a line of {name}\n" * 20)
        bind_to_localhost(repo, on=SERVER)
        repo.project.add_note("Money is in cents", on="billing")
        crowd(repo)

    @staticmethod
    def rename(folder, old, new):
        (folder.path / new).parent.mkdir(parents=True, exist_ok=True)
        folder.git("mv", old, new)
        folder.git("commit", "-qm", "Rename")

    @staticmethod
    def given(folder, path):
        """To a subagent of a new turn, which has had no brief."""
        turn = uuid.uuid4().hex
        folder.prompt(turn, "run the tests")
        return read(folder, path, agent_id=turn)

    @pytest.mark.parametrize("watching", [True, False])
    def test_an_entry_follows_its_file(self, repo, watching):
        for old, new in pairwise([SERVER, "app/wéb [1].py", "main.py", "app/main.py"]):
            if watching:
                assert REASON in self.given(repo, old)
            self.rename(repo, old, new)
        assert REASON in self.given(repo, "app/main.py")
        assert self.given(repo, "billing/main.py").count(REASON) == 0

    def test_it_follows_the_files_of_its_folder_only_once_the_folder_is_gone(self, repo):
        self.rename(repo, "billing/vat.py", "vat.py")
        assert self.given(repo, "vat.py") == ""
        self.rename(repo, "billing", "payments")
        assert "in cents" in self.given(repo, "payments/tax.py")

    def test_it_stays_where_a_new_file_takes_the_old_name(self, repo):
        self.rename(repo, SERVER, "old_server.py")
        assert REASON in self.given(repo, "old_server.py")
        repo.commit(SERVER, "rewritten\n")
        assert self.given(repo, "old_server.py") == ""
        assert REASON in self.given(repo, SERVER)

    def test_a_rename_that_is_committed_a_turn_later(self, repo):
        repo.git("mv", SERVER, "main.py")
        assert self.given(repo, "main.py") == ""
        repo.git("commit", "-qm", "Rename")
        assert REASON in self.given(repo, "main.py")

    def test_an_entry_that_arrives_after_the_rename(self, repo):
        self.rename(repo, "billing/tax.py", "billing/duty.py")
        assert "Rates" not in self.given(repo, "billing/duty.py")
        repo.write(".ankita/notes/rates.yaml", "text: Rates are yearly\npaths: [billing/tax.py]\n")
        repo.commit("other.py")
        assert "Rates" in self.given(repo, "billing/duty.py")

    def test_a_file_that_was_made_and_renamed_on_a_merged_branch(self, repo):
        repo.project.add_note("Routes are sorted", on="routes.py")
        assert self.given(repo, "urls.py") == ""
        repo.git("switch", "-qc", "side")
        repo.commit("routes.py", "a route\n" * 20)
        self.rename(repo, "routes.py", "urls.py")
        repo.git("switch", "-q", "-")
        repo.git("merge", "-q", "--no-ff", "--no-edit", "side")
        assert "sorted" in self.given(repo, "urls.py")

    def test_a_project_in_a_subfolder(self, work):
        outer = Folder(work / "outer").init()
        outer.commit("app/one.py", "a line\n" * 20)
        inner = (outer / "app").track()
        bind_to_localhost(inner, on="one.py")
        outer.git("config", "log.follow", "true")
        self.rename(inner, "one.py", "two.py")
        assert REASON in self.given(inner, "two.py")

    def test_git_is_not_asked_until_recall_is_on_again(self, repo, monkeypatch):
        repo.cli("config", "recall", "off")
        self.rename(repo, SERVER, "main.py")
        questions = []
        with monkeypatch.context() as patch:
            patch.setattr(renames, "renames_from", lambda _, paths, commits: questions.append(paths) or [])
            self.given(repo, "main.py")
        assert questions == []
        repo.cli("config", "recall", "on")
        assert REASON in self.given(repo, "main.py")

    def test_git_is_asked_once_for_a_commit_and_only_about_what_is_missing(self, repo, monkeypatch):
        questions = []
        monkeypatch.setattr(renames, "renames_from", lambda _, paths, commits: questions.append(paths) or [])
        self.given(repo, SERVER)
        assert questions == []
        repo.git("rm", "-q", SERVER)
        repo.git("commit", "-qm", "Remove")
        self.given(repo, SERVER)
        self.given(repo, SERVER)
        assert questions == [{SERVER}, {SERVER}], "the new commits, and then the whole history"
        repo.commit("other.py")
        self.given(repo, SERVER)
        assert len(questions) == 3


class TestWhy:
    def test_entries_then_turns_newest_first_through_renames(self, repo):
        repo.commit("one.py", "a line\n" * 20)
        bind_to_localhost(repo, on="one.py")
        repo.turn("s", "1", ["one.py"], prompt="first request", reply="first reply")
        repo.turn("s", "2", ["unrelated.py"], prompt="unrelated request")
        repo.git("mv", "one.py", "two.py")
        repo.git("commit", "-qm", "Rename")
        repo.turn("s", "3", ["two.py"], prompt="second request", reply="second reply")
        (repo.path / "src").mkdir()
        repo.git("mv", "two.py", "src/three.py")

        found = repo.project.why("src/three.py")
        assert found.earlier_names == ["two.py", "one.py"]
        assert [line.reply for line in found.turns] == ["second reply", "first reply"]
        assert (repo / "src").json("why", "three.py") == found.as_json()
        said = repo.out("why", "src/three.py")
        parts = ["once two.py, one.py", REASON, "second request", "second reply", "first request", "first reply"]
        assert sorted(parts, key=said.index) == parts
        assert "unrelated" not in said

    def test_a_folder_and_a_file_that_nothing_is_known_of(self, repo):
        repo.project.add_note("a fact", on="src/a.py")
        repo.turn("s", "1", ["src/b.py"])
        repo.turn("s", "2", ["src2/c.py"])
        found = repo.project.why("src")
        assert texts(found.entries) == ["a fact"]
        assert [line.turn for line in found.turns] == ["1"]
        assert "No entry belongs to x.py" in repo.out("why", "x.py")
        assert "outside the project" in repo.fails("why", "..")

    def test_it_knows_of_other_worktrees_and_works_without_git(self, work, repo):
        repo.git("worktree", "add", "-qb", "feature", work / "tree")
        plain = Folder(work / "plain").track()
        for writer, asker in ((Folder(work / "tree"), repo), (plain, plain)):
            writer.turn("s", "1", ["a.py"], prompt="the request")
            assert [line.prompt for line in asker.project.why("a.py").turns] == ["the request"]

    def test_go_on_is_shown_with_what_it_went_on_with(self, repo):
        repo.prompt("1", "Add a favicon to the web pages")
        chat(repo, "2", "go on", "The icon is served.", files=["icon.py"])
        chat(repo, "3", "Add refunds", files=["refunds.py"])
        for command in (
            ["why", "icon.py"],
            ["log"],
            ["search", "icon is served"],
            ["context", "How is the icon served?"],
        ):
            assert "Add a favicon" in repo.out(*command)
        assert repo.project.why("icon.py").turns[0].prompt == "go on"
        assert "favicon" not in repo.out("why", "refunds.py")

    def test_a_teammates_line_has_its_commits_subject(self, work, repo, remote, monkeypatch):
        from_a_teammate(work, repo, remote, monkeypatch, "a.py", "Add a probe for the container")
        line = repo.project.log()[0]
        for command in (["log"], ["why", "a.py"], ["search", "a.py"], ["search", "probe"], ["show", line.id]):
            said = repo.out(*command)
            assert "Add a probe for the container" in said
            assert "private prompt" not in said
