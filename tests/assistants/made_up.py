"""An assistant that does not exist, with payloads and replies unlike any other's."""

import os

from gitproj.assistants.event import Event, Moment, Said, text_at
from gitproj.assistants.plan import PYTHON

TITLE = "Made Up"
_MOMENTS = {"hello": Moment.START, "ask": Moment.PROMPT, "bye": Moment.END}


def event(payload):
    if kind := _MOMENTS.get(text_at(payload, "what")):
        return Event(kind, prompt=text_at(payload, "words"), session=text_at(payload, "chat"))
    return None


def answer(payload, event, reply):
    return {"whisper": reply.context} if reply.context else {}


def said(row):
    return Said("", text_at(row, "who"), text_at(row, "words"))


def shell_session():
    return os.environ.get("MADE_UP_CHAT")


def describe(plan):
    plan.folder = plan.home / ".made-up"
    plan.advice = "wave at it"
    plan.drop_in_hooks(plan.folder / "hooks.ini", f"# Installed by gitproj\nrun = {PYTHON} -m gitproj hook made-up\n")
    plan.add_setting("memory", plan.folder / "config.json", ("memory",), True)
