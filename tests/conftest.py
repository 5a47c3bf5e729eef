import os

import pytest
from hypothesis import HealthCheck, settings

from gitproj.state.database import closing_databases
from tests.support import Folder, scratch_environment

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and sees none of the caller's environment."""
    home = tmp_path.resolve() / "home"
    environment = scratch_environment(home)
    for name in set(os.environ) - {"PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    # Tests reach below the commands and the API, which are what closes databases.
    with closing_databases():
        yield home


@pytest.fixture
def work(tmp_path):
    return tmp_path.resolve()


@pytest.fixture
def repo(work):
    """A tracked repository with one commit."""
    return Folder(work / "app").init().track()


@pytest.fixture
def remote(work, repo):
    """A bare repository that `repo` has pushed to."""
    remote = Folder(work / "remote.git")
    remote.git("init", "-q", "--bare")
    repo.git("remote", "add", "origin", remote.path)
    repo.git("push", "-qu", "origin", "main")
    return remote
