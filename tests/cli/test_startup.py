"""Everyday commands start without their libraries' heavy parts, and parse just as typer alone would."""

import sys
from typing import Annotated

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from gitproj.cli.plain_values import skip_conversion
from tests.support import GITPROJ

HEAVY = {"pydantic", "pydantic_core", "rich", "textual", "pygit2", "httpx2", "mcp", "markdown_it", "tomlkit", "asyncio"}
FOR_WRITING = {"filelock", "ruamel", "logging"}


def imported(repo, command):
    done = repo.run(sys.executable, "-E", "-P", "-X", "importtime", "-m", "gitproj", *command.split())
    modules = {line.rpartition("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "gitproj.cli.app" in modules
    return {module.partition(".")[0] for module in modules}


@pytest.fixture
def used(repo):
    repo.project.add_todo("Fix the parser")
    repo.turn("s", "1", ["parser.py"], prompt="Speed up the parser")
    repo.out("search", "parser")
    return repo


@pytest.mark.parametrize(
    "command",
    ["todo list", "todo list --all --json", "search parser", "search parser --limit 5", "log", "--project app context"],
)
def test_reading_loads_nothing_heavy(used, command):
    assert not imported(used, command) & (HEAVY | FOR_WRITING)


@pytest.mark.parametrize(
    "command", ["todo add Two words", "decision add Tabs --why habit", "todo done parser", "edit Fix --unpin", "status"]
)
def test_other_everyday_commands_load_nothing_heavy(used, command):
    used.project.add_note("Fix", pin=True)
    assert not imported(used, command) & HEAVY


def test_what_typer_imports_but_does_not_use_stays_unloaded(used):
    assert not imported(used, "todo list") & {"platform", "difflib", "shutil", "traceback"}


@pytest.mark.parametrize(("typed", "meant"), [("todo lst", "list"), ("serch x", "search"), ("log --jsn", "--json")])
def test_typer_still_has_those_modules_when_it_needs_them(used, typed, meant):
    assert meant in used.run(*GITPROJ, *typed.split(), code=2).stderr


def sample(
    words: Annotated[list[str] | None, typer.Argument()] = None,
    name: str = "",
    count: Annotated[int | None, typer.Option(min=1, max=4)] = None,
    above: Annotated[int, typer.Option(gt=2)] = 3,
    short: Annotated[str, typer.Option(max_length=2)] = "",
    loud: Annotated[str | None, typer.Option(parser=str.upper)] = None,
    ratio: float = 1.0,
    numbers: list[int] | None = None,
    pin: bool | None = None,
):
    return repr(locals())


def parsed(arguments, *, skipping):
    app = typer.Typer(add_completion=False)
    app.command()(sample)
    command = typer.main.get_command(app)
    if skipping:
        for parameter in command.params:
            skip_conversion(parameter)
    try:
        return command(arguments, standalone_mode=False)
    except typer.BadParameter as error:
        return error.format_message()


VALUES = st.sampled_from(["", "0", "1", "2", "04", "5", "-1", " 3", "٣", "²", "1.5", "ab", "abc", "日本語", "9" * 5000])
OPTIONS = st.sampled_from(["name", "count", "above", "short", "loud", "ratio", "numbers"])


@given(st.lists(st.builds("--{}={}".format, OPTIONS, VALUES) | st.sampled_from(["a", "7", "--pin"]), max_size=3))
def test_skipping_conversion_changes_no_value_and_no_error(arguments):
    assert parsed(arguments, skipping=True) == parsed(arguments, skipping=False)


def test_a_parameter_of_an_unknown_make_is_left_alone():
    class Future:
        pass

    parameter = Future()
    skip_conversion(parameter)
    assert vars(parameter) == {}


def test_help_shows_no_value_for_a_flag(repo):
    shown = repo.out("search", "--help")
    assert "--all-projects" in shown
    assert "<bool>" not in shown


def test_turn_has_short_help(repo):
    assert "Record one turn" in repo.out("turn", "-h")
