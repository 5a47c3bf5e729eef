import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitproj import Entry
from gitproj.recall.search import search
from tests.support import Folder, texts

NOTES = [
    "The parser caches tokens in memory, among many other things that it does",
    "Cache the parser",
    "データベースの移行を行う",
    "使用数据库缓存",
    "Port to C++ -> later",
    "Call the café OR NOT",
]
ENTRIES = [Entry(str(number), "note", f"2027-01-0{number + 1}", text) for number, text in enumerate(NOTES)]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("parser cache", [1, 0]),
        ("CACH pars", [1, 0]),
        ("移行", [2]),
        ("数据库", [3]),
        ("库数", []),
        ("c++", [4]),
        ("->", [4]),
        ("cafe", [5]),
        ('"OR NOT(', [5]),
        ("parser absent", []),
    ],
)
def test_queries(query, found):
    assert [int(entry.id) for entry in search(ENTRIES, query)] == found


@given(st.text(min_size=1).filter(str.strip))
def test_any_query_is_text(query):
    assert set(search(ENTRIES, query)) <= set(ENTRIES)


def test_paths_reasons_and_other_projects(work, repo):
    repo.turn("s", "1", [*"abcde", "src/billing/tax_rates.py"])
    repo.turn("s", "2", ["src/billing2/x.py"])
    repo.project.add_decision("Round half up", why="the tax office says so")
    Folder(work / "other").track().project.add_note("tax is elsewhere")
    assert [entry["kind"] for entry in repo.json("search", "tax")] == ["decision", "worklog"]
    assert len(repo.json("search", "billing/tax_rates.py")) == 1
    assert {entry["project"] for entry in repo.json("search", "tax", "--all-projects")} == {"app", "other"}
    assert texts((repo / "src").json("log", "billing/")) == ["done · 6 file(s) · a, b, c, d, e"]
    assert len(repo.json("log", ".")) == 2
