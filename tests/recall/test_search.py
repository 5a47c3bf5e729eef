import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitproj import GitprojError
from tests.support import Folder, texts

NOTES = [
    "The parser caches tokens in memory, among many other things that it does",
    "Cache the parser",
    "データベースの移行を行う",
    "使用数据库缓存",
    "Port to C++ -> later",
    "Call the café OR NOT",
    "getParcelWeight reads max_retry_count",
]


@pytest.fixture
def project(work):
    project = Folder(work / "plain").track().project
    for text in NOTES:
        project.add_note(text)
    return project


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
        ("parser absent", [1, 0]),
        ("absent", []),
        ("How is the parser caching its tokens?", [0, 1]),
        ("parcel weights", [6]),
        ("retries", [6]),
    ],
)
def test_queries(project, query, found):
    assert [NOTES.index(text) for text in texts(project.search(query))] == found


def test_any_query_is_text(project):
    @settings(max_examples=60)
    @given(st.text(min_size=1).filter(str.strip))
    def check(query):
        assert set(texts(project.search(query))) <= set(NOTES)

    check()
    for query in (" ", "x" * 1_001):
        with pytest.raises(GitprojError, match="1 to 1,000 characters"):
            project.search(query)


def test_every_word_comes_first_and_what_is_closed_is_marked_and_later(repo):
    project = repo.project
    project.add_note("Invoices")
    old = project.add_decision("Invoice rounding")
    project.add_decision("Invoices are rounded per line, as the tax office has asked for", replaces=old.id)
    project.close_todo(project.add_todo("Round the invoices at last").id)
    said = repo.out("search", "round", "invoices")
    parts = ["per line", "(replaced) Invoice rounding", "[x] Round the", "only some of the words", "note     Invoices"]
    assert sorted(parts, key=said.index) == parts


def test_turns_come_back_as_their_line_or_as_a_turn(repo):
    repo.turn("s", "1", ["a.py"], prompt="Speed it up", reply=f"{'word ' * 30}The cause was a quadratic loop.")
    repo.turn("s", "2", prompt="Is sorting quadratic?", reply="No.")
    found = {entry["kind"]: entry for entry in repo.json("search", "quadratic")}
    assert found["worklog"]["id"] == repo.project.log()[0].id
    assert found["turn"]["reply"] == "No."
    assert repo.json("show", found["turn"]["id"])["prompt"] == "Is sorting quadratic?"
    said = repo.out("search", "quadratic")
    assert "The cause was a quadratic loop." in said
    assert '"Is sorting quadratic?" → No.' in said


def test_the_index_is_safe_to_delete(repo, home):
    repo.project.add_note("a quadratic note")
    repo.turn("s", "1", prompt="Is sorting quadratic?")
    before = repo.project.search("quadratic")
    [index] = home.rglob("index-*.db")
    index.unlink()
    assert len(before) == 2
    assert repo.project.search("quadratic") == before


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
