"""The Othello engine's matches: `pytest bench/othello -m match -s`. Over three CPU hours."""

import math
import statistics

import pytest

from bench.matches import SPARRING, mean_and_error, play_match
from challenge import othello
from challenge.othello._api.effort import contest_effort
from tests.othello.positions import TABLES
from tests.support import needs_grhino

pytestmark = pytest.mark.match

MOBILITY = SPARRING / "othello_mobility.c"
GAMES_BY_SIZE = {8: 20, 10: 20, 16: 16, 32: 10, 64: 8}
# For each size, the games to play at each count of nodes for a move.
LADDERS = {
    8: {250_000: 40, 2_000_000: 24, 16_000_000: 12},
    10: {16_000: 40, 125_000: 24, 1_000_000: 12},
    16: {16_000: 20, 125_000: 12, 1_000_000: 4},
    32: {2_000: 12, 16_000: 8, 125_000: 6, 1_000_000: 4},
    64: {2_000: 8, 16_000: 4, 125_000: 2},
}


def match(title, entry, rival, size, games, **options):
    """Returns the match, and the mean margin as a share of the board."""
    result = play_match("othello", entry, rival, size, games, **options)
    margins = [
        score - othello.score(0, seconds, size)
        for score, seconds in zip(result.own("scores"), result.own("seconds"), strict=True)
    ]
    margin, error = mean_and_error(margins)
    print(f"\n{title} on {size}x{size}: {result}, margin {margin:+.3f} ± {error:.3f}")
    return result, margin


@needs_grhino
@pytest.mark.parametrize(("level", "games", "target"), [(4, 100, 0.85), (5, 20, 0.65)])
def test_against_grhino(level, games, target):
    rival = f"gtp:gtp-rhino -l {level} -b 5"
    result, _ = match(f"GRhino level {level}", "engine", rival, 8, games, time_limit=3600)
    assert result.share >= target


@pytest.mark.parametrize(
    ("sizes", "games", "target"),
    [([8], 20, 0.3), ([10, 16, 22], 12, 0.65), ([30, 32], 8, 0.5), ([44, 64], 6, 0.35)],
)
def test_against_mobility(sizes, games, target):
    results, margins = zip(
        *(match("mobility", "engine", MOBILITY, size, games) for size in sizes), strict=True
    )
    for size, result in zip(sizes, results, strict=True):
        assert result.share >= 0.9
        assert statistics.mean(result.own("seconds")) <= 0.75 * size
    assert statistics.mean(margins) >= target


@pytest.mark.parametrize(("size", "games"), [(10, 100), (16, 40), (32, 16), (64, 6)])
def test_against_the_tables_alone(size, games):
    """What the reserve network and the plan add, at equal nodes."""
    entry = "engine:nodes=2000"
    rival = f"{entry},weights={TABLES}"
    assert match("tables", entry, rival, size, games, opening_plies=6)[1] > 0


@pytest.mark.parametrize("size", LADDERS)
def test_the_contest_effort(size):
    """No effort on the ladder has a clearly better 1997 score than the one nearest to it."""
    scores = {}
    for nodes, games in LADDERS[size].items():
        entry = f"engine:nodes={nodes}"
        result, _ = match(entry, entry, MOBILITY, size, games, time_limit=100_000)
        scores[nodes] = mean_and_error(result.own("scores"))
        print("1997 score {:+.3f} ± {:.3f}".format(*scores[nodes]), flush=True)
    nearest = min(scores, key=lambda nodes: abs(math.log(nodes / contest_effort(size))))
    score, error = scores[nearest]
    assert all(other - score <= math.hypot(error, more) for other, more in scores.values())


@pytest.mark.parametrize(("size", "games"), GAMES_BY_SIZE.items())
def test_against_random(size, games):
    assert match("random", "engine", "random", size, max(6, games // 4 * 2))[1] >= 0.7


@pytest.mark.parametrize("size", [12, 20])
def test_against_greedy(size):
    """It wipes out a careless player early."""
    assert match("greedy", "engine", "greedy", size, 8)[0].share >= 0.9


@pytest.mark.parametrize(("size", "games"), GAMES_BY_SIZE.items())
def test_margin_against_time(size, games):
    """On a clock, at fractions of size / 4 seconds. The clock must be kept."""
    for fraction, count in ((64, 2 * games), (8, games)):
        allowed = size / 4 / fraction
        result, _ = match(f"{allowed:.3f} s", f"engine:seconds={allowed}", MOBILITY, size, count)
        used = [seconds / allowed for seconds in result.own("seconds")]
        print(f"used {statistics.mean(used):.0%} of the clock: {min(used):.0%} to {max(used):.0%}")
        assert max(used) <= 1.1
