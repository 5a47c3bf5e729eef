"""What a session's model is told, and keeping track of it, so that nothing is given twice."""

from contextlib import suppress

from gitproj import clock, text
from gitproj.assistants.event import Reply
from gitproj.errors import StateError
from gitproj.memory.checkout import Checkout
from gitproj.memory.detect import Detection, describe_offer
from gitproj.memory.view import View
from gitproj.recall.wording import IN_BRIEF, Told
from gitproj.session.current import Current
from gitproj.state import settings
from gitproj.state.sessions import Given

_HOW_TO_REATTACH = "`gitproj restore` brings back its memory; after `git stash --all`, `git stash pop` does."


def forget(current: Current) -> None:
    """The model has lost its context."""
    current.save(context=current.state.context + 1, briefed="", told_at="")


def _known(current: Current, checkout: Checkout) -> dict[str, Given]:
    return current.sessions.given(current.event.session, current.context, checkout.project.id)


def _note(current: Current, checkout: Checkout, told: Told) -> None:
    if told.items:
        with suppress(StateError):
            current.sessions.note_given(current.event.session, current.context, checkout.project.id, told.items)


def _brief(current: Current, checkout: Checkout, view: View) -> str:
    from gitproj.recall import brief

    told = brief.compose(checkout, view, current.event.session).told
    _note(current, checkout, told)
    return told.text


def _back_again(checkout: Checkout) -> str:
    from gitproj.recall import brief

    return f"{brief.title(checkout)}\nYou were given its brief earlier. `gitproj context` prints it again."


def tell(current: Current, found: Detection, prompt: str = "", *, must_brief: bool = False) -> Reply:
    """The brief if the model does not have it, and otherwise what has changed; then what fits the prompt."""
    if not found.project:
        current.save(briefed="")
        return _offer(current, found)
    checkout = current.checkout(found)
    view = checkout.glance()
    if prompt and view.complete and settings.is_on("recall"):
        from gitproj.memory.index import moves

        moves.follow(checkout)
    before = current.state
    if not current.save(briefed=checkout.project.id, told_at=clock.now()):
        # Where it cannot be noted what was given, giving it with every prompt would drown the session.
        return Reply(_brief(current, checkout, view) if must_brief else "")
    known = _known(current, checkout)
    opening = ""
    since = ""
    if before.briefed == checkout.project.id and not must_brief:
        since = before.told_at
    elif not must_brief and any(item.reason == IN_BRIEF for item in known.values()):
        # The session has been in another project, and is back.
        opening = _back_again(checkout)
        since = max(item.at for item in known.values())
    else:
        opening = _brief(current, checkout, view)
        known = _known(current, checkout)
    told = Told()
    if prompt or since:
        from gitproj.recall.prompt import for_prompt

        told = for_prompt(view, prompt, session=current.event.session, known=known, since=since)
        _note(current, checkout, told)
    return Reply("\n\n".join(filter(None, [opening, told.text])))


def about_files(current: Current, paths: list[str]) -> str:
    from gitproj.recall.files import for_files

    if not (checkout := current.checkout_at(current.state.root)):
        return ""
    view = checkout.glance()
    # Parallel reads of one file fire parallel hooks.
    with current.sessions.change():
        told = for_files(view, paths, _known(current, checkout))
        _note(current, checkout, told)
    return told.text


def _offer(current: Current, found: Detection) -> Reply:
    """The offer to track is made once. That a project has lost its `.ankita/`, each new session should hear."""
    mark = f"offered {found.offer!a} {current.event.session if found.detached else ''}"
    if found.predecessor:
        mark += found.predecessor.id
    if not found.offer or current.sessions.marked(mark):
        return Reply()
    with suppress(StateError):
        current.sessions.mark(mark)
        if found.detached:
            message = text.one_line(f"gitproj: {found.why}, so nothing is recorded. {_HOW_TO_REATTACH}")
            return Reply(f"{message}\nMention this to the user once. Run neither unless they say so.", message)
        if offer := text.one_line(describe_offer(found) or ""):
            advice = "Mention this to the user once. Run `gitproj track --yes` only if they say yes."
            return Reply(f"gitproj: {offer}\n{advice}", f"gitproj: {offer} Run `gitproj track`.")
    return Reply()
