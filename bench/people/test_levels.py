"""The levels form a ladder: `pytest bench/people/test_levels.py -m match -s`; `-k hex` for one."""

import itertools

import pytest

from bench.matches import play_here
from challenge._core.levels import LADDER
from challenge._games import GAMES
from challenge._opponent import Opponent

SIZES = {"othello": 8, "hex": 11, "go": 9, "connect4": (7, 6, 4)}
GAMES_PLAYED = 200


@pytest.mark.match
@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(LADDER)))
@pytest.mark.parametrize("name", GAMES)
def test_a_level_beats_the_one_below(name, lower, higher):
    game = GAMES[name]
    match = play_here(
        game,
        SIZES[name],
        lambda number: Opponent(game, game.levels[higher], 2 * number).choose,
        lambda number: Opponent(game, game.levels[lower], 2 * number + 1).choose,
        GAMES_PLAYED,
    )
    print(f"\n{name}: {higher} against {lower}: {match}")
    assert 0.7 <= match.share <= 0.9
