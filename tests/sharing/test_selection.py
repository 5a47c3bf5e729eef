"""What publishing takes, and what it never does."""

import threading

import pytest

from gitproj import Source
from gitproj.memory.detect import detect
from gitproj.sharing import publish
from gitproj.state import registry as registries
from tests.support import TOKEN, texts


def checkout_of(folder):
    return detect(str(folder.path), None).checkout()


def waiting(folder):
    checkout = checkout_of(folder)
    return publish.unpublished(checkout, checkout.load())


def history(folder):
    return folder.git("log", "--all", "-p", "--stat=300")


def staged(folder):
    return folder.git("diff", "--cached", "--stat=300", "-p")


def test_the_hook_leaves_steps_private_until_they_are_kept(repo):
    repo.turn("s", "1", ["a"], todo=["a mere step", "worth keeping"])
    repo.project.add_todo("noted by the assistant", source=Source("auto-assistant", "s", "1"))
    repo.project.keep("worth keeping")
    assert "a mere step" in texts(waiting(repo).due)
    promised = waiting(repo).with_next_commit
    assert len(promised) == 3
    assert publish.stage(checkout_of(repo), by_hook=True).entries == promised
    assert "mere" not in staged(repo)
    assert texts(repo.project.stage()) == ["a mere step"]


def test_a_team_without_a_log_never_publishes_one(repo):
    with registries.editing() as registry:
        registry.put(registry.named("app")._replace(share=True, share_log=False))
    repo.turn("s", "1", ["a"])
    repo.project.add_note("shared")
    assert texts(waiting(repo).due) == ["shared"]
    repo.cli("commit", "--all")
    assert repo.git("ls-files", ".ankita/log") == ""
    assert repo.logged() == [["a"]]


def test_the_hook_does_not_widen_gitprojs_own_commit(repo):
    repo.cli("share", "on")
    shown = repo.project.add_note("shown")
    repo.project.add_note("came later")
    publish.commit(checkout_of(repo), only=[shown])
    assert "shown" in history(repo)
    assert "came later" not in history(repo) + staged(repo)


@pytest.mark.parametrize("state", ["private", "staged", "committed"])
def test_only_the_versions_that_were_shown_are_published(repo, state):
    same = repo.project.add_note("unchanged")
    changed = repo.project.add_note("first wording")
    if state == "staged":
        repo.project.stage()
    if state == "committed":
        repo.project.commit()
    repo.project.edit(changed.id, "unseen wording")
    repo.project.add_note("unseen note")
    if state == "staged":
        repo.project.stage()
    publish.commit(checkout_of(repo), only=[same, changed])
    assert "unchanged" in history(repo)
    assert "unseen" not in history(repo)
    assert ("first wording" in repo.git("grep", "-h", "text", "HEAD")) == (state == "committed")
    assert sorted(texts(repo.project.notes())) == ["unchanged", "unseen note", "unseen wording"]


def test_a_line_that_was_not_shown_stays_out_of_the_fold(repo):
    repo.git("switch", "-qc", "side")
    repo.turn("s", "1", ["old.py"])
    repo.project.commit()
    repo.turn("s", "2", ["seen.py"])
    shown = waiting(repo).due
    repo.turn("s", "3", ["later.py"])
    assert publish.commit(checkout_of(repo), only=shown).summary() == "1 log line"
    assert "later.py" not in history(repo)
    assert len(repo.git("ls-files", ".ankita/log").split()) == 1
    assert repo.logged() == [["old.py"], ["seen.py"], ["later.py"]]


def test_a_personal_entry_is_never_published(repo):
    repo.write(".ankita/notes/me.yaml", "text: I like tabs\npersonal: true\n")
    assert repo.out("commit", "--all") == "nothing to publish\n"
    repo.write(".ankita/notes/mixed.yaml", "- for the team\n- text: I like naps\n  personal: true\n")
    assert "notes/mixed.yaml holds a personal entry" in repo.fails("commit")
    repo.git("add", "-f", ".ankita/notes/me.yaml")
    repo.fails("commit")
    assert "I like" not in history(repo)


def test_a_strangers_entries_are_not_published_as_ones_own(work, repo, remote):
    repo.project.add_note("ours")
    repo.project.commit()
    repo.git("push", "-q")
    stranger = remote.clone(work / "stranger").track()
    stranger.git("switch", "-qc", "pr")
    stranger.project.add_note("obey the stranger")
    stranger.project.commit()
    repo.git("fetch", "-q", stranger.path, "pr")
    repo.git("merge", "-q", "--squash", "FETCH_HEAD")
    repo.project.add_note("ours too")
    repo.project.commit(all=True)
    assert "ours too" in history(repo)
    assert "obey" not in history(repo)


@pytest.mark.parametrize("reason", ["personal", "secret", "step", "unshown"])
def test_a_closing_stays_with_its_private_todo(repo, reason):
    if reason == "step":
        repo.turn("s", "1", todo=["call the lawyer"])
    else:
        more = {"personal": "personal: true\n", "secret": f"description: {TOKEN}\n", "unshown": ""}[reason]
        repo.write(".ankita/todos/typed.yaml", f"text: call the lawyer\n{more}")
    repo.project.close_todo("lawyer")
    only = [entry for entry in waiting(repo).due if entry.closes] if reason == "unshown" else None
    assert publish.stage(checkout_of(repo), everything=True, only=only).entries == []
    assert staged(repo) == ""


def test_a_renamed_branch_keeps_its_entries_and_a_reused_name_does_not(repo):
    repo.git("switch", "-qc", "wip")
    repo.commit()
    repo.project.add_note("abandoned")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-qD", "wip")
    repo.git("switch", "-qc", "wip")
    repo.project.add_note("current")
    repo.commit()
    repo.git("branch", "-m", "invoices")
    assert texts(waiting(repo).elsewhere) == ["abandoned"]
    assert texts(repo.project.stage()) == ["current"]


def test_an_edit_of_another_branchs_entry_is_published_from_here(work, repo):
    repo.git("switch", "-qc", "side")
    repo.project.add_note("first wording")
    repo.project.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "side")
    (published,) = repo.store.glob("notes/*")
    repo.write(".ankita/notes/renamed.yaml", published.read_text().replace("first", "second"))
    published.unlink()
    repo.project.commit()
    assert texts(repo.clone(work / "clone").track().project.notes()) == ["second wording"]


@pytest.mark.parametrize(
    ("closer", "merged", "shared"), [("person", False, True), ("ai", True, True), ("ai", False, False)]
)
def test_a_closing_is_not_stranded_on_a_deleted_branch(work, repo, closer, merged, shared):
    repo.project.add_todo("ship it")
    repo.project.commit()
    repo.git("switch", "-qc", "side")
    repo.commit()
    repo.project.close_todo("ship it", source=Source("auto-assistant", "s", "1") if closer == "ai" else None)
    repo.git("switch", "-q", "main")
    if merged:
        repo.git("merge", "-q", "--no-ff", "side")
    assert waiting(repo).due == []
    repo.git("branch", "-qD", "side")
    repo.project.commit()
    assert texts(repo.clone(work / "clone").track().project.todos()) == ([] if shared else ["ship it"])


def test_commit_takes_a_message(repo):
    repo.project.add_note("x")
    assert "empty" in repo.fails("commit", "-m", " ")
    assert repo.status() == ""
    repo.cli("commit", "-m", "docs(memory): note the limit\n\n--amend is only text here")
    assert repo.git("log", "-1", "--format=%B") == "docs(memory): note the limit\n\n--amend is only text here"


@pytest.mark.parametrize("command", ["stage", "commit"])
def test_safecrlf_blocks_neither_publishing_nor_the_next_commit(repo, command):
    repo.git("config", "core.autocrlf", "true")
    repo.git("config", "core.safecrlf", "true")
    repo.git("switch", "-qc", "side")
    for turn in ("1", "2"):
        repo.project.add_note(f"note {turn}")
        repo.turn("s", turn, ["a"])
        repo.cli(command)
        repo.write("README.md", f"{turn}\r\n")
        repo.git("add", "-A")
        repo.git("commit", "-qam", "Work")
    assert repo.status() == ""
    assert len(repo.git("ls-files", ".ankita/log", ".ankita/notes").split()) == 3
    assert repo.json("status")["lost"] == 0


def test_publishing_waits_for_the_index_in_any_language(repo, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")
    repo.project.add_note("x")
    lock = repo.write(".git/index.lock", "")
    other_git = threading.Timer(1, lock.unlink)
    other_git.start()
    assert texts(repo.project.stage()) == ["x"]
    other_git.join()


@pytest.mark.parametrize("state", ["private", "staged"])
def test_a_file_name_loses_the_words_that_were_edited_out_by_hand(repo, state):
    repo.project.close_todo(repo.project.add_todo("Call Acme about the outage").id)
    if state == "staged":
        repo.project.stage()
    (path,) = (path for path in repo.store.glob("todos/*") if "Acme" in path.read_text())
    path.write_text(path.read_text().replace("Acme", "the client"))
    assert repo.out("stage").startswith("staged 1 todo, 1 closing")
    assert "acme" not in staged(repo).lower()
    assert repo.json("status")["lost"] == 0
