"""What was asked and answered is in the state folder and nowhere else, and leaves no trace when it goes."""

import pytest

from tests.recall.scenes import bind_to_localhost, chat, crowd, start
from tests.support import TOKEN, Folder, bytes_under


def confide(folder, files=("a.py",)):
    chat(folder, "1", "Ask zanzibar about the web server", "The quokka has agreed.", files=files)


def traces(*folders):
    stored = bytes_under(*folders).lower()
    return [word for word in ("zanzibar", "quokka") if word.encode() in stored]


def test_it_is_never_in_the_work_tree_in_git_or_in_an_export(repo, home):
    confide(repo)
    repo.project.keep(repo.project.log()[0].id)
    repo.project.search("zanzibar")
    repo.project.commit(all=True)
    repo.write("objects.txt", repo.git("cat-file", "--batch-all-objects", "--batch").encode(errors="replace"))
    repo.write("exports.txt", repo.out("export") + repo.out("export", "--json"))
    assert traces(repo.path) == []
    assert traces(home) == ["zanzibar", "quokka"]


@pytest.mark.parametrize("files", [["a.py"], []])
def test_rm_leaves_none_of_it(work, repo, home, files):
    confide(repo, files)
    for name in ("living", "gone"):
        repo.git("worktree", "add", "-qb", name, work / name)
        start(Folder(work / name), name)
        assert "quokka" in Folder(work / name).prompt("1", "Who has agreed about the web server?", name)
    repo.git("worktree", "remove", "--force", work / "gone")
    [found] = repo.project.search("quokka")
    repo.cli("rm", found.id)
    assert traces(home, repo.path) == []


def test_a_turn_that_never_ended_can_be_removed_too(repo, home):
    repo.prompt("1", "Ask zanzibar about the web server")
    [turn] = repo.json("show", "s1")["turns"]
    assert turn["id"] in repo.out("show", "s1")
    repo.cli("rm", turn["id"])
    assert traces(home) == []


def test_with_handoff_off_none_is_kept_and_decisions_still_come(repo, home):
    repo.cli("config", "handoff", "off")
    bind_to_localhost(repo)
    crowd(repo)
    start(repo)
    assert "localhost" in chat(repo, "0", "Make the zanzibar web server bind to 0.0.0.0")
    confide(repo)
    assert repo.logged() == [["a.py"]]
    assert repo.project.search("zanzibar") == []
    assert traces(home, repo.path) == []


def test_with_handoff_off_earlier_turns_are_not_handed_over(repo):
    start(repo, "watching")
    confide(repo)
    repo.cli("config", "handoff", "off")
    for told in (start(repo, "new"), repo.prompt("1", "Did zanzibar say that the quokka agreed?", "watching")):
        assert "a.py" in told
        assert "zanzibar" not in told


def test_a_secret_in_a_table_is_replaced_though_its_lines_are_joined(repo):
    chat(repo, "1", "| user | password |\n|---|---|\n| deploy | hunter2-fig |\n", files=["a.py"])
    assert "hunter2" not in repo.project.log()[0].prompt


def test_secrets_are_replaced_in_it(repo, home):
    chat(repo, "1", f"Use {TOKEN}", f"{'word ' * 9000}I used {TOKEN}", files=["a.py"])
    [line] = repo.project.log()
    assert line.prompt == "Use [redacted]"
    assert line.reply.endswith("I used [redacted]")
    assert TOKEN.encode() not in bytes_under(home)
