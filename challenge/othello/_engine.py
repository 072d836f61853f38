"""The engine, for any position."""

from __future__ import annotations

from typing import TYPE_CHECKING

from challenge._core.types import MEGABYTE, Move
from challenge.othello._board import Board
from challenge.othello._kernel import kernel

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
    """The engine's move, or PASS if it must. `seconds` and `nodes` are for this one move."""
    return kernel.best_move(
        board, seconds, nodes, seed, bytearray(MEGABYTE) if storage is None else storage
    )
