import json
import platform
from pathlib import Path

from gitproj import clock
from gitproj.state import failures


def raised(message):
    try:
        raise RuntimeError(message)
    except RuntimeError as error:
        return error


def test_an_error_keeps_its_traceback_and_the_versions():
    failures.record_error("hook", raised("broke"), "p1")
    [failure] = failures.recent("p1")
    assert failure.cause == "RuntimeError: broke"
    assert f"Python {platform.python_version()}" in failure.traceback.splitlines()[0]
    assert "in raised" in failure.traceback
    assert failure.traceback.endswith("RuntimeError: broke")


def test_a_traceback_holds_no_secret():
    token = "ghp_" + "aB3dE6gH9" * 4
    failures.record_error("hook", raised(f"refused {token}"))
    assert token not in Path(failures.path()).read_text()
    assert failures.recent("p1")[0].traceback.endswith("refused [redacted]")


def test_a_traceback_is_bounded_and_keeps_its_end():
    error = raised("last " + "word " * 100_000)
    inner = error
    for _ in range(100):
        inner.__cause__ = raised("earlier")
        inner = inner.__cause__
    failures.record_error("hook", error)
    [failure] = failures.recent("p1")
    assert len(failure.traceback) <= failures.MAX_TRACEBACK
    assert failure.traceback.startswith("gitproj ")
    assert "RuntimeError: last word" in failure.traceback


def test_lines_without_a_traceback_still_read():
    failures.record("hook", "first", "p1")
    with open(failures.path(), "a") as file:
        file.write(json.dumps([clock.now(), "p1", "turn", "as 0.1.0 wrote it"]) + "\nnot json\n")
    assert [failure.cause for failure in failures.recent("p1")] == ["first", "as 0.1.0 wrote it"]


def test_clearing_spares_other_projects():
    for project in ("p1", "p2", ""):
        failures.record("hook", "broke", project)
    failures.clear("p1")
    assert failures.recent("p1") == []
    assert [failure.project for failure in failures.recent("p2")] == ["p2"]
