"""The engine, for any position."""

from __future__ import annotations

from typing import TYPE_CHECKING

from challenge._core.levels import best_move_at
from challenge.connect4._api.board import Board
from challenge.connect4._api.levels import LEVELS

if TYPE_CHECKING:
    from os import PathLike

    from _typeshed import WriteableBuffer


def best_move(
    board: Board,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
    weights: str | PathLike[str] | bytes | None = None,
    level: str | int | None = None,
) -> int:
    """The engine's column.

    Args:
        board: a game that is not over.
        seconds: CPU time for this move.
        nodes: nodes for this move. With neither limit, the default effort applies.
        seed: other seeds give other moves of the same strength.
        storage: a writable buffer of at least 1 MB. Pass the same one again to keep the tables.
        weights: a weights file to play with, as its path or its bytes. With a RESNET, a node is
            a simulation, and the default is at most 800.
        level: a level of `challenge play`, such as "easy". A limit replaces its effort.

    Raises:
        ValueError: the board is above 64x64, the game is over, a limit is not above 0, there is
            no such level, or the weights are damaged or are not for this board.
        OSError: the weights file cannot be read.
        StorageError: the storage is too short, or is in use.

    >>> from challenge import connect4
    >>> connect4.best_move(connect4.Board.from_moves("12121"))
    0
    """
    board = Board._checked(board)
    move: int = best_move_at(LEVELS, level, board, seconds, nodes, seed, storage, weights)
    return move
