"""Files that other processes have open. These hold on any system, and it is Windows that makes them hard."""

import os
import subprocess
import sys
import threading

from gitproj.store import files, stamps
from gitproj.store.lock import locked
from tests.support import eventually

READER = """
import os, sys
from gitproj.store.files import read_json_object
print(flush=True)
while not os.path.exists("stop"):
    assert "n" in read_json_object(sys.argv[1])
"""
COUNTER = """
from gitproj.store.files import read_json_object, write_json
from gitproj.store.lock import locked
import sys
for _ in range(25):
    with locked("lock"):
        write_json(sys.argv[1], {"n": read_json_object(sys.argv[1]).get("n", 0) + 1})
"""


def open_for_a_moment(path):
    threading.Timer(0.3, path.open().close).start()


def test_no_save_fails_while_another_process_reads(work):
    path = str(work / "registry.json")
    files.write_json(path, {"n": 0})
    with subprocess.Popen([sys.executable, "-c", READER, path], stdout=subprocess.PIPE) as reader:
        try:
            reader.stdout.readline()
            for number in range(1, 110):
                files.write_json(path, {"n": number})
        finally:
            (work / "stop").touch()
    assert reader.returncode == 0
    assert files.read_json_object(path) == {"n": 109}


def test_writing_and_removing_wait_for_a_reader(work):
    path = work / "entry.yaml"
    path.write_text("old")
    open_for_a_moment(path)
    files.write_atomic(str(path), b"new")
    assert path.read_text() == "new"
    open_for_a_moment(path)
    files.remove(str(path))
    assert not path.exists()


def test_writers_take_turns_while_the_lock_file_is_open_elsewhere(work):
    path = str(work / "count.json")
    with open(work / "lock", "a"):
        counters = [subprocess.Popen([sys.executable, "-c", COUNTER, path]) for _ in range(3)]
        assert [counter.wait(120) for counter in counters] == [0, 0, 0]
    with locked("lock"):
        assert files.read_json_object(path) == {"n": 75}


def test_an_edit_that_keeps_the_size_and_the_time_changes_the_stamp(work):
    path = work / "entry.yaml"
    path.write_text("old")
    before = path.stat()
    stamp = stamps.stamp_at(str(path))

    def edit_shows():
        path.write_text("new")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        return stamps.stamp_at(str(path)) != stamp

    # The first edit may fall in the same tick of the clock.
    eventually(edit_shows, seconds=5)
