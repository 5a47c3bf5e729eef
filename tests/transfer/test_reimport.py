"""Importing into a project that has a past: an earlier import, edits, removals."""

import json
import shutil

import pytest

from gitproj.memory.checkout import Change
from gitproj.memory.detect import detect
from gitproj.memory.rules import Memory, Scan
from gitproj.store.entry import Entry, Kind
from gitproj.store.render import entry_file, fields
from gitproj.transfer import export, importers
from tests.support import FIXTURES, TOKEN, Folder, bytes_under, texts

SAMPLES = FIXTURES / "import"
SOURCES = ["projects.json", "beads", "backlog", "TODO.md", "memory", "adr", "rules.md"]
AT = "2026-01-01T00:00:00.000000Z"


def checkout_of(folder):
    return detect(str(folder.path)).checkout()


def bring(folder, path, **options):
    return importers.import_batch(checkout_of(folder), importers.read(str(path), "", "shop"), **options)


def stored(folder, *kinds):
    return checkout_of(folder).load().entries(*kinds)


def issue(folder, **more):
    return folder.write("issues.jsonl", json.dumps({"id": "s-1", "title": "Pack", "status": "open", **more}))


def said(folder):
    """All but what depends on when it was imported."""
    return {entry.id: entry._replace(at="", file="", order=0) for entry in stored(folder) if not entry.automatic}


@pytest.fixture
def upgraded(work):
    """The samples as the first release imported them."""
    repo = Folder(work / "app").init()
    shutil.copytree(FIXTURES / "imported-1", repo.store)
    return repo.track()


def test_an_import_by_the_first_release_is_completed_and_not_doubled(work, upgraded):
    fresh = Folder(work / "fresh").init().track()
    for source in SOURCES:
        bring(upgraded, SAMPLES / source)
        bring(fresh, SAMPLES / source)
    now, expected = said(upgraded), said(fresh)
    assert {entry_id: now[entry_id] for entry_id in expected} == expected
    # The first release also took an index and a template for notes.
    assert sorted(now[entry_id].text[:11] for entry_id in now.keys() - expected.keys()) == [
        "# Decisions",
        "# NUMBER. T",
    ]
    files = upgraded.entry_files()
    for source in SOURCES:
        bring(upgraded, SAMPLES / source)
    assert upgraded.entry_files() == files


def test_a_whole_file_note_that_was_edited_stays_and_turns_personal(upgraded):
    upgraded.project.edit("written Python", "They have written Python for years")
    report = bring(upgraded, SAMPLES / "memory/role.md")
    assert report.added == []
    assert "was edited here" in str(report.skipped[0])
    assert texts(note for note in stored(upgraded) if note.personal) == ["They have written Python for years"]


def test_a_staged_note_that_proves_personal_is_not_committed(upgraded):
    upgraded.cli("stage")
    assert "written Python" in upgraded.git("diff", "--cached")
    bring(upgraded, SAMPLES / "memory")
    upgraded.cli("commit")
    history = upgraded.git("log", "-p")
    assert "How amounts are stored" in history
    assert "written Python" not in history


def test_a_removed_whole_file_note_does_not_come_back_in_another_shape(upgraded):
    upgraded.cli("rm", "Tag on Mondays")
    assert bring(upgraded, SAMPLES / "memory/releases.md").added == []


def test_what_was_removed_stays_out_until_it_is_asked_for(repo):
    bring(repo, issue(repo))
    repo.cli("rm", "Pack")
    path = issue(repo, title="Pack it", status="closed")
    assert "s-1 was removed from this project" in repo.out("import", path)
    assert repo.entry_files() == {}
    assert bring(repo, repo.write("TODO.md", "- pack")).added == []
    assert repo.json("import", path, "--with-removed")["kinds"] == {"todo": 1, "closing": 1}


def test_what_a_teammate_removed_or_reopened_stays_so(work, repo, remote):
    source = repo.write("../TODO.md", "- [ ] Pack\n- [ ] Label\n- [x] Weigh\n")
    bring(repo, source)
    repo.cli("commit")
    repo.git("push", "-q")
    mate = remote.clone(work / "mate").track()
    mate.cli("rm", "Pack")
    mate.cli("todo", "reopen", "Weigh")
    mate.cli("commit")
    mate.git("push", "-q")
    repo.git("pull", "-q")
    assert "was removed from this project" in repo.out("import", source)
    assert sorted(texts(repo.project.todos())) == ["Label", "Weigh"]
    repo.cli("import", source, "--with-removed")
    assert "Pack" in texts(repo.project.todos())


@pytest.mark.parametrize("how", ["revert", "start anew"])
def test_an_import_whose_commit_was_taken_back_can_be_made_again(repo, how):
    repo.project.add_note("The first")
    repo.cli("commit")
    source = repo.write("../TODO.md", "- [ ] Pack\n")
    bring(repo, source)
    repo.cli("commit")
    if how == "revert":
        repo.git("revert", "--no-edit", "HEAD")
    else:
        repo.git("rm", "-rq", ".ankita")
        repo.git("commit", "-qm", "Drop the memory")
        repo.project.add_note("A new start")
        repo.cli("commit")
    assert texts(bring(repo, source).added) == ["Pack"]


def test_an_entry_follows_its_source_until_a_person_edits_it(repo):
    for priority in (3, 2, 1):
        bring(repo, issue(repo, priority=priority))
        assert [todo.priority for todo in stored(repo)] == [priority]
    repo.project.edit("Pack", "Pack the boxes")
    assert bring(repo, issue(repo, priority=0)).updated == []
    assert [(todo.text, todo.priority) for todo in stored(repo)] == [("Pack the boxes", 1)]


def test_a_listing_does_not_take_the_comments_away(repo):
    bring(repo, issue(repo, comments=[{"text": "With vouchers"}]))
    bring(repo, repo.write("list.json", '[{"id": "s-1", "title": "Pack", "priority": 1}]'))
    (todo,) = stored(repo)
    assert todo.priority == 1
    assert "vouchers" in todo.description


def test_a_decision_stands_only_while_its_record_does(repo):
    def status(word):
        bring(repo, repo.write("adr/0001-redis.md", f"# Redis\n\nStatus: {word}\n\n## Decision\n\nYes.\n"))
        (decision,) = stored(repo)
        return decision.withdrawn

    assert status("Proposed") == "proposed"
    assert status("Accepted") == ""
    repo.project.edit("Redis", "Redis holds carts")
    assert status("Superseded by 2") == "superseded"


def test_a_todo_whose_record_was_deleted_is_closed(repo):
    bring(repo, issue(repo))
    bring(repo, issue(repo, status="tombstone"))
    assert [todo.done for todo in stored(repo)] == [True]


def test_a_new_line_at_the_top_rewrites_no_file(repo):
    bring(repo, repo.write("TODO.md", "- a\n- b\n"))
    before = repo.entry_files()
    assert texts(bring(repo, repo.write("TODO.md", "- c\n- a\n- b\n")).added) == ["c"]
    assert before.items() <= repo.entry_files().items()


def test_an_item_that_a_person_also_added_is_not_doubled(repo):
    repo.project.add_todo("Order boxes")
    assert texts(bring(repo, repo.write("TODO.md", "- order boxes\n- Repaint\n")).added) == ["Repaint"]


def test_many_records_left_out_for_one_reason_do_not_hide_another(repo):
    records = [{"id": f"w-{number}", "title": "Patrol", "ephemeral": True} for number in range(90)]
    records.append({"id": "s-1", "title": "Old", "status": "tombstone"})
    report = repo.out("import", repo.write("issues.jsonl", "\n".join(map(json.dumps, records))))
    assert "and 87 more like that" in report
    assert "s-1 was deleted" in report


def export_of(folder, *entries):
    records = [{"kind": entry.kind, "entry": fields(entry)} for entry in entries]
    return folder.write("export.json", json.dumps({"gitproj": 1, "entries": records}))


def test_an_exports_verbatim_does_not_spare_a_secret(repo):
    path = export_of(repo, Entry("n1", Kind.NOTE, AT, f"Use {TOKEN}", verbatim=True))
    assert TOKEN not in repo.out("import", path, "--dry-run")
    assert bring(repo, path).secrets == 1
    assert TOKEN.encode() not in bytes_under(repo.store)


def test_words_that_were_insisted_on_here_come_back_whole(repo):
    note = Entry("n1", Kind.NOTE, AT, f"The sample is {TOKEN}", verbatim=True)
    checkout = checkout_of(repo)
    with checkout.writing():
        change = Change()
        change.add(entry_file(note))
        checkout.apply(change)
    repo.cli("rm", "n1")
    assert texts(bring(repo, export_of(repo, note), with_removed=True).added) == [note.text]


def test_every_imported_field_survives_an_export(work, repo):
    for source in SOURCES:
        bring(repo, SAMPLES / source)
    other = Folder(work / "other").init().track()
    bring(other, other.write("export.json", repo.out("export", "--json")))
    assert sorted(other.json("export")["entries"], key=str) == sorted(repo.json("export")["entries"], key=str)


def test_exports_for_others_leave_out_what_is_personal_withdrawn_or_held_back(repo):
    entries = [
        Entry("mine", Kind.TODO, AT, "See the dentist", personal=True),
        Entry("mine-done", Kind.CLOSING, AT, closes="mine"),
        Entry("me", Kind.NOTE, AT, "A nurse", personal=True),
        Entry("fell", Kind.DECISION, AT, "Use files", withdrawn="rejected"),
        Entry("open", Kind.TODO, AT, "Pack"),
        Entry("stranger", Kind.CLOSING, AT, closes="open"),
    ]
    bring(repo, export_of(repo, *entries))
    checkout = checkout_of(repo)
    memory = checkout.load()
    memory = Memory(Scan([entry._replace(held=entry.id == "stranger") for entry in memory.scan.entries]), set())
    assert export.as_markdown(checkout, memory) == "## Project memory: app\n\n### Open todos\n\n- [ ] Pack"
    assert len(export.as_json(checkout, memory)["entries"]) == len(entries)
    checkout.for_assistant = True
    assert [record["entry"]["id"] for record in export.as_json(checkout, memory)["entries"]] == ["open"]
