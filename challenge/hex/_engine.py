"""The engine and the solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.types import MEGABYTE, Move, Solution, SolveProgress
from challenge.hex._board import Board
from challenge.hex._kernel import kernel

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


def best_move(
    board: Board,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
) -> Move:
    """The engine's move. `seconds` and `nodes` are for this one move."""
    return kernel.best_move(
        board, seconds, nodes, seed, bytearray(MEGABYTE) if storage is None else storage
    )


def solve(
    board: Board,
    *,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """Prove who wins. Raises TimeoutError after `seconds` of CPU time."""
    raise NotImplementedError
