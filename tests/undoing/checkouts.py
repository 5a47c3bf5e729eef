"""The checkout behind a test's folder, for what the API does not reach."""

from gitproj.memory.detect import by_folder
from gitproj.state.registry import Registry


def checkout_of(folder):
    return by_folder(Registry(), str(folder.path)).checkout()
