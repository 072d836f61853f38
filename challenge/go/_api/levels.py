"""Go's levels of play, and the novice whose moves their lapses are."""

import math
import random

from challenge._core.binding.board import search
from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import PASS, Move
from challenge.go._api.board import Board

_FOLLOWING_SHARE = 0.7
_SHAPE_SENSE = 0.25  # the power to which the priors are raised


def novice_move(board: Board, rng: random.Random) -> Move:
    """Mostly beside the last stone, blind to atari; else loosely by the priors."""
    priors: dict[Move, float] = {
        each.move: (each.prior or 0) ** _SHAPE_SENSE
        for each in search(board, nodes=1, explain=True).root_moves
        if each.move != PASS
    }
    last = board._last_cell()
    beside = [point for point in priors if last and math.dist(point, last) < 2]
    if beside and rng.random() < _FOLLOWING_SHARE:
        return rng.choice(beside)
    return rng.choices(list(priors), list(priors.values()))[0]


# The engine needs a few nodes to see that a game is over.
LEVELS = Levels(
    {
        "beginner": Level(nodes=8, lapses=1),
        "easy": Level(nodes=8, lapses=0.83),
        "medium": Level(nodes=8, lapses=0.61),
        "hard": Level(nodes=16, lapses=0.4),
        "expert": Level(nodes=32, lapses=0.2),
        "full": FULL,
    },
    novice_move,
)
