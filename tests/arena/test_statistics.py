import math
import random
import statistics

import pytest

from challenge import arena
from challenge.arena._elo import rate
from tests.arena.entries import STARTERS, c_entry, courses


def match(one, other, wins, draws, losses):
    return [(one, other, share) for share in [1] * wins + [0.5] * draws + [0] * losses]


def expected_score(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def test_elo_of_two_entries_worked_by_hand():
    # With the added draw, 75 points of 100.
    ratings = rate("ab", match("a", "b", 70, 9, 20))
    lead = 400 * math.log10(3)
    margin = 1.96 * 400 / math.log(10) / math.sqrt(100 * 0.75 * 0.25)
    assert ratings["a"] == pytest.approx((lead / 2, margin / 2), rel=1e-4)
    assert ratings["b"] == pytest.approx((-lead / 2, margin / 2), rel=1e-4)


def test_elo_intervals_cover_the_truth_95_times_in_100():
    truth, chance = {"a": 150, "b": -30, "c": -120}, random.Random(1)
    covered = []
    for _ in range(300):
        games = [
            (one, other, float(chance.random() < expected_score(truth[one] - truth[other])))
            for one, other in ["ab", "ac", "bc"] * 30
        ]
        covered += [
            abs(elo - truth[name]) < margin for name, (elo, margin) in rate("abc", games).items()
        ]
    assert 0.92 < statistics.mean(covered) < 0.98


def test_clean_sweeps_stay_finite_and_the_unplayed_are_unrated():
    ratings = rate("abcd", match("a", "b", 5000, 0, 0) + match("b", "c", 5000, 0, 0))
    assert list(ratings) == ["a", "b", "c"]
    assert 1000 < ratings["a"][0] == pytest.approx(-ratings["c"][0])
    assert rate("ab", []) == {}


def test_repeated_games_are_flagged_and_count_once(tmp_path):
    field = [STARTERS / "hex.c", c_entry(tmp_path)]
    once, thrice = (arena.tournament("hex", field, sizes=[8], rounds=count) for count in (1, 3))
    assert [game.repeat for game in thrice.games] == [False] * 2 + [True] * 4
    assert {(s.entry, s.elo_interval) for s in thrice.standings} == {
        (s.entry, s.elo_interval) for s in once.standings
    }
    assert [(standing.games, standing.repeats) for standing in thrice.standings] == [(6, 4)] * 2


def test_without_draws_the_llr_is_walds():
    high, low = expected_score(50), expected_score(0)
    by_hand = 30 * math.log(high / low) + 20 * math.log((1 - high) / (1 - low))
    assert arena.Sprt(0, 50).llr(30, 0, 20) == pytest.approx(by_hand)
    assert arena.Sprt(0, 50).bounds == pytest.approx((-math.log(19), math.log(19)))


@pytest.mark.parametrize("counts", [(30, 25, 10), (0, 5, 0), (3, 1, 0), (0, 9, 1)])
def test_with_draws_the_llr_matches_a_search_for_the_best_draw_rate(counts):
    def best(elo):
        score = expected_score(elo)
        halves = (min(score, 1 - score) * step / 20000 for step in range(1, 20000))
        return max(
            sum(map(lambda n, p: n * math.log(p), counts, (score - h, 2 * h, 1 - score - h)))
            for h in halves
        )

    assert arena.Sprt(-10, 40).llr(*counts) == pytest.approx(best(40) - best(-10), abs=1e-3)


@pytest.mark.parametrize(("field", "ending"), [("greedy random", "H1"), ("random greedy", "H0")])
def test_an_sprt_stops_at_the_same_game_whatever_the_jobs(tmp_path, field, ending):
    def run(**options):
        return arena.tournament("hex", field.split(), sizes=[8], sprt=arena.Sprt(0, 100), **options)

    result = run(jobs=1)
    assert result.ending == ending
    assert f"accepted {ending}" in result.reason
    assert len(result.games) % 2 == 0
    assert courses(run(jobs=8, out=tmp_path)) == courses(arena.load(tmp_path)) == courses(result)


def test_an_undecided_sprt_says_why(tmp_path):
    sprt = arena.Sprt(0, 10)
    short = arena.tournament("hex", ["random", "random"], sizes=[8], sprt=sprt, rounds=2)
    assert (short.ending, len(short.games)) == ("complete", 4)
    assert "undecided, as the rounds ran out" in short.reason
    stale = arena.tournament("hex", [c_entry(tmp_path)] * 2, sizes=[8], sprt=sprt)
    assert (stale.ending, len(stale.games)) == ("repeats", 22)
    assert "only repeated games" in stale.reason


@pytest.mark.parametrize("terms", [{"elo1": 0}, {"elo1": math.nan}, {"elo1": 5, "alpha": 0}])
def test_a_senseless_sprt_is_refused(terms):
    with pytest.raises(ValueError, match="an SPRT"):
        arena.Sprt(0, **terms)
