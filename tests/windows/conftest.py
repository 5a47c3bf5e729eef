"""Tests that need Windows Python. `.ci/windows` runs them under Wine."""

import pytest

from tests.support import WINDOWS, Folder


def pytest_runtest_setup():
    if not WINDOWS:
        pytest.skip("needs Windows; .ci/windows runs it under Wine")


@pytest.fixture
def repo(work):
    return Folder(work / "My Code" / "app").init().track()


@pytest.fixture
def plain(work):
    """A project without git, for tests that need none: each process takes long to start under Wine."""
    return Folder(work / "My Code" / "plain").track()
