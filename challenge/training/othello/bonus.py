"""An evolution strategy with mirrored sampling, for the mobility bonus.

A bonus is a table by phase of its terms, in discs: for a frontier disc, for a move, for a disc.
"""

import numpy as np

from challenge._core.network.weights import Architecture, pack
from challenge.training._compiled import kernel
from challenge.training.othello.codes import Floats, decode, encode
from challenge.training.othello.margins import Player, final_margin

_EARLY, _LATE = [1, 1, 0.5, 0, 0], [0, 0, 0.5, 1, 0.5]
# Where the strategy looks: fewer frontier discs and more moves, each early and late; more discs.
_DIRECTIONS = np.array(
    [np.outer(when, what) for what in ([-0.25, 0, 0], [0, 0.25, 0]) for when in (_EARLY, _LATE)]
    + [np.outer([1, 1, 1, 0.5, 0], [0, 0, 0.2])]
)
FIRST_BONUS = np.tensordot([1, 1, 1, 1, 0], _DIRECTIONS, 1)
SQUEEZER = np.tensordot([3, 3, 4, 4, -1], _DIRECTIONS, 1)
_STEP = 7  # along a direction, for a gain of the whole board


def with_bonus(payload: bytes, table: Floats) -> bytes:
    """In every band."""
    weights, bonuses = decode(payload)
    changed = encode(weights, np.broadcast_to(table, bonuses.shape))
    return changed + payload[len(changed) :]


def evolve(payload: bytes, size: int, trials: int, nodes: int, rng: np.random.Generator) -> Floats:
    """This size's bonus after one step. Each trial sets a random nudge against its opposite: by
    turns in games between the two, and in games against a squeezer with the same weights."""
    bonus = decode(payload)[1][kernel("othello/large_games").BAND_OF[size]]

    def player(table: Floats) -> Player:
        changed = with_bonus(payload, table)
        return Player(pack("othello", Architecture.OTHELLO_CONTROL, changed), nodes)

    step = np.zeros_like(bonus)
    for trial in range(trials):
        nudge = np.tensordot(rng.normal(size=len(_DIRECTIONS)), _DIRECTIONS, 1)
        pair = player(bonus + nudge), player(bonus - nudge)
        rivals = (player(SQUEEZER),) * 2 if trial % 2 else pair[::-1]
        seed = int(rng.integers(2**63))
        more, less = (final_margin(*game, size, seed) for game in zip(pair, rivals, strict=True))
        step += _STEP * (more - less) * nudge / trials
    return np.asarray(bonus + step)
