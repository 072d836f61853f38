"""The solver, for any position."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.binding.calls import check_seconds
from challenge._core.storage.pages import new_storage
from challenge._core.threads import check_threads
from challenge._core.types import MEGABYTE, PASS, Move, Side, Solution, SolveProgress
from challenge.othello import _module
from challenge.othello._api.board import Board

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


def solve(
    board: Board,
    *,
    empties_to_winner: bool = False,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
    threads: int = 1,
) -> Solution:
    """The final disc difference under best play, and that play to the end of the game.

    Args:
        board: the position, which is left as it is.
        empties_to_winner: count empty squares for the winner, as today's tournaments do.
            In 1997 only the discs on the board counted.
        storage: a buffer of at least 1 MB for the transposition table. Without one, the
            solver takes 1, 16 or 64 MiB, by the number of empty squares.
        seconds: a limit on CPU time, of all the threads together.
        progress: called about twenty times a second; what it raises ends the search.
        threads: how many may search at once; at most 64 do. Sizes other than 8 use one. With
            more than one the score is the same, but the line may be another of the best.

    Raises:
        TimeoutError: the position was not solved within `seconds`.
        ValueError: more than 100 squares are empty and there is no limit, or the limit or
            `threads` is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not an Othello board.

    >>> from challenge import othello
    >>> othello.solve(othello.Board(4)).score
    -8
    """
    board, seconds = Board._checked(board).copy(), check_seconds(seconds)
    threads = check_threads(threads)
    empties = board.size**2 - sum(board.discs())
    if empties > _module.MOST_EMPTIES_SOLVED and not board.is_over():
        error = ValueError if seconds is None else TimeoutError
        raise error(f"a position with {empties} empty squares is beyond the solver")
    if storage is None:
        storage = new_storage(MEGABYTE * (1 if empties < 20 else 16 if empties < 24 else 64))

    started, first_side = time.thread_time(), board.turn
    line: list[Move] = []
    score: int | None = None
    nodes = 0

    def report(more_nodes: int, lower: int, upper: int, move: Move | None) -> None:
        if score is not None:
            lower = upper = score
        if board.turn != first_side:
            lower, upper = -upper, -lower
        if progress:
            progress(SolveProgress(nodes + more_nodes, lower, upper, line[0] if line else move))

    # The first search finds the score; each later one only a move that keeps it.
    while moves := board.legal_moves():
        move = moves[0]
        if move != PASS and (score is None or len(moves) > 1):
            left = None if seconds is None else max(seconds + started - time.thread_time(), 1e-6)
            answer = _module.solve_move(
                board, score, empties_to_winner, left, threads, storage, report
            )
            if answer is None:
                raise TimeoutError(f"the position was not solved in {seconds:g} s")
            score, move, more_nodes, helpers_seconds = answer
            started -= helpers_seconds
            nodes += more_nodes
        board.push(move)
        line.append(move)
        score = None if score is None else -score

    margin = _module.margin(board, first_side == Side.SECOND, empties_to_winner)
    return Solution(margin, line[0] if line else None, nodes, tuple(line))
