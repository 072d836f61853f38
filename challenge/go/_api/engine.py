"""The engine, for any position."""

from __future__ import annotations

from typing import TYPE_CHECKING

from challenge._core.levels import best_move_at
from challenge._core.types import Move, Side
from challenge.go import _module
from challenge.go._api.board import Board
from challenge.go._api.levels import LEVELS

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
    """The engine's move, as (row, col) or PASS.

    Args:
        board: a game that is not over.
        seconds: CPU time for this move.
        nodes: simulations for this move. With neither limit, the default effort applies.
        seed: other seeds give other moves of the same strength.
        storage: a writable buffer of at least 1 MB. Pass the same one again to keep the tree.
        weights: a weights file to play with, as its path or its bytes. With a RESNET, the
            default is at most 800 nodes.
        level: a level of `challenge play`, such as "easy". A limit replaces its effort.

    Raises:
        ValueError: the game is over, a limit is not above 0, there is no such level, or
            the weights are damaged or are not for this board.
        OSError: the weights file cannot be read.
        StorageError: the storage is too short, or is in use.

    >>> from challenge import go
    >>> go.best_move(go.Board(3), nodes=2000)
    (1, 1)
    """
    board = Board._checked(board)
    move: Move = best_move_at(LEVELS, level, board, seconds, nodes, seed, storage, weights)
    return move


def dead_stones(board: Board, *, seed: int = 0) -> list[Move]:
    """The stones that would be captured if the game were played out, in reading order.

    Args:
        board: a game at or near its end.
        seed: picks the playouts that decide.

    Raises:
        TypeError: it is not a Go board.

    >>> from challenge import go
    >>> black = [(row, 3) for row in range(7)] + [(1, 1), (5, 1)]
    >>> white = [(row, 4) for row in range(7)] + [(3, 0)]
    >>> go.dead_stones(go.Board.from_cells(7, black, white, komi=0.5))
    [(3, 0)]
    """
    return _module.dead_stones(Board._checked(board), seed)


def final_score(board: Board, *, seed: int = 0) -> float:
    """The board's score once its dead stones are taken off. Above 0, Black has won.

    Args:
        board: a game at or near its end.
        seed: picks the playouts that decide.

    Raises:
        TypeError: it is not a Go board.

    >>> from challenge import go
    >>> black = [(row, 3) for row in range(7)] + [(1, 1), (5, 1)]
    >>> white = [(row, 4) for row in range(7)] + [(3, 0)]
    >>> go.final_score(go.Board.from_cells(7, black, white, komi=0.5))
    6.5
    """
    dead = set(dead_stones(board, seed=seed))
    black, white = (set(board.cells(side)) - dead for side in Side)
    return Board.from_cells(board.size, black, white, komi=board.komi).score()
