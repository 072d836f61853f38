"""Hex's levels of play, and the novice whose moves their lapses are."""

import math
import random
from collections import deque
from collections.abc import Iterator

from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import Move, Side
from challenge.hex._api.board import Board
from challenge.hex._module import SWAP

_STEPS = (0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)
_BLOCKING_SHARE = 0.35


def novice_move(board: Board, rng: random.Random) -> Move:
    """Lengthen a chain along its shortest path, or stand right in front of the opponent's.

    A novice sees a win in one move, for either side, and knows nothing of bridges. It swaps a
    first stone that is near the middle.
    """
    if board._may_swap() and is_central(board.cells(Side.FIRST)[0], board.size):
        return SWAP
    (own_gaps, own_path), (their_gaps, their_path) = (
        _shortest_paths(board, side) for side in (board.turn, board.turn.opponent)
    )
    blocks = own_gaps > 1 and (their_gaps == 1 or rng.random() < _BLOCKING_SHARE)
    side, path = (board.turn.opponent, their_path) if blocks else (board.turn, own_path)
    beside = [
        cell for cell in path if any(board[each] == side for each in _neighbours(cell, board.size))
    ]
    inner = [cell for cell in path if is_central(cell, board.size)]
    return rng.choice(beside or inner or path)


def is_central(cell: Move, size: int) -> bool:
    middle = (size - 1) / 2
    return max(abs(each - middle) for each in cell) <= middle / 2


def _shortest_paths(board: Board, side: Side) -> tuple[float, list[Move]]:
    """How many stones a side lacks, and the empty cells on its paths that lack no more."""
    start, end = (_distances(board, side, edge) for edge in (0, board.size - 1))
    lengths = {
        cell: start[cell] + end[cell] - 1 for cell in start if cell in end and board[cell] is None
    }
    least = min(lengths.values())
    return least, sorted(cell for cell, length in lengths.items() if length == least)


def _distances(board: Board, side: Side, edge: int) -> dict[Move, int]:
    """The empty cells on the way from one of a side's edges to each cell: 0-1 breadth-first."""
    found: dict[Move, int] = {}
    waiting: deque[Move] = deque()

    def reach(cell: Move, distance: int) -> None:
        owner = board[cell]
        distance += owner is None
        if owner != side.opponent and distance < found.get(cell, math.inf):
            found[cell] = distance
            (waiting.append if owner is None else waiting.appendleft)(cell)

    for place in range(board.size):
        reach((edge, place) if side == Side.FIRST else (place, edge), 0)
    while waiting:
        cell = waiting.popleft()
        for other in _neighbours(cell, board.size):
            reach(other, found[cell])
    return found


def _neighbours(cell: Move, size: int) -> Iterator[Move]:
    for down, right in _STEPS:
        if 0 <= cell[0] + down < size and 0 <= cell[1] + right < size:
            yield cell[0] + down, cell[1] + right


LEVELS = Levels(
    {
        "beginner": Level(nodes=1, lapses=1),
        "easy": Level(nodes=1, lapses=0.65),
        "medium": Level(nodes=30, lapses=0.4),
        "hard": Level(nodes=200, lapses=0.2),
        "expert": Level(nodes=800, lapses=0.06),
        "full": FULL,
    },
    novice_move,
)
