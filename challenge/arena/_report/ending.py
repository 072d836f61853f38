"""Why a game ended as it did: the winning chain or line, or the points, as marks and a sentence."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Move, Side
from challenge.arena._report.replay import cell_numbers

Ending = dict[str, Any]
"""`text`, and `marks` as BoardView.mark takes them."""

_SQUARE_STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)
_HEX_STEPS = *_SQUARE_STEPS, (1, -1), (-1, 1)
_LINE_STEPS = (0, 1), (1, 0), (1, 1), (1, -1)


def ending(game: Game, board: BaseBoard) -> Ending | None:
    """None until the game is over by its rules. In Go every stone counts as alive."""
    explain = _EXPLANATIONS.get(game.name)
    return explain(game, board) if explain and board.is_over() else None


def _discs(game: Game, board: Any) -> Ending:
    black, white = board.discs()
    return {"text": f"Neither side can move. Discs: Black {black}, White {white}.", "marks": []}


def _chain(game: Game, board: Any) -> Ending:
    """A shortest chain between the winner's edges, which are rows for the first side."""
    winner = board.winner()
    stones = set(board.cells(winner))
    parents = _flood(sorted(cell for cell in stones if cell[winner] == 0), stones, _HEX_STEPS)
    chain = [next(cell for cell in parents if cell[winner] == board.size - 1)]
    while parent := parents[chain[-1]]:
        chain.append(parent)
    edges = ("top and bottom", "left and right")[winner]
    return {
        "text": f"{game.side_label(winner)} has joined {edges}.",
        "marks": [{"shape": "line", "cells": cell_numbers(board, reversed(chain))}],
    }


def _lines(game: Game, board: Any) -> Ending:
    """Every line that the last disc has made."""
    winner, (*_, connect) = board.winner(), board.size
    if winner is None:
        return {"text": f"The board is full, and neither side has {connect} in a row.", "marks": []}
    discs = set(board.cells(winner))
    # A position that was set up has no last disc.
    row, col = last = board._last_cell() or min(discs)

    def run(down: int, across: int) -> list[Move]:
        ray = ((row + n * down, col + n * across) for n in range(1, max(board.shape)))
        return list(takewhile(discs.__contains__, ray))

    lines = [[*run(-down, -across)[::-1], last, *run(down, across)] for down, across in _LINE_STEPS]
    return {
        "text": f"{game.side_label(winner)} has {connect} in a row.",
        "marks": [
            {"shape": "line", "cells": cell_numbers(board, line)}
            for line in lines
            if len(line) >= connect
        ],
    }


def _points(game: Game, board: Any) -> Ending:
    """Tromp-Taylor: an empty point is a side's if it reaches only that side's stones."""
    stones = [board.cells(side) for side in Side]
    empty = {divmod(index, board.size) for index in range(board.size**2)}.difference(*stones)
    reached = [empty.intersection(_flood(own, empty, _SQUARE_STEPS)) for own in stones]
    points = [sorted(reached[side] - reached[side.opponent]) for side in Side]
    black, white = (f"{len(stones[side])} stones + {len(points[side])} points" for side in Side)
    totals = [len(stones[side]) + len(points[side]) + side * board.komi for side in Side]
    return {
        "text": f"Black: {black} = {totals[0]:g}. "
        f"White: {white} + {board.komi:g} komi = {totals[1]:g}.",
        "marks": [
            {"shape": "square", "side": side, "cells": cell_numbers(board, points[side])}
            for side in Side
        ],
    }


def _flood(
    starts: Iterable[Move], allowed: set[Move], steps: Iterable[Move]
) -> dict[Move, Move | None]:
    """Breadth-first search. The cells reached, nearest first, each with the one before it."""
    parents: dict[Move, Move | None] = dict.fromkeys(starts)
    queue = deque(parents)
    while queue:
        cell = queue.popleft()
        for other in _neighbours(cell, steps):
            if other in allowed and other not in parents:
                parents[other] = cell
                queue.append(other)
    return parents


def _neighbours(cell: Move, steps: Iterable[Move]) -> Iterator[Move]:
    return ((cell[0] + down, cell[1] + across) for down, across in steps)


_EXPLANATIONS: dict[str, Callable[[Game, Any], Ending]] = {
    "othello": _discs,
    "hex": _chain,
    "connect4": _lines,
    "go": _points,
}
