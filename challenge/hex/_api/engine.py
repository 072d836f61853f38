"""The engine and the solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.binding import board as binding
from challenge._core.levels import best_move_at
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, Move, Solution, SolveProgress
from challenge.hex._api.board import Board
from challenge.hex._api.levels import LEVELS

if TYPE_CHECKING:
    from os import PathLike

    from _typeshed import WriteableBuffer

_SOLVER_STORAGE = 16 * MEGABYTE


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
    """The engine's move.

    Args:
        board: the position, which is left as it is.
        seconds: CPU time for this move.
        nodes: a count for this move; a node is about one batch of 256 playouts. With neither
            limit, it is 270,000 divided by the board's size, or by 8 on smaller boards.
        seed: other seeds give other moves of the same strength.
        storage: a writable buffer of at least 1 MB. Given again, it carries the tree and any
            proved win over to the next move.
        weights: a weights file to play with, as its path or its bytes. With a RESNET, a node is
            a simulation, and the default is at most 800.
        level: a level of `challenge play`, such as "easy". A limit replaces its effort.

    Raises:
        ValueError: the game is over, a limit is not above 0, there is no such level, or
            the weights are damaged or are not for this board.
        OSError: the weights file cannot be read.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not a Hex board, or `storage` is not a writable buffer.

    >>> from challenge import hex
    >>> board = hex.Board.from_cells(3, [(0, 0), (2, 0)], [(0, 1), (1, 1)])
    >>> hex.best_move(board, nodes=200)
    (1, 0)
    """
    board = Board._checked(board)
    move: Move = best_move_at(LEVELS, level, board, seconds, nodes, seed, storage, weights)
    return move


def solve(
    board: Board,
    *,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """Prove who wins, by proof-number search.

    Args:
        board: the position, which is left as it is.
        storage: a writable buffer of at least 1 MB, for the transposition table. The default
            is a new one of 16 MiB.
        seconds: a limit on the CPU time.
        progress: called with a SolveProgress about twenty times a second.

    Returns:
        A score of 1 or -1 for the side to move, and a move that wins if any does.

    Raises:
        TimeoutError: `seconds` ran out.
        ValueError: `seconds` is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not a Hex board, or `storage` is not a writable buffer.

    >>> from challenge import hex
    >>> hex.solve(hex.Board(4)).score
    1
    """
    storage = new_storage(_SOLVER_STORAGE) if storage is None else storage
    return binding.solve(Board._checked(board), storage, seconds, progress)
