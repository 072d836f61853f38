"""The engine, for any position."""

from __future__ import annotations

from typing import TYPE_CHECKING

from challenge._core.levels import best_move_at
from challenge._core.types import Move
from challenge.othello._api.board import Board
from challenge.othello._api.levels import LEVELS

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
) -> Move:
    """The engine's move, or PASS if it must.

    Args:
        board: the position, which is left as it is.
        seconds: CPU time for this one move.
        nodes: positions to search or evaluate. With neither limit, the entry's default applies.
        seed: other seeds may choose other moves of nearly the same value.
        storage: a buffer of at least 1 MB for the transposition table, all zero or as an
            earlier call left it.
        weights: a weights file to play with, as its path or its bytes. With a RESNET, a node is
            a simulation, and the default is at most 800.
        level: a level of `challenge play`, such as "easy". A limit replaces its effort.

    Raises:
        ValueError: the game is over, a limit is not above 0, there is no such level, or
            the weights are damaged or are not for this board.
        OSError: the weights file cannot be read.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not an Othello board.

    >>> from challenge import othello
    >>> othello.best_move(othello.Board(4), nodes=1000) in othello.Board(4).legal_moves()
    True
    """
    board = Board._checked(board)
    move: Move = best_move_at(LEVELS, level, board, seconds, nodes, seed, storage, weights)
    return move
