"""The engine and the solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.binding import board as binding
from challenge._core.levels import best_move_at
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, Solution, SolveProgress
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


def solve(
    board: Board,
    *,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """The exact score and a move that reaches it.

    A draw is 0. A win is 1 more than the moves that the winner would still have had on the way
    to a full board, and a loss the same, negated.

    Args:
        board: any with cols * (rows + 1) <= 128. A finished game has a score and no move.
        storage: a writable buffer of at least 1 MB, for the transposition table. Without one,
            the call makes one of 1 to 128 MiB.
        seconds: a limit on CPU time.
        progress: called now and then with a SolveProgress.

    Raises:
        ValueError: the board is too large, or `seconds` is not above 0.
        TimeoutError: the time ran out.
        StorageError: the storage is too short, or is in use.

    >>> from challenge import connect4
    >>> solution = connect4.solve(connect4.Board.from_moves("3344"))
    >>> solution.score, solution.move
    (18, 4)
    """
    bits = Board._checked(board).cols * (board.rows + 1)
    if bits > 128:
        raise ValueError(
            f"the solver needs cols * (rows + 1) <= 128, and {board.cols}x{board.rows} makes {bits}"
        )
    if storage is None:
        empties = board.cols * board.rows - sum(map(board.height, range(board.cols)))
        storage = new_storage(MEGABYTE * (1 if empties <= 26 else 8 if empties <= 34 else 128))
    return binding.solve(board, storage, seconds, progress)
