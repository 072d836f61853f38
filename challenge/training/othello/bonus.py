"""An evolution strategy with mirrored sampling, for the mobility bonus.

A bonus is a table by phase of its terms, in discs: for a frontier disc, for a move, for a disc.
"""

import numpy as np

from challenge._core.binding.board import search
from challenge._core.network.weights import Architecture, pack
from challenge._core.types import MEGABYTE
from challenge.othello import Board
from challenge.training._compiled import kernel
from challenge.training.othello.codes import Floats, decode, encode

_EARLY, _LATE = [1, 1, 0.5, 0, 0], [0, 0, 0.5, 1, 0.5]
# Where the strategy looks: fewer frontier discs and more moves, each early and late; more discs.
_DIRECTIONS = np.array(
    [np.outer(when, what) for what in ([-0.25, 0, 0], [0, 0.25, 0]) for when in (_EARLY, _LATE)]
    + [np.outer([1, 1, 1, 0.5, 0], [0, 0, 0.2])]
)
FIRST_BONUS = np.tensordot([1, 1, 1, 1, 0], _DIRECTIONS, 1)
_SQUEEZER = np.tensordot([3, 3, 4, 4, -1], _DIRECTIONS, 1)
_STEP = 7  # along a direction, for a gain of the whole board
_OPENING = 6  # random moves


def evolve(payload: bytes, size: int, trials: int, nodes: int, rng: np.random.Generator) -> Floats:
    """This size's bonus after one step. Each trial sets a random nudge against its opposite: by
    turns in games between the two, and in games against a squeezer with the same weights."""
    weights, bonuses = decode(payload)
    bonus = bonuses[kernel("othello/large_games").BAND_OF[size]]

    def with_bonus(table: Floats) -> bytes:
        changed = encode(weights, np.broadcast_to(table, bonuses.shape))
        return pack("othello", Architecture.OTHELLO_CONTROL, changed + payload[len(changed) :])

    step = np.zeros_like(bonus)
    for trial in range(trials):
        nudge = np.tensordot(rng.normal(size=len(_DIRECTIONS)), _DIRECTIONS, 1)
        pair = with_bonus(bonus + nudge), with_bonus(bonus - nudge)
        rivals = (with_bonus(_SQUEEZER),) * 2 if trial % 2 else pair[::-1]
        seed = int(rng.integers(2**63))
        more, less = (_lead(*game, size, nodes, seed) for game in zip(pair, rivals, strict=True))
        step += _STEP * (more - less) * nudge / trials
    return np.asarray(bonus + step)


def _lead(own: bytes, rival: bytes, size: int, nodes: int, seed: int) -> float:
    """The final margin, as a share of the board. The seed picks the opening and the colours."""
    rng, board, side = np.random.default_rng(seed), Board(size), seed % 2
    players = [(weights, bytearray(MEGABYTE)) for weights in (own, rival)]
    for _ in range(_OPENING):
        moves = board.legal_moves()
        board.push(moves[rng.integers(len(moves))])
    while not board.is_over():
        weights, storage = players[board.turn ^ side]
        board.push(search(board, nodes=nodes, seed=seed, storage=storage, weights=weights).move)
    discs = board.discs()
    return (discs[side] - discs[1 - side]) / size**2
