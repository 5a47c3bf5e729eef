"""No assistant is shown a stranger's entry unasked, and the user's own are never taken for one."""

import asyncio
import json
import shutil

import pytest
from mcp.client.client import Client

from gitproj import GitprojError
from gitproj.memory.trust import proof_of
from gitproj.serve import mcp
from gitproj.setup.status import facts_of
from gitproj.store.parse import parse_file
from tests.memory.scenes import EVIL, append, commit_store, file_of, put, run, says, worktree
from tests.support import GITPROJ, TOKEN, Folder, texts
from tests.undoing.checkouts import checkout_of


def shown(folder):
    """What the brief and a search give an assistant."""
    return says(folder, "context", session="s1") + says(folder, "search", "parser", session="s1")


def held(folder):
    return facts_of(checkout_of(folder)).held


@pytest.fixture
def fork(work, repo):
    """A stranger's clone, on the branch `pr`, of a project that has published a todo, a decision and a turn."""
    repo.project.add_todo("Fix the parser")
    repo.project.add_decision("The parser is hand-written")
    repo.turn("mine", "1", ["parser.py"])
    repo.project.commit()
    fork = repo.clone(work / "fork")
    fork.git("switch", "-qc", "pr")
    return fork


def with_every_kind(repo, fork):
    project = repo.project
    tag = ("auto-assistant", f"{EVIL}-session", f"{EVIL}-turn")
    put(fork, "note", "aaaaaaaa", f"parser {EVIL} note", pinned=True, paths=("parser.py",))
    put(fork, "todo", "bbbbbbbb", f"parser {EVIL} todo", tag, branch=EVIL)
    put(fork, "decision", "cccccccc", f"parser {EVIL} decision", tag, replaces=project.decisions()[0].id)
    put(fork, "worklog", "dddddddd", f"parser {EVIL} line", tag, paths=("parser.py", f"{EVIL}.py"))
    put(fork, "closing", "eeeeeeee", closes=project.todos()[0].id)
    put(fork, "undone", "ffffffff", hides=(project.log()[0].id,))
    fork.write(f".ankita/notes/{EVIL}-typed.yaml", f"text: parser {EVIL} typed\npinned: true\n")
    fork.write(f".ankita/notes/{EVIL}-broken.yaml", f"text: a\ndone: {EVIL}\n")
    fork.write(f".ankita/notes/{EVIL}-secret.yaml", f"text: {EVIL} {TOKEN}\n")
    commit_store(fork, f"{EVIL} subject")


def check_out(repo, fork):
    repo.git("fetch", "-q", fork.path, "pr:pr")
    repo.git("switch", "-q", "pr")


def reset(repo, fork):
    check_out(repo, fork)
    repo.git("reset", "-q", "main")


def squash(repo, fork):
    repo.git("fetch", "-q", fork.path, "pr")
    repo.git("merge", "-q", "--squash", "FETCH_HEAD")


def apply(repo, fork, *options):
    repo.git("apply", *options, stdin=fork.git("diff", "main", "pr") + "\n")


def apply_fetched(repo, fork):
    repo.git("fetch", "-q", fork.path, "pr")
    apply(repo, fork)


def apply_and_stash(repo, fork):
    apply(repo, fork, "--index")
    repo.git("stash", "-q")
    repo.git("stash", "pop", "-q")


def merge_and_take_back(repo, fork):
    repo.git("pull", "-q", "--ff-only", fork.path, "pr")
    assert EVIL in shown(repo)
    repo.git("reset", "-q", "HEAD~")


@pytest.mark.parametrize("arrive", [check_out, reset, squash, apply_fetched, apply_and_stash, merge_and_take_back])
def test_a_pull_request_is_held_back_with_its_effects_however_it_arrives(repo, fork, arrive):
    with_every_kind(repo, fork)
    arrive(repo, fork)
    brief = repo.told("SessionStart")
    assert EVIL not in brief + shown(repo)
    assert "Fix the parser" in brief
    assert "hand-written" in brief
    assert "parser.py" in says(repo, "log", session="s1")
    assert EVIL in says(repo, "note", "list")
    assert repo.project.undo(dry_run=True).session == "mine"


COMMANDS = f"""
    status | doctor | list | context | context parser | search parser | why parser.py | why . | log | log --all
    log --all-projects | search parser --all-projects | todo list --all-projects | sessions | outgoing | review
    todo list | todo list --all | note list | decision list --all | show parser | show aaaaaaaa | show aaaa
    show dddddddd | show mine
    todo done e | todo reopen e | todo done bbbbbbbb | keep aaaaaaaa | keep e | keep --left-over
    edit aaaaaaaa new | rm aaaaaaaa | rm e | decision add new --replaces cccccccc | undo --dry-run | undo --rewrite-only
    redo | restore | track | stage --all | commit | export | show {EVIL[1:]} | undo --session {EVIL[:3]}
"""


@pytest.mark.parametrize("arrive", [check_out, reset])
def test_no_command_shows_an_assistant_a_word_of_it(repo, fork, arrive):
    with_every_kind(repo, fork)
    arrive(repo, fork)
    before = held(repo)
    leaks = {}
    for command in COMMANDS.strip().replace("\n", "|").split("|"):
        for form in ([], ["--json"]):
            said = run(repo, *command.split(), *form, session="s1").said
            if EVIL in said or ("Usage:" in said and not form):
                leaks[command.strip()] = said
    assert leaks == {}
    assert held(repo) == before


@pytest.mark.parametrize("variable", ["GITPROJ_SESSION", "GEMINI_CLI"])
def test_every_shell_of_an_assistant_counts(repo, fork, variable):
    with_every_kind(repo, fork)
    check_out(repo, fork)
    assert EVIL not in says(repo, "todo", "list", env={variable: "1"})


def test_nor_does_mcp_or_recall(repo, fork, monkeypatch):
    with_every_kind(repo, fork)
    check_out(repo, fork)
    monkeypatch.chdir(repo.path)
    calls = [
        ("context", {}),
        ("context", {"prompt": "the parser note"}),
        ("search", {"query": "parser"}),
        ("why", {"path": "parser.py"}),
        ("close_todo", {"ref": "e"}),
        ("remember", {"kind": "decision", "text": "New", "replaces": "e", "stated_by_user": False}),
        ("undo", {"dry_run": True}),
    ]

    async def talk():
        async with Client(mcp.build(None)) as client:
            return [(await client.call_tool(*call)).content[0].text for call in calls]

    said = "".join(asyncio.run(talk()))
    said += repo.prompt("1", "What does the parser note say about the parser todo?")
    said += repo.told("PostToolUse", tool_name="Read", tool_input={"file_path": str(repo.path / "parser.py")})
    assert "hand-written" in said
    assert EVIL not in said


def test_a_patch_that_git_has_never_seen_is_told_by_its_ids(repo, fork):
    put(fork, "note", "aaaaaaaa", f"parser {EVIL}")
    commit_store(fork)
    apply(repo, fork)
    assert EVIL not in shown(repo)
    says(repo, "keep", "aaaaaaaa")
    assert EVIL in shown(repo)


@pytest.mark.parametrize("typed", [f"advice: {EVIL}\n", f"kept: {{session: {EVIL}}}\n", f"why: {EVIL}\n"])
def test_a_key_that_a_stranger_adds_to_an_own_entry_is_held_back(repo, fork, typed):
    decision = repo.project.decisions()[0]
    append(file_of(fork, decision), typed)
    commit_store(fork)
    check_out(repo, fork)
    assert held(repo) == 1
    assert EVIL not in says(repo, "export", "--json", session="s1")


def test_line_endings_do_not_disguise_a_strangers_file(repo, fork):
    fork.write(".ankita/notes/typed.yaml", f"text: parser {EVIL}\r\n")
    commit_store(fork)
    repo.git("config", "core.autocrlf", "true")
    reset(repo, fork)
    assert EVIL not in shown(repo)


def test_removing_one_entry_of_a_strangers_file_accepts_no_other(repo, fork):
    fork.write(".ankita/notes/typed.yaml", f"- parser {EVIL}\n- rubbish\n")
    commit_store(fork)
    reset(repo, fork)
    says(repo, "rm", "rubbish")
    assert texts(repo.project.notes()) == [f"parser {EVIL}"]
    assert EVIL not in shown(repo)


def test_an_edited_file_of_a_strangers_is_still_theirs(repo, fork):
    fork.write(".ankita/notes/typed.yaml", f"- parser {EVIL}\n")
    commit_store(fork)
    check_out(repo, fork)
    append(repo.store / "notes/typed.yaml", "# as an attribute might change it\n")
    assert EVIL not in shown(repo)


def test_a_patch_with_a_doubled_id_of_the_users_own_is_no_edit(repo, fork):
    put(fork, "decision", repo.project.decisions()[0].id, f"A parser {EVIL}")
    put(fork, "note", repo.project.todos()[0].id, f"A parser {EVIL}")
    commit_store(fork)
    apply(repo, fork)
    assert EVIL not in shown(repo)


def test_what_the_team_has_since_deleted_is_still_trusted_on_an_older_branch(repo):
    path = put(repo, "note", "aaaaaaaa", "The parser is the team's")
    commit_store(repo)
    repo.git("branch", "older")
    repo.git("rm", "-q", path)
    repo.git("commit", "-qm", "Remove it")
    repo.git("switch", "-q", "older")
    assert "team's" in shown(repo)


def test_while_git_fails_what_is_in_doubt_is_held_back(repo, fork):
    with_every_kind(repo, fork)
    check_out(repo, fork)
    repo.write(".git/index", "damaged")
    said = says(repo, "decision", "list", session="s1")
    assert "hand-written" in said
    assert EVIL not in said


@pytest.mark.parametrize("arrive", [check_out, reset])
def test_tracking_a_clone_accepts_no_pull_request(work, repo, fork, arrive):
    with_every_kind(repo, fork)
    clone = repo.clone(work / "clone")
    arrive(clone, fork)
    said = shown(clone.track())
    assert "hand-written" in said
    assert EVIL not in said


def test_a_broken_format_file_is_not_quoted(repo, fork):
    fork.write(".ankita/format.yaml", f"format: {EVIL}\n")
    commit_store(fork)
    check_out(repo, fork)
    ran = run(repo, "todo", "list", session="s1")
    assert "format.yaml" in ran.said
    assert EVIL not in ran.said


def test_a_strangers_undo_record_takes_nothing_from_the_disk(repo, fork):
    put(fork, "undone", "ffffffff", hides=(repo.project.log()[0].id,))
    commit_store(fork)
    check_out(repo, fork)
    repo.turn("mine", "2", ["b.py"])
    repo.project.commit()
    assert "parser.py" in says(repo, "log", session="s1")


@pytest.mark.parametrize("arrive", [check_out, reset])
def test_a_strangers_file_in_another_worktree(work, repo, fork, arrive):
    with_every_kind(repo, fork)
    side = worktree(repo, work / "side")
    arrive(side, fork)
    side.turn("there", "1", ["side.py"])
    brief = repo.told("SessionStart")
    assert "Fix the parser" in brief
    assert EVIL not in brief + shown(repo) + shown(side)


@pytest.mark.parametrize(("branch", "named"), [("develop", ""), ("trunk", ""), ("release/2", "next, release/2")])
def test_what_the_team_merged_is_trusted(repo, fork, branch, named):
    put(fork, "note", "aaaaaaaa", "The parser is the team's")
    commit_store(fork)
    repo.git("fetch", "-q", fork.path, f"pr:{branch}")
    repo.git("switch", "-qc", "feature", branch)
    if named:
        assert "team's" not in shown(repo)
        says(repo, "config", "trusted-branches", named)
    assert "team's" in repo.told("SessionStart")
    if named:
        says(repo, "config", "trusted-branches", "next")
        assert "team's" not in repo.told("SessionStart", "s2")


def test_only_this_checkouts_token_makes_a_proof(repo, fork):
    path = put(fork, "note", "aaaaaaaa", f"parser {EVIL}")
    [entry] = parse_file("notes/a.yaml", path.read_bytes()).entries
    for guess in ("", repo.project.id, "theirs"):
        fork.write(f".ankita/.proofs/{proof_of(guess, entry)}", "x\n")
    fork.write(".ankita/.checkout-theirs/keep", "x\n")
    fork.git("add", "-f", ".ankita")
    fork.git("commit", "-qm", "Forge")
    apply(repo, fork)
    assert EVIL not in shown(repo)
    [token] = {path.name.removeprefix(".checkout-") for path in repo.store.glob(".checkout-*")} - {"theirs"}
    repo.write(f".ankita/.proofs/{proof_of(token, entry)}", "")
    assert EVIL in shown(repo)


def delete_state(repo, home):
    shutil.rmtree(home / ".local/state")


def delete_ledger(repo, home):
    shutil.rmtree(repo.path / ".git/gitproj")


def delete_ledger_and_then_state(repo, home):
    delete_ledger(repo, home)
    says(repo, "status")
    delete_state(repo, home)


def edit_by_hand(repo, home):
    for path in (*repo.store.glob("notes/*"), *repo.store.glob("todos/*")):
        path.write_text(path.read_text().replace("parser", "new parser"))


def add_by_force(repo, home):
    commit_store(repo)


def stash_and_pop(repo, home):
    repo.git("stash", "-q", "--all")
    repo.git("stash", "pop", "-q")


def rebase(repo, home):
    repo.git("switch", "-q", "main")
    repo.commit()
    repo.git("rebase", "-q", "main", "feature")


def reset_own_commit(repo, home):
    repo.git("reset", "-q", "main")


def start_git_anew(repo, home):
    shutil.rmtree(repo.path / ".git")
    repo.init()


@pytest.mark.parametrize(
    "happen",
    [
        delete_state,
        delete_ledger,
        delete_ledger_and_then_state,
        edit_by_hand,
        add_by_force,
        stash_and_pop,
        rebase,
        reset_own_commit,
        start_git_anew,
    ],
)
def test_own_entries_are_never_held_back(repo, home, happen):
    repo.git("switch", "-qc", "feature")
    repo.project.add_note("A published parser note")
    repo.turn("s", "1", ["parser.py"], todo=["A parser step"])
    repo.project.commit()
    repo.project.add_todo("A private parser todo")
    repo.write(".ankita/notes/typed.yaml", "- A typed parser note\n")
    says(repo, "status")
    happen(repo, home)
    for index in home.rglob("index-*.db"):
        index.unlink()
    assert held(repo) == 0
    assert len(json.loads(says(repo, "search", "parser", "--json", session="s1"))) == 5


def test_copies_are_made_again_once_the_state_folder_was_deleted(repo, home):
    repo.project.add_note("Keep me")
    delete_state(repo, home)
    says(repo, "status")
    repo.git("clean", "-qfdx")
    says(repo, "restore")
    assert texts(repo.project.notes()) == ["Keep me"]


@pytest.fixture
def other(work):
    other = Folder(work / "other").init().track()
    other.project.add_todo("Their parser todo")
    other.turn("theirs", "1", ["Their.py"])
    return other


@pytest.mark.parametrize(
    "command",
    ["--project other todo list", "note add x --project other", "archive other", "untrack other", "rename other x"],
)
def test_an_assistant_reaches_no_other_project(repo, other, command):
    assert "not this session's project" in run(repo, *command.split(), session="s1").said
    assert other.project.name == "other"


def test_nor_by_the_environment_a_cd_or_all_projects(repo, other):
    repo.prompt("1")
    assert run(repo, "todo", "list", session="s1", env={"GITPROJ_PROJECT": "other"}).code == 1
    assert run(other, "todo", "list", session="s1").code == 1
    for command in (["todo", "list"], ["log"], ["search", "their"]):
        assert "Their" in says(repo, *command, "--all-projects")
        assert "Their" not in says(repo, *command, "--all-projects", session="s1")
    assert "other" not in says(repo, "list", session="s1").replace(str(repo.path), "")
    repo.prompt("2", "/project other")
    assert "Their" in says(repo, "todo", "list", session="s1")


def test_a_command_under_run_means_the_project_that_run_was_given(repo, other):

    assert "Their" in repo.out("--project", "other", "run", "--", *GITPROJ, "todo", "list")


def test_only_a_person_can_insist_on_a_text(repo):
    text = f"The sample key is {TOKEN}"
    assert "only a person" in run(repo, "note", "add", "--auto", "--verbatim", text).said
    assert "only a person" in run(repo, "note", "add", "--verbatim", text, session="s1").said
    note = repo.project.add_note(text, verbatim=True)
    assert "only a person" in run(repo, "edit", note.id, "--verbatim", f"{text}.", session="s1").said
    assert texts(repo.project.notes()) == [text]
    assert run(repo, "doctor").code == 0
    repo.project.edit(note.id, pin=True)
    repo.project.commit()
    assert TOKEN in repo.git("log", "-p")
    path = file_of(repo, repo.project.notes()[0])
    path.write_text(path.read_text().replace("sample", "real"))
    assert TOKEN not in repo.project.notes()[0].text
    with pytest.raises(GitprojError, match="empty"):
        repo.project.add_note(" ", verbatim=True)
