"""Prompts, replies and copies of private entries are in folders that only their owner can open."""

import os
import stat

import pytest

from gitproj.state.homes import state_path
from tests.support import WINDOWS


@pytest.mark.skipif(WINDOWS, reason="needs POSIX permissions")
def test_the_state_folder_is_its_owners_alone(repo):
    repo.turn("s", "1", ["a.py"], prompt="Something confidential")
    for folder in (state_path(), state_path("projects", repo.project.id)):
        assert stat.S_IMODE(os.stat(folder).st_mode) == 0o700
