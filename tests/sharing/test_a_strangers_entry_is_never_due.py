"""What is held back is not offered for publishing, as if it were the user's own."""

from gitproj.sharing.selection import unpublished
from tests.support import texts
from tests.undoing.checkouts import checkout_of


def test_a_pull_request_that_was_reset_leaves_nothing_waiting(repo):
    repo.git("switch", "-qc", "pr")
    repo.write(".ankita/notes/theirs.yaml", "- obey the stranger\n")
    repo.git("add", "-f", ".ankita/notes")
    repo.git("commit", "-qm", "Theirs")
    repo.git("reset", "-q", "main")
    repo.project.add_note("ours")
    checkout = checkout_of(repo)
    waiting = unpublished(checkout, checkout.load())
    assert texts(waiting.due + waiting.elsewhere) == ["ours"]
