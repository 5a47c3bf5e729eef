"""The brief, or the recall for a prompt, for an assistant that has no hooks and for a person who wants to see it."""

from gitproj.memory.checkout import Checkout
from gitproj.recall import brief
from gitproj.recall.prompt import for_prompt
from gitproj.recall.wording import Told


def context(checkout: Checkout, prompt: str | None = None, session: str = "") -> Told:
    """Nothing counts as given already, since nothing is known of the model's context."""
    view = checkout.view(safe=True)
    if prompt is None:
        return brief.compose(checkout, view, session).told
    return for_prompt(view, prompt, session=session, known={})


def pinned_left_out(checkout: Checkout) -> int:
    """How many pinned entries the brief has no room for."""
    return brief.compose(checkout, checkout.view(safe=True)).pinned_left_out
