"""Go's levels of play, and the novice whose moves their lapses are."""

import math
import random

from challenge._core.binding.board import search
from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import PASS, Move
from challenge.go._api.board import Board

_FOLLOWING_SHARE = 0.7


def novice_move(board: Board, rng: random.Random) -> Move:
    """Mostly beside the last stone, blind to atari; else by the priors, which know shapes."""
    priors: dict[Move, float] = {
        each.move: each.prior or 0
        for each in search(board, nodes=1, explain=True).root_moves
        if each.move != PASS
    }
    last = board._last_cell()
    beside = [point for point in priors if last and math.dist(point, last) < 2]
    if beside and rng.random() < _FOLLOWING_SHARE:
        return rng.choice(beside)
    return rng.choices(list(priors), list(priors.values()))[0]


# The engine needs 24 playouts to see that a game is over.
LEVELS = Levels(
    {
        "beginner": Level(nodes=24, lapses=1),
        "easy": Level(nodes=30, lapses=0.65),
        "medium": Level(nodes=70, lapses=0.42),
        "hard": Level(nodes=200, lapses=0.27),
        "expert": Level(nodes=400, lapses=0.19),
        "full": FULL,
    },
    novice_move,
)
