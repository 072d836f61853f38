"""The engine and the solver, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from challenge._core.binding import board as binding
from challenge._core.levels import best_move_at
from challenge._core.storage.pages import new_storage
from challenge._core.types import Move, Solution, SolveProgress
from challenge.hex._api.board import Board
from challenge.hex._api.first_move import SOLVER_STORAGE, Judge, early_move
from challenge.hex._api.levels import LEVELS
from challenge.hex._module import SWAP

if TYPE_CHECKING:
    from os import PathLike

    from _typeshed import WriteableBuffer

_OPENING_NODES = 1000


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
    """The engine's move. Under the swap rule it opens with a fair cell, and swaps a strong one.

    Args:
        board: the position, which is left as it is.
        seconds: CPU time for this move.
        nodes: a count for this move; a node is about one batch of 256 playouts. With neither
            limit, it is 270,000 divided by the board's size, or by 8 on smaller boards.
            Up to 9x9, a close choice whether to swap may take nine times that.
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
    if not board._awaits_swap():
        move: Move = best_move_at(LEVELS, level, board, seconds, nodes, seed, storage, weights)
        return move

    def search(**limits: Any) -> Move:
        plain = board._plain_copy()
        return early_move(Judge(plain, **limits, seed=seed, storage=storage, weights=weights))

    if level is None:
        return search(seconds=seconds, nodes=nodes)
    chosen: Move = LEVELS.choose(board, LEVELS[level].with_effort(nodes, seconds), seed, search)
    return chosen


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
        A score of 1 or -1 for the side to move, and a move that wins if any does. Under the swap
        rule the second player always wins, so an empty board needs no search.

    Raises:
        TimeoutError: `seconds` ran out.
        ValueError: `seconds` is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not a Hex board, or `storage` is not a writable buffer.

    >>> from challenge import hex
    >>> hex.solve(hex.Board(4)).score
    1
    """
    board = Board._checked(board)
    storage = new_storage(SOLVER_STORAGE) if storage is None else storage
    if not board._awaits_swap():
        return binding.solve(board, storage, seconds, progress)
    if not board._may_swap():
        judge = Judge(board._plain_copy(), seconds, _OPENING_NODES, 0, storage)
        move = early_move(judge)
        return Solution(-1, move, judge.effort.nodes_spent, (move,))

    def report(found: SolveProgress) -> None:
        if progress:
            progress(SolveProgress(found.nodes, 1, 1, None))

    plain = binding.solve(board, storage, seconds, report)
    return plain if plain.score > 0 else Solution(1, SWAP, plain.nodes, (SWAP,))
