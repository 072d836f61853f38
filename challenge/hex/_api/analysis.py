"""The engine's values and lines of play, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.analysis.analyser import Analyser, SearchTraits
from challenge._core.analysis.calibration import Calibration
from challenge._core.analysis.result import Analysis
from challenge.hex._api.board import Board
from challenge.hex._api.first_move import Judge
from challenge.hex._api.swap_analysis import SwapAnalyser

if TYPE_CHECKING:
    from threading import Event

    from _typeshed import WriteableBuffer

# `python -m bench.analysis.calibrate hex --write` fits the numbers again.
CALIBRATION = Calibration((1.776, -1.384, -0.146, 0.0), cells=(49, 169), nodes=(100, 2000))

_TRAITS = SearchTraits(lambda board: CALIBRATION, lambda board: None, prior_visits=1)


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
    """The best moves, with their values. No line has a score.

    Args:
        board, seconds, nodes, seed, storage: as for `best_move`. All the lines share the limits.
        multipv: how many lines, or None for one for every legal move.
        progress: called with the Analysis so far, about twenty times a second and at the end.
            If it raises StopIteration, that is the result.
        stop: an Event that another thread may set, to the same effect.

    Raises:
        ValueError: the game is over, or a limit or `multipv` is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not a Hex board.

    >>> from challenge import hex
    >>> board = hex.Board.from_cells(3, [(0, 0), (2, 0)], [(0, 1), (1, 1)])
    >>> best = hex.analyse(board, nodes=1000).lines[0]
    >>> best.move, best.value, best.exact
    ((1, 0), 1.0, True)
    """
    board = Board._checked(board)
    if board._awaits_swap():
        judge = Judge(board._plain_copy(), seconds, nodes, seed, storage)
        return SwapAnalyser(judge, _TRAITS, multipv, progress, stop).run()
    return Analyser(board, _TRAITS, seconds, nodes, multipv, seed, storage, progress, stop).run()
