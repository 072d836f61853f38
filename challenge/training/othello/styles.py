"""The styles in which quick games are played."""

from typing import NamedTuple

import numpy as np

RANDOM_OPENING = 6  # plies


class Style(NamedTuple):
    """quick_game.pxd explains the fields."""

    tried: int = 3
    squeeze: int = 200
    move_premium: int = 0
    strays: int = 2
    handicap: int = RANDOM_OPENING


def draw_rival(size: int, rng: np.random.Generator) -> Style:
    """It may be shortsighted, ignore control or squeeze, count legal moves, or be
    careless. Half start with a handicap, so that there are games in which a squeeze is held."""
    return Style(
        tried=int(rng.choice([0, 3])),
        squeeze=int(rng.choice([0, 50, 200], p=[0.3, 0.2, 0.5])),
        move_premium=int(rng.choice([0, 128 * size])),
        strays=int(rng.choice([2, int(rng.integers(200))], p=[0.85, 0.15])),
        handicap=int(rng.choice([RANDOM_OPENING, int(rng.integers(size, 4 * size))])),
    )
