"""What a model has recorded or changed itself is in its context, so it is never given that as news or as recall."""

from contextlib import suppress

from gitproj.errors import StateError
from gitproj.memory.checkout import Checkout
from gitproj.recall.wording import OWN_DOING, given
from gitproj.session.caller import Caller
from gitproj.state.sessions import GONE, Given, Sessions
from gitproj.store.entry import Entry


def note(caller: Caller, checkout: Checkout, entries: list[Entry]) -> None:
    """Call after the caller has added, changed, closed or removed these."""
    if not caller.state.host:  # no hook speaks to it
        return
    ids = [name for entry in entries for name in (entry.id, *entry.replaced_ids)]
    with suppress(StateError):
        now = checkout.as_indexed(safe=True).by_ids(ids)
        items = [given(entry, OWN_DOING) for entry in now.values()]
        items += [Given(name, GONE, whole=True, reason=OWN_DOING) for name in ids if name not in now]
        Sessions().note_given(caller.session, str(caller.state.context), checkout.project.id, items)
