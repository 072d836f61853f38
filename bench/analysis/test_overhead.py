"""What one line of `analyse` costs beside `best_move`: `pytest bench/analysis -m match -s`."""

from functools import partial

import pytest

from bench.timing import side_by_side
from challenge._games import GAMES
from tests.support import random_position

NODES = {"othello": 100_000, "hex": 1000, "go": 1000, "connect4": 300_000}
"""Far below the default efforts, at which the fixed costs count for less."""


@pytest.mark.match
@pytest.mark.parametrize("name", GAMES)
def test_the_cost_of_one_line(name):
    game = GAMES[name]
    board = random_position(game.new_board(9 if game.territory else None), 2, seed=0)
    calls = {
        "best_move": game.best_move,
        "analyse": game.analyse,
        "analyse, with progress": partial(game.analyse, progress=lambda analysis: None),
    }
    sides = {
        label: (lambda items, call=call: call(board, nodes=NODES[name]), 1)
        for label, call in calls.items()
    }
    side_by_side(f"{name}, {NODES[name]:,} nodes", sides, rounds=15, digits=3)
