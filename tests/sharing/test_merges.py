from tests.sharing.habits import HABITS, live
from tests.sharing.simulation import WAYS, simulate


def test_a_team_never_meets_a_conflict(work):
    team = simulate(work, merges=8, seed=1)
    assert set(team.ways) == set(WAYS)
    assert set(team.events) == {"amended", "stacked"}
    assert len(team.recorded) > 110
    assert team.undone


def test_what_people_do_to_a_clone_breaks_no_promise(work):
    person = live(work, steps=90, seed=1)
    assert len(person.done) >= len(HABITS) * 2 / 3
    assert person.undone
    assert person.listed["backup"]
