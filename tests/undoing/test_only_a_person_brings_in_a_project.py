"""An older project's memory is another project's, so an assistant cannot bring it into this one."""

import shutil

import pytest

from gitproj import GitprojError
from gitproj.state.registry import Registry
from gitproj.undoing.restore import bring_in
from tests.support import Folder
from tests.undoing.checkouts import checkout_of


def test_an_assistant_is_refused(repo):
    repo.project.add_note("of the older project")
    shutil.rmtree(repo.path)
    again = Folder(repo.path).init("--object-format=sha256").track("again")
    checkout = checkout_of(again)
    checkout.for_assistant = True
    with pytest.raises(GitprojError, match="only a person"):
        bring_in(checkout, Registry().named("app"))
    assert again.project.notes() == []
