"""The engine and the solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.pages import new_storage
from challenge._core.types import MEGABYTE, Move, Solution, SolveProgress
from challenge.hex._board import Board
from challenge.hex._kernel import kernel

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_SOLVER_STORAGE = 16 * MEGABYTE


def best_move(
    board: Board,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
) -> Move:
    """The engine's move. `seconds` and `nodes` are for this one move."""
    storage = bytearray(MEGABYTE) if storage is None else storage
    return kernel.best_move(Board._checked(board), seconds, nodes, seed, storage)


def solve(
    board: Board,
    *,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """Prove who wins. Raises TimeoutError after `seconds` of CPU time."""

    def report(nodes: int, lower: int, upper: int, move: Move | None) -> None:
        if progress is not None:
            progress(SolveProgress(nodes, lower, upper, move))

    storage = new_storage(_SOLVER_STORAGE) if storage is None else storage
    score, move, nodes = kernel.solve(Board._checked(board), storage, seconds, report)
    if not score:
        raise TimeoutError(f"the position was not solved in {seconds} s ({nodes:,} nodes)")
    return Solution(score, move, nodes, () if move is None else (move,))
