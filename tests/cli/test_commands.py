import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from gitproj.cli.app import COMMANDS
from tests.support import GITPROJ, TOKEN, Folder, texts, tree


def on_a_terminal(folder, *arguments, typed=b"", env=None):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    options = {"stdin": terminal, "stdout": terminal, "env": os.environ | (env or {})}
    subprocess.run([*GITPROJ, *arguments], cwd=folder.path, timeout=60, check=True, **options)
    return os.read(keyboard, 100_000).decode()


def test_help_is_grouped(repo):
    said = repo.out("--help")
    assert sorted(COMMANDS, key=lambda group: said.index(f"─ {group} ")) == list(COMMANDS)
    repo.cli("todo", "nonsense", code=2)
    assert repo.out("--version").startswith("gitproj 0.")


def test_completion(repo):
    env = {"_GITPROJ_COMPLETE": "complete_bash", "COMP_WORDS": "gitproj use a", "COMP_CWORD": "2"}
    assert repo.out(env=env).split() == ["app"]
    assert repo.out(env=env | {"COMP_WORDS": "gitproj und", "COMP_CWORD": "1"}).split() == ["undo"]


@pytest.mark.parametrize("command", ["note list", "decision list", "todo list", "log", "sessions"])
def test_an_empty_list_says_how_to_fill_it(repo, command):
    assert "gitproj " in repo.out(*command.split())
    assert repo.json(*command.split()) == []


def test_adding_listing_and_changing(repo):
    added = repo.json("todo", "add", "write", "the", "docs")
    assert added.items() >= {"kind": "todo", "text": "write the docs", "source": None, "done": False}.items()
    repo.cli("todo", "add", "write the tests")
    assert repo.fails("todo", "done", "write").count("write the") == 2
    repo.cli("todo", "done", added["id"][:5])
    assert repo.json("todo", "done", "write")["text"] == "write the tests"
    repo.cli("todo", "reopen", "docs")
    repo.cli("edit", "docs", "write the manual")
    assert "manual\n" in repo.out("show", added["id"])
    repo.cli("edit", "manual", env={"EDITOR": "sed -i s/write/read/"})
    repo.cli("rm", "tests")
    assert texts(repo.json("todo", "list", "--all")) == ["read the manual"]
    assert len(repo.entry_files()) == 1
    repo.cli("decision", "add", "old way")
    repo.cli("decision", "add", "new way", "--replaces", "old")
    assert texts(repo.json("decision", "list")) == ["new way"]
    assert "(replaced) old way" in repo.out("decision", "list", "--all")


def test_stored_text_cannot_drive_the_terminal(repo):
    nasty = "\x1b]0;title\x07 [bold red]x[/] \x9b2J \u202e"
    repo.turn("s", "1", [nasty], todo=[nasty], prompt=nasty + " words")
    for command in ("todo list", "log", "context", "show done", "outgoing", "search title", "export", "log --json"):
        said = repo.out(*command.split())
        assert "bold red" in said
        assert not set(said) & set("\x1b\x07\x9b\u202e"), command


def test_an_ascii_locale_loses_no_text(repo):
    env = {"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    repo.run(sys.executable, "-m", "gitproj", "note", "add", "café 新聞", env=env)
    listed = repo.run(sys.executable, "-m", "gitproj", "note", "list", "--json", env=env).stdout
    assert texts(json.loads(listed)) == ["café 新聞"]


def test_color_and_the_mark_on_automatic_entries(repo):
    repo.turn("s", "1", todo=["task"])
    assert "\x1b[" in on_a_terminal(repo, "todo", "list")
    plain = on_a_terminal(repo, "todo", "list", env={"NO_COLOR": "1"})
    assert ("\x1b" in plain, "just now * [ ] task" in plain, "* automatic" in plain) == (False, True, True)


def test_undo_on_a_terminal_offers_the_rewrite(repo):
    tip = repo.git("rev-parse", "HEAD")
    repo.turn("s", "1", ["a"])
    repo.project.commit()
    assert "Rewrite those commits now?" in on_a_terminal(repo, "undo", typed=b"y\n")
    assert repo.git("rev-parse", "HEAD") == tip


def test_list_is_the_morning_overview(work, repo):
    repo.turn("s", "1", ["a"], todo=["task"])
    shutil.rmtree(Folder(work / "gone").track().path)
    _, app, gone = repo.out("list").splitlines()
    assert app.split() == ["app", "1", "just", "now", "·············█", "2", str(repo.path)]
    assert "missing" in gone


def test_sessions(repo):
    repo.turn("one", "1", ["a"], assistant="aider")
    repo.turn("one", "2", ["b"])
    assert repo.out("sessions").splitlines()[1].split() == ["one", "aider", "main", "just", "now", "2", "2"]
    assert "turn 2" in repo.out("sessions", "--turns")
    assert len(repo.json("log", "--session", "o")) == 2


def test_config(repo):
    assert "choose one of" in repo.fails("config", "colour", "red")
    assert "on or off" in repo.fails("config", "handoff", "maybe")
    assert "GITPROJ_MODEL_KEY" in repo.fails("config", "model-command", f"ask --key {TOKEN}")
    repo.cli("config", "handoff", "No")
    assert repo.out("config", "handoff") == "off\n"
    repo.cli("config", "handoff", "--unset")
    assert repo.json("config")["handoff"] == "on"


def test_the_demo_leaves_nothing_behind(work):
    scratch = Folder(work / "tmp")
    before = tree(work)
    said = Folder(work).out("demo", env={"TMPDIR": str(scratch.path)})
    assert "undid 4 automatic entries" in said
    assert "The user asked: Now fix the rounding" in said
    recalled, _, why = said.partition("0.0.0.0")[2].partition("gitproj why")
    assert "binds to localhost | why: there is no login" in recalled
    assert "Serve the cart as a page" in why
    assert tree(work) == before


class TestDoctor:
    def test_a_sound_project(self, repo):
        repo.write(".ankita/notes/idea.md")
        assert repo.out("doctor").endswith("no problems found\n")
        assert "notes/idea.md is not read" in repo.out("doctor")

    def test_each_finding_has_a_fix_and_the_safe_ones_are_applied(self, work, repo):
        shutil.rmtree(Folder(work / "gone").track().path)
        repo.write(".ankita/todos/x.done-1.yaml", "closes: nothing\n")
        repo.write(".ankita/notes/secret.yaml", f"# mine\n- {TOKEN}\n- the rest\n")
        repo.write(".ankita/notes/twice.yaml", "- {id: a, text: one}\n- {id: a, text: two}\n")
        repo.cli("share", "on")
        repo.run("sh", "-c", "rm -f .git/hooks/pre-push; git config --remove-section hook.gitproj-pre-push", code=None)
        repo.cli("hook", "claude", stdin="garbage")
        found = repo.json("doctor", code=1)
        assert (found["problems"], all(finding["fix"] for finding in found["findings"])) == (6, True)
        assert TOKEN not in str(found)
        assert len(repo.json("doctor", "--fix", code=1)["fixed"]) == 4
        assert (repo.store / "notes/secret.yaml").read_text() == "# mine\n- redacted\n- the rest\n"

    def test_a_closing_whose_todo_is_on_another_branch_is_sound(self, repo):
        repo.git("switch", "-qc", "side")
        repo.project.add_todo("task")
        repo.project.commit()
        repo.project.close_todo("task")
        repo.git("switch", "-q", "main")
        assert repo.json("doctor")["problems"] == 0

    def test_in_ci_it_checks_a_clone_that_nobody_tracks(self, work):
        clone = Folder(work / "clone").init()
        clone.write(".ankita/notes/bad.yaml", "a: [\n")
        assert "notes/bad.yaml: line" in clone.cli("doctor", "--fix", code=1).stdout
