"""A step that writes several files leaves all of them or none."""

import errno

import pytest

from gitproj.memory.checkout import Change
from gitproj.store.entry import Kind
from gitproj.store.render import entry_file
from tests.undoing.checkouts import checkout_of


def test_the_first_file_goes_when_the_second_cannot_be_written(repo, monkeypatch):
    checkout = checkout_of(repo)
    write = checkout.store.write

    def with_room_for_one(file, *, durable):
        if repo.entry_files():
            raise OSError(errno.ENOSPC, "No space left on device")
        write(file, durable=durable)

    monkeypatch.setattr(checkout.store, "write", with_room_for_one)
    with checkout.writing(), pytest.raises(OSError, match="No space"):
        change = Change()
        for text in ("first", "second"):
            change.add(entry_file(checkout.new_entry(Kind.NOTE, text, checkout.head())))
        checkout.apply(change)
    assert repo.entry_files() == {}
