import subprocess
import sys
from collections import Counter

WRITER = """
import sys, time, gitproj
name, project = sys.argv[1], gitproj.Project()
for number in range(6):
    label = f"{name}-{number}"
    project.add_note(label)
    print("note", label, flush=True)
    result = gitproj.maintain_turn(name, label, files=[label])
    assert result.error is None, result
    print("turn", label, flush=True)
while gitproj.maintain_turn(name, "last").skipped == "locked":
    time.sleep(0.1)
"""
UNDOER = """
import gitproj
for number in range(5):
    gitproj.Project().add_note(f"regret {number}", source=gitproj.Source("auto-assistant", "regret", str(number)))
    assert gitproj.undo("regret").total == 1
"""
COMMITTER = """
import gitproj
for number in range(5):
    gitproj.Project().commit()
"""


def test_twenty_writers_one_undo_and_one_commit_at_once(work, repo):
    def start(script, *arguments):
        return subprocess.Popen(
            [sys.executable, "-c", script, *arguments], cwd=repo.path, stdout=subprocess.PIPE, text=True
        )

    writers = [start(WRITER, f"w{number}") for number in range(20)]
    others = [start(UNDOER), start(COMMITTER)]
    acknowledged = []
    for killed in writers[:3]:
        acknowledged.append(killed.stdout.readline().strip())
        killed.kill()
    for writer in writers:
        lines = writer.communicate(timeout=200)[0].splitlines()
        # A killed session has no next turn to write one that was locked.
        acknowledged += [line for line in lines if writer in writers[3:] or line.startswith("note")]
    assert [process.wait(200) for process in writers[3:] + others] == [0] * 19
    repo.project.commit()
    found = Counter(f"note {note.text}" for note in repo.project.notes())
    found += Counter(f"turn {line.turn}" for line in repo.project.log(all=True))
    assert len(acknowledged) >= 17 * 12
    assert set(acknowledged) <= set(found)
    assert set(found.values()) == {1}
    assert "regret" not in str(found)
    assert repo.status() == ""
