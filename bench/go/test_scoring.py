"""`final_score` on games that GNU Go finishes against itself, with the dead stones still on.

`pytest bench/go/test_scoring.py -m match -s`. GNU Go's level, 1 here, hardly changes its endings.
"""

import random

import pytest

from bench.matches import scaled, wilson
from challenge import go
from tests.go.positions import gnugo
from tests.support import needs_gnugo

pytestmark = [pytest.mark.match, needs_gnugo]


def finished_game(ask, size, seed):
    """The board, and Black's lead by GNU Go's count. Two random stones make the games differ."""
    board, inner = go.Board(size), range(2, size - 2)
    for command in f"boardsize {size}", "komi 7.5", "level 1", f"set_random_seed {seed + 1}":
        ask(command)
    for move in random.Random(seed).sample([(row, col) for row in inner for col in inner], 2):
        ask(f"play {'bw'[board.turn]} {go.format_move(move, size)}")
        board.push(move)
    while not board.is_over():
        board.push(go.parse_move(ask(f"genmove {'bw'[board.turn]}"), size))
    winner, points = ask("final_score").split("+")
    return board, float(points) * (1 if winner == "B" else -1)


@pytest.mark.parametrize(("size", "games"), [(9, 200), (13, 40), (19, 10)])
def test_the_count_is_gnu_gos(size, games):
    with gnugo("--never-resign") as ask:
        counted = [finished_game(ask, size, seed) for seed in range(scaled(games))]
    agreed = sum(go.final_score(board) == lead for board, lead in counted)
    print(f"\n{size}x{size}, the same count as GNU Go's: {wilson(agreed, len(counted))}")
    assert size != 9 or agreed >= 0.95 * len(counted)
