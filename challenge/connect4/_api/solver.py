"""The solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.binding import board as binding
from challenge._core.storage.pages import new_storage
from challenge._core.threads import check_threads
from challenge._core.types import MEGABYTE, Solution, SolveProgress
from challenge.connect4 import _module
from challenge.connect4._api.board import Board

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


def solve(
    board: Board,
    *,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
    threads: int = 1,
) -> Solution:
    """The exact score and a move that reaches it.

    A draw is 0. A win is 1 more than the moves that the winner would still have had on the way
    to a full board, and a loss the same, negated.

    Args:
        board: any with cols * (rows + 1) <= 128. A finished game has a score and no move.
        storage: a writable buffer of at least 1 MB, for the transposition table. Without one,
            the call makes one of 1 to 128 MiB.
        seconds: a limit on CPU time, of all the threads together.
        progress: called now and then with a SolveProgress.
        threads: how many may search at once; at most 64 do. The score and the move are the same.

    Raises:
        ValueError: the board is too large, or `seconds` or `threads` is not above 0.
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
    threaded = _module.ThreadedBoard(board, check_threads(threads))
    return binding.solve(threaded, storage, seconds, progress)
