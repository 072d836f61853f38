"""The engine's values and lines of play, for any position."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from challenge._core.analysis.analyser import Analyser, SearchTraits
from challenge._core.analysis.calibration import Calibration
from challenge._core.analysis.result import Analysis
from challenge.othello._api.board import Board

if TYPE_CHECKING:
    from threading import Event

    from _typeshed import WriteableBuffer

# `python -m bench.analysis.calibrate othello --write` fits the numbers again.
BITBOARD = Calibration((-5.028, 1.125, 0.0, 0.301), cells=(64, 64), nodes=(300, 100000))
LARGE_BOARD = Calibration((-2.92, 3.331, -0.779, 0.06), cells=(16, 4096), nodes=(100, 3000))


def _final_score(board: Board) -> int:
    discs = board.discs()
    return discs[board.turn] - discs[board.turn.opponent]


_TRAITS = SearchTraits(lambda board: BITBOARD if board.size == 8 else LARGE_BOARD, _final_score)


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
    """The best moves, with their values. A score is the final disc difference.

    Args:
        board, seconds, nodes, seed, storage: as for `best_move`. All the lines share the limits.
        multipv: how many lines, or None for one for every legal move.
        progress: called with the Analysis so far, about twenty times a second and at the end.
            If it raises StopIteration, that is the result.
        stop: an Event that another thread may set, to the same effect.

    Raises:
        ValueError: the game is over, or a limit or `multipv` is not above 0.
        StorageError: `storage` is too short or in use.
        TypeError: `board` is not an Othello board.

    >>> from challenge import othello
    >>> best = othello.analyse(othello.Board(4), multipv=2).lines[0]
    >>> best.value, best.score, best.exact
    (-1.0, -8.0, True)
    """
    board = Board._checked(board)
    return Analyser(board, _TRAITS, seconds, nodes, multipv, seed, storage, progress, stop).run()
