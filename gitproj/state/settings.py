"""The user's settings: the environment, then user config, then the default. Never the repository."""

import os

from gitproj.errors import GitprojError
from gitproj.light_typing import NamedTuple
from gitproj.state.homes import config_path
from gitproj.store.files import read_json_object, write_json
from gitproj.text import OFF, ON


class Setting(NamedTuple):
    variable: str
    default: str
    meaning: str


SETTINGS = {
    "record": Setting("GITPROJ_RECORD", "on", "record turns and give the brief"),
    "handoff": Setting("GITPROJ_HANDOFF", "on", "keep each turn's prompt and reply, privately"),
    "recall": Setting("GITPROJ_RECALL", "on", "give assistants the memory that fits a prompt or a file"),
    "trusted-branches": Setting("GITPROJ_TRUSTED_BRANCHES", "", "more branches that your team merges into"),
    "extraction": Setting("PROJECT_INLINE_CONSOLIDATION", "off", "ask a model for decisions, todos and notes"),
    "model-url": Setting("GITPROJ_MODEL_URL", "", "extraction's OpenAI-compatible endpoint, ending in /v1"),
    "model": Setting("GITPROJ_MODEL", "", "the model's name at that endpoint"),
    "model-command": Setting("GITPROJ_MODEL_COMMAND", "", "or a command that reads the prompt on stdin"),
    "model-timeout": Setting("GITPROJ_MODEL_TIMEOUT", "60", "seconds to wait for the model"),
}


def _path() -> str:
    return config_path("settings.json")


def _setting(name: str) -> Setting:
    if name not in SETTINGS:
        raise GitprojError(f"there is no setting called {name!r}", f"choose one of: {', '.join(SETTINGS)}")
    return SETTINGS[name]


def get(name: str) -> str:
    setting = _setting(name)
    return os.environ.get(setting.variable) or str(read_json_object(_path()).get(name, setting.default))


def is_on(name: str) -> bool:
    return get(name).strip().lower() in ON


def put(name: str, value: str | None) -> None:
    """Save a setting in user config. None goes back to the default."""
    from gitproj.store.lock import locked  # every hook reads settings, and none writes them
    from gitproj.store.secrets import redact

    default = _setting(name).default
    if value is not None:
        if default in ON + OFF:
            if value.lower() not in ON + OFF:
                raise GitprojError(f"{name} must be on or off, not {value!r}")
            value = "on" if value.lower() in ON else "off"
        elif default.isdigit() and not (value.isdecimal() and int(value) > 0):
            raise GitprojError(f"{name} must be a whole number above 0, not {value!r}")
        elif redact(value)[1]:
            raise GitprojError("that value holds a secret, so it was not saved", "put the key in GITPROJ_MODEL_KEY")
    with locked(_path() + ".lock"):
        saved = read_json_object(_path()) | {name: value}
        write_json(_path(), {name: value for name, value in saved.items() if value is not None})
