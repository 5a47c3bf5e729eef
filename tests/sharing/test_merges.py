from tests.sharing.simulation import WAYS, simulate


def test_a_team_never_meets_a_conflict(work):
    team = simulate(work, merges=18, seed=1)
    assert set(team.ways) == set(WAYS)
    assert len(team.recorded) > 150
    assert team.undone
