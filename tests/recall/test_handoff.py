"""Where work stopped is decided by what turns did, in any language."""

import pytest

from tests.recall.scenes import chat, checklist, in_shell, start

REQUEST = "Move invoices to the new tax tables"
REPLY = "Sales are moved. Credit notes are left."
GO_ON = ["go on", "weiter bitte", "продолжай пожалуйста", "继续吧", "続けてください", "👍"]


def handoff(folder):
    brief = start(folder, "next")
    return brief[brief.index("Where work stopped") :].partition("Recent work:")[0]


def begin(folder):
    chat(folder, "1", REQUEST, REPLY, files=["tax.py"])


def test_later_small_talk_adds_one_line_at_most(repo):
    begin(repo)
    before = handoff(repo).splitlines()
    for number, prompt in enumerate(["looks good, thanks", "谢谢你，这样就很好了，辛苦了", *GO_ON] * 5):
        chat(repo, f"talk-{number}", prompt, "Right.")
    chat(repo, "1", "Suggest a branch name for this diff", "tax-tables", session="script")
    assert handoff(repo).splitlines() == [
        *before,
        "- Asked since, with no change made: Suggest a branch name for this diff",
    ]


@pytest.mark.parametrize("session", ["s1", "another"])
@pytest.mark.parametrize("prompt", GO_ON)
def test_work_that_went_on_has_its_first_request_and_its_last_reply(repo, prompt, session):
    begin(repo)
    chat(repo, "2", prompt, "Credit notes are moved too.", session, files=["credit.py"])
    said = handoff(repo)
    assert f"It began with: {REQUEST}" in said
    assert "The reply: Credit notes are moved too." in said
    assert REPLY not in said


def test_a_request_that_stands_by_itself_begins_new_work(repo):
    begin(repo)
    other = (
        "Print the customer's address on each page of the PDF, in the top left corner, as the envelopes need it there"
    )
    chat(repo, "2", other, files=["tax.py"])
    assert REQUEST not in handoff(repo)
    chat(repo, "3", "Speed up the importer for large files", files=["importer.py"])
    assert "address" not in handoff(repo)


def test_a_plan_that_was_only_discussed_is_where_the_work_began(repo):
    chat(repo, "1", REQUEST, "There are two ways.")
    chat(repo, "2", "Take the second one, please", files=["tax.py"])
    assert f"It began with: {REQUEST}" in handoff(repo)


def test_a_question_in_the_middle_of_the_work_is_not(repo):
    repo.turn("s", "1", ["tax.py"], todo=["Move credit notes"], prompt=REQUEST)
    repo.turn("s", "2", prompt="What does the ordinal field do?", reply="It orders rows.")
    repo.turn("s", "3", ["credit.py"], prompt="go on")
    assert f"It began with: {REQUEST}" in handoff(repo)


def test_moving_the_checklist_is_work(repo):
    begin(repo)
    repo.turn("planner", "1", todo=["Draft the schema"], prompt="Plan the new reporting feature", reply="Planned.")
    assert "Planned." in handoff(repo)


def test_a_turn_that_was_cut_off_keeps_the_reply_before_it(repo):
    begin(repo)
    repo.prompt("2", "go on")
    repo.hook("SessionEnd")
    said = handoff(repo)
    assert "interrupted" in said
    assert REQUEST in said
    assert f"The reply before: {REPLY}" in said


@pytest.mark.parametrize("keeps_prompts", ["on", "off"])
def test_a_killed_turns_checklist_reaches_another_assistant(repo, monkeypatch, keeps_prompts):
    monkeypatch.setenv("GITPROJ_HANDOFF", keeps_prompts)
    repo.prompt("1", REQUEST)
    checklist(repo, "1", {"Move sales": "completed", "Move credit notes": "in_progress", "Backfill": "pending"})
    brief = repo.told("SessionStart", "next", host="codex", source="startup")
    assert "(claude, just now, not finished)" in brief
    assert "Its checklist had left: Move credit notes; Backfill\n" in brief
    assert (REQUEST in brief) == (keeps_prompts == "on")


def test_the_turn_that_asks_is_not_where_work_stopped(repo):
    begin(repo)
    repo.prompt("1", "Where were we with all of this?", "asking")
    brief = repo.out("context", env=in_shell("asking"))
    assert f"The user asked: {REQUEST}" in brief
    assert "Where were we" not in brief


def test_a_long_reply_keeps_its_end_in_whole_words(repo):
    chat(repo, "1", REQUEST, f"{'something ' * 500}{REPLY}", files=["tax.py"])
    assert "something … something" in handoff(repo)
    assert REPLY in handoff(repo)
    assert 500 < len(repo.project.log()[0].reply) <= 600
