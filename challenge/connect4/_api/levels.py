"""Connect Four's levels of play, and the novice whose moves their lapses are."""

import random

from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import Side
from challenge.connect4._api.board import Board

_STRAIGHT = (0, 1), (1, 0)
_DIAGONAL = (1, 1), (1, -1)
_SEES_DIAGONALS = 0.5


def novice_move(board: Board, rng: random.Random) -> int:
    """Win, or block, or else lengthen a run near the middle. It may miss a threat on a diagonal."""
    columns, side = board.legal_moves(), board.turn
    watched = _STRAIGHT + _DIAGONAL * (rng.random() < _SEES_DIAGONALS)
    own = [_longest_run(board, col, side, _STRAIGHT + _DIAGONAL) for col in columns]
    theirs = [_longest_run(board, col, side.opponent, watched) for col in columns]
    for runs in own, theirs:
        if max(runs) >= board.connect:
            return columns[runs.index(max(runs))]
    weights = [
        run**2 * min(col + 1, board.cols - col) for col, run in zip(columns, own, strict=True)
    ]
    return rng.choices(columns, weights)[0]


def _longest_run(board: Board, col: int, side: Side, steps: tuple[tuple[int, int], ...]) -> int:
    """That a side's disc in this column would be part of."""

    def beyond(down: int, right: int) -> int:
        row, place, count = board.rows - 1 - board.height(col) + down, col + right, 0
        while 0 <= row < board.rows and 0 <= place < board.cols and board[row, place] == side:
            row, place, count = row + down, place + right, count + 1
        return count

    return max(1 + beyond(down, right) + beyond(-down, -right) for down, right in steps)


LEVELS = Levels(
    {
        "beginner": Level(nodes=1, lapses=1),
        "easy": Level(nodes=100, lapses=0.5),
        "medium": Level(nodes=1_000, lapses=0.2),
        "hard": Level(nodes=10_000, lapses=0.07),
        "expert": Level(nodes=100_000),
        "full": FULL,
    },
    novice_move,
)
