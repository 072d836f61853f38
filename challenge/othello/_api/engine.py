"""The engine and the solver, for any position."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.binding.calls import check_seconds
from challenge._core.levels import best_move_at
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, PASS, Move, Side, Solution, SolveProgress
from challenge.othello import _module
from challenge.othello._api.board import Board
from challenge.othello._api.levels import LEVELS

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
    """The engine's move, or PASS if it must.

    Args:
        board: the position, which is left as it is.
        seconds: CPU time for this one move.
        nodes: positions to search or evaluate. With neither limit, the entry's default applies.
        seed: other seeds may choose other moves of nearly the same value.
        storage: a buffer of at least 1 MB for the transposition table, all zero or as an
            earlier call left it.
        weights: a weights file to play with, as its path or its bytes. With a RESNET, a node is
            a simulation, and the default is at most 800.
        level: a level of `challenge play`, such as "easy". A limit replaces its effort.

    Raises:
        ValueError: the game is over, a limit is not above 0, there is no such level, or
            the weights are damaged or are not for this board.
        OSError: the weights file cannot be read.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not an Othello board.

    >>> from challenge import othello
    >>> othello.best_move(othello.Board(4), nodes=1000) in othello.Board(4).legal_moves()
    True
    """
    board = Board._checked(board)
    move: Move = best_move_at(LEVELS, level, board, seconds, nodes, seed, storage, weights)
    return move


def solve(
    board: Board,
    *,
    empties_to_winner: bool = False,
    storage: WriteableBuffer | None = None,
    seconds: float | None = None,
    progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """The final disc difference under best play, and that play to the end of the game.

    Args:
        board: the position, which is left as it is.
        empties_to_winner: count empty squares for the winner, as today's tournaments do.
            In 1997 only the discs on the board counted.
        storage: a buffer of at least 1 MB for the transposition table. Without one, the
            solver takes 1, 16 or 64 MiB, by the number of empty squares.
        seconds: a limit on CPU time.
        progress: called about twenty times a second; what it raises ends the search.

    Raises:
        TimeoutError: the position was not solved within `seconds`.
        ValueError: more than 100 squares are empty and there is no limit, or it is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not an Othello board.

    >>> from challenge import othello
    >>> othello.solve(othello.Board(4)).score
    -8
    """
    board, seconds = Board._checked(board).copy(), check_seconds(seconds)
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
            answer = _module.solve_move(board, score, empties_to_winner, left, storage, report)
            if answer is None:
                raise TimeoutError(f"the position was not solved in {seconds:g} s")
            score, move, more_nodes = answer
            nodes += more_nodes
        board.push(move)
        line.append(move)
        score = None if score is None else -score

    margin = _module.margin(board, first_side == Side.SECOND, empties_to_winner)
    return Solution(margin, line[0] if line else None, nodes, tuple(line))
