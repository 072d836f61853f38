"""The levels of `challenge play` form a ladder: `pytest bench/people -m match -s`."""

import pytest

from challenge._games import GAMES
from challenge._opponent import LEVELS, Level, Opponent

GAMES_PLAYED = 40
RUNGS = {"random": Level(slips=1)} | LEVELS


@pytest.mark.match
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(
    ("lower", "higher"),
    [("random", "beginner"), ("beginner", "easy"), ("easy", "medium"), ("medium", "hard")],
)
def test_a_level_beats_the_one_below(name, lower, higher):
    game, wins = GAMES[name], 0
    for number in range(GAMES_PLAYED):
        board, side = game.board(), number % 2
        strong = Opponent(game, RUNGS[higher], 2 * number)
        weak = Opponent(game, RUNGS[lower], 2 * number + 1)
        while not board.is_over():
            board.push((strong if board.turn == side else weak).choose(board))
        wins += board.winner() == side
    print(f"\n{name}: {higher} wins {wins} of {GAMES_PLAYED} against {lower}")
    assert wins > GAMES_PLAYED / 2
