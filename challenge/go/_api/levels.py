"""Go's levels of play, and the novice whose moves their lapses are."""

import random

from challenge._core.binding.board import search
from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import PASS, Move
from challenge.go._api.board import Board


def novice_move(board: Board, rng: random.Random) -> Move:
    """By the search's priors alone: near the last move, in a usual shape, capturing if it can."""
    found = search(board, nodes=1, explain=True).root_moves
    points = [each for each in found if each.move != PASS]
    move: Move = rng.choices(points, [(each.prior or 0) ** 2 for each in points])[0].move
    return move


# The engine needs 24 playouts to see that a game is over.
LEVELS = Levels(
    {
        "beginner": Level(nodes=24, lapses=1),
        "easy": Level(nodes=50, lapses=0.6),
        "medium": Level(nodes=150, lapses=0.4),
        "hard": Level(nodes=400, lapses=0.25),
        "expert": Level(nodes=1_000, lapses=0.1),
        "full": FULL,
    },
    novice_move,
)
