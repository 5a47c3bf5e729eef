"""A program that uses gitproj for days must not collect open files."""

import os
import sys
from pathlib import Path

import pytest

import gitproj


def open_under(folder):
    links = (os.path.realpath(link) for link in Path("/proc/self/fd").iterdir())
    return [link for link in links if link.startswith(str(folder))]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_call_of_the_api_leaves_a_file_open(work, repo):
    project = repo.project
    calls = [
        lambda: gitproj.Project.track(repo.path),
        lambda: gitproj.detect_project(repo.path),
        lambda: project.add_decision("Use tabs", on="README.md"),
        lambda: repo.turn("s", "1", ["README.md"], todo=["Indent"], prompt="Indent the page"),
        lambda: project.search("tabs"),
        lambda: project.why("README.md"),
        lambda: project.context("Should I use tabs?"),
        lambda: gitproj.undo(cwd=repo.path),
        project.redo,
        project.commit,
    ]
    for call in calls:
        assert call()
        assert open_under(work) == []
