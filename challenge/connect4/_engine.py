"""The engine and the solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.pages import new_storage
from challenge._core.types import MEGABYTE, Move, Solution, SolveProgress
from challenge.connect4._board import Board
from challenge.connect4._kernel import kernel

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


def best_move(
    board: Board,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
) -> int:
    """The engine's column, on a board of up to 64x64. `seconds` and `nodes` are for this move."""
    if storage is None:
        storage = bytearray(MEGABYTE)
    return kernel.best_move(Board._checked(board), seconds, nodes, seed, storage)


def solve(
    board: Board,
    *,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """The exact score and a move that reaches it. Raises TimeoutError after `seconds` of CPU time.

    A draw is 0. A win is 1 more than the moves that the winner would still have had on the way
    to a full board, and a loss the same, negated.
    """

    def report(nodes: int, lower: int, upper: int, cell: Move | None) -> None:
        if progress is not None:
            progress(SolveProgress(nodes, lower, upper, None if cell is None else cell[1]))

    Board._checked(board)
    if storage is None:
        empties = board.cols * board.rows - sum(map(board.height, range(board.cols)))
        storage = new_storage(MEGABYTE * (1 if empties <= 26 else 8 if empties <= 34 else 128))
    score, move, nodes = kernel.solve(board, storage, seconds, report)
    if score is None:
        raise TimeoutError(f"the position was not solved in {seconds} s ({nodes:,} nodes)")
    return Solution(score, move, nodes, () if move is None else (move,))
