import os
import socket
from pathlib import Path

import pytest

from gitproj.state import failures
from tests.e2e.scripted_model import ScriptedModel
from tests.support import Folder

MODULES = os.environ.get("GITPROJ_ASSISTANTS")


@pytest.fixture
def repo(work):
    if not MODULES:
        pytest.skip("drives the real assistants; tests/e2e/run starts it")
    repo = Folder(work / "app").init()
    repo.cli("track", "--yes")
    return repo


@pytest.fixture
def start(repo, home):
    """Starts an assistant that is set up only by `gitproj install`."""
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], "a real assistant runs only where it can reach nothing"
    model = ScriptedModel()

    def start(kind, *options):
        assistant = kind(Path(MODULES), model, repo, home)
        repo.cli("install", kind.name, *options)
        assistant.approve_hooks()
        return assistant

    yield start
    model.shutdown()
    model.server_close()
    assert failures.recent(repo.project.id) == []
