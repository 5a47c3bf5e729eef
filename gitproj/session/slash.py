"""`/project`, `/project NAME` and `/project undo`. The prompt hook carries them out, so no model has to."""

from gitproj import text
from gitproj.assistants.event import Reply
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.session.lifecycle import Lifecycle
from gitproj.state.registry import Registry
from gitproj.state.sessions import Session
from gitproj.undoing.undo import undo


def run_command(life: Lifecycle) -> Reply:
    argument = "".join(life.event.prompt.strip().splitlines()[0].split(None, 1)[1:]).strip()
    given = ""
    try:
        if argument == "undo":
            result = "\n".join(undo(life.locate().checkout(), inside=life.event.session).lines())
        else:
            if argument:
                life.save(Session(pinned="" if argument == "--clear" else Registry().named(argument).id))
            found = life.locate()
            checkout = found.checkout()
            result = f"this session's project is {checkout.project.name}, at {checkout.root}: {found.why}"
            given = life.greet(found, always=True).context
    except (GitprojError, OSError) as error:
        result = f"{describe(error)} ({hint_of(error)})" if hint_of(error) else describe(error)
    result = text.inert(result)
    return Reply(f"gitproj /project: {result}\n\n{given}".strip(), f"gitproj: {result}")
