from tests.support import Folder, texts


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
