"""The engine's values and lines of play, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.analysis.analyser import Analyser, SearchTraits
from challenge._core.analysis.calibration import Calibration
from challenge._core.analysis.result import Analysis
from challenge._core.types import Side
from challenge.go._api.board import Board

if TYPE_CHECKING:
    from threading import Event

    from _typeshed import WriteableBuffer

# `python -m bench.analysis.calibrate go --write` fits the numbers again.
CALIBRATION = Calibration((0.186, -0.095, -0.058, 0.207), cells=(49, 169), nodes=(16, 400))


def _final_score(board: Board) -> float:
    return board.score() if board.turn == Side.FIRST else 0 - board.score()


_TRAITS = SearchTraits(lambda board: CALIBRATION, _final_score, prior_visits=2)


def analyse(
    board: Board,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    multipv: int | None = 1,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
    progress: Callable[[Analysis], object] | None = None,
    stop: Event | None = None,
) -> Analysis:
    """The best moves, with their values. A score is the expected margin, with komi.

    Args:
        board, seconds, nodes, seed, storage: as for `best_move`. All the lines share the limits.
        multipv: how many lines, or None for one for every legal move.
        progress: called with the Analysis so far, about twenty times a second and at the end.
            If it raises StopIteration, that is the result.
        stop: an Event that another thread may set, to the same effect.

    Raises:
        ValueError: the game is over, or a limit or `multipv` is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not a Go board.

    >>> from challenge import go
    >>> analysis = go.analyse(go.Board(3, komi=0.5), nodes=2000)
    >>> analysis.lines[0].move, analysis.ownership[1][1] > 0.5
    ((1, 1), True)
    """
    board = Board._checked(board)
    return Analyser(board, _TRAITS, seconds, nodes, multipv, seed, storage, progress, stop).run()
