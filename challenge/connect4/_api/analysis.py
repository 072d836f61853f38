"""The engine's values and lines of play, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.analysis.analyser import Analyser, SearchTraits
from challenge._core.analysis.calibration import Calibration
from challenge._core.analysis.result import Analysis
from challenge.connect4._api.board import Board

if TYPE_CHECKING:
    from threading import Event

    from _typeshed import WriteableBuffer

# `python -m bench.analysis.calibrate connect4 --write` fits the numbers again.
CALIBRATION = Calibration((-0.685, 0.301, -1.081, -0.056), cells=(42, 108), nodes=(300, 30000))


def _final_score(board: Board) -> int:
    """As `solve` counts, on any size."""
    empties = board.cols * board.rows - sum(map(board.height, range(board.cols)))
    return 0 if board.winner() is None else -(empties // 2 + 1)


_TRAITS = SearchTraits(lambda board: CALIBRATION, _final_score)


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
    """The best moves, with their values. Only a proved line has a score: that of `solve`.

    Args:
        board, seconds, nodes, seed, storage: as for `best_move`. All the lines share the limits.
        multipv: how many lines, or None for one for every legal move.
        progress: called with the Analysis so far, about twenty times a second and at the end.
            If it raises StopIteration, that is the result.
        stop: an Event that another thread may set, to the same effect.

    Raises:
        ValueError: the board is above 64x64, the game is over, or a limit or `multipv` is not
            above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not a Connect Four board.

    >>> from challenge import connect4
    >>> analysis = connect4.analyse(connect4.Board.from_moves("3344"), multipv=2)
    >>> sorted((line.move, line.score) for line in analysis.lines)
    [(1, 18.0), (4, 18.0)]
    """
    board = Board._checked(board)
    return Analyser(board, _TRAITS, seconds, nodes, multipv, seed, storage, progress, stop).run()
