"""`/project`, `/project NAME` and `/project undo`. The prompt hook carries them out, so no model has to."""

from gitproj import text
from gitproj.assistants.event import Reply
from gitproj.errors import GitprojError, describe, hint_of
from gitproj.session import telling, turns
from gitproj.session.current import Current
from gitproj.state.registry import Registry
from gitproj.state.sessions import Phase
from gitproj.undoing.undo import undo


def run_command(current: Current) -> Reply:
    turns.wind_up(current)
    # This prompt begins no turn, and its end is not to be taken for that of an unseen one.
    current.save(turn=current.event.turn, phase=Phase.ENDED if current.state.project else Phase.OUTSIDE)
    first_line, *_ = current.event.prompt.strip().splitlines()
    command, *_ = first_line.split()
    argument = first_line.removeprefix(command).strip()
    brief = ""
    try:
        if argument == "undo":
            checkout = current.locate().checkout()
            checkout.for_assistant = True
            result = "\n".join(undo(checkout, inside=current.event.session).lines())
            checkout.take_in()
        else:
            if argument == "--clear":
                current.save(pinned="")
            elif argument:
                current.save(pinned=Registry().named(argument).id)
            found = current.locate()
            checkout = found.checkout()
            result = f"this session's project is {checkout.project.name}, at {checkout.root}: {found.why}"
            brief = telling.tell(current, found).context
    except (GitprojError, OSError) as error:
        result = f"{describe(error)} ({hint_of(error)})" if hint_of(error) else describe(error)
    result = text.inert(result)
    return Reply(f"gitproj /project: {result}\n\n{brief}".strip(), f"gitproj: {result}")
