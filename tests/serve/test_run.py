import signal
import subprocess

import pytest

from tests.support import GITPROJ, Folder, eventually, texts


def test_a_command_is_one_turn_with_its_streams_and_exit_code(repo):
    done = repo.cli("run", "--", "sh", "-c", 'cat > made.txt; echo "$1"; exit 7', "sh", "--project", stdin="in", code=7)
    assert (done.stdout, (repo.path / "made.txt").read_text()) == ("--project\n", "in")
    assert texts(repo.project.log()) == ["error · 1 file(s) · made.txt"]


def test_what_it_records_by_itself_belongs_to_the_turn(repo):
    repo.cli("run", "sh", "-c", 'touch a; "$@" note add --auto chosen', "sh", *GITPROJ)
    assert repo.project.undo(turn="last").counts == (1, 0, 0, 1, 0)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_signals_pass_through(repo, number):
    command = [*GITPROJ, "run", "--", "sh", "-c", "sleep 0.2; touch started; exec sleep 60"]
    process = subprocess.Popen(
        command, cwd=repo.path, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    eventually((repo.path / "started").exists)
    process.send_signal(number)
    assert process.wait(30) == -number
    assert repo.project.log()[0].outcome == "interrupted"


def test_outside_a_project_it_still_runs_and_a_missing_command_is_named(work, repo):
    done = Folder(work / "elsewhere").cli("run", "--", "echo", "hi")
    assert (done.stdout, "not recorded" in done.stderr) == ("hi\n", True)
    assert "no-such-tool" in repo.cli("run", "--", "no-such-tool", code=127).stderr


def test_a_command_runs_unrecorded_under_a_session_id_that_cannot_be_used(repo):
    done = repo.cli("run", "--", "sh", "-c", "touch made; exit 7", code=7, env={"GITPROJ_SESSION": "x" * 300})
    assert "this run is not recorded" in done.stderr
    assert (repo.path / "made").exists()
    assert repo.project.log() == []
