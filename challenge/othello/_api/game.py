"""Othello as a contest: its scoring, and its line in the table of games."""

from challenge._core.board.game import Conventions, DrawingStyle, Game
from challenge._core.board.symmetry import DIHEDRAL
from challenge._core.types import Side
from challenge.othello import _module
from challenge.othello._api.analysis import analyse
from challenge.othello._api.board import Board
from challenge.othello._api.engine import best_move
from challenge.othello._api.levels import LEVELS
from challenge.othello._api.solver import solve

_SECONDS_PER_DISC = 30


def score(margin: int, seconds: float, size: int) -> float:
    """A player's score for one game, as the 1997 column counts it.

    Args:
        margin: its discs less the opponent's.
        seconds: its own time, of which 30 cost as much as one disc.
        size: the board's side.

    >>> from challenge import othello
    >>> othello.score(margin=40 - 24, seconds=60, size=8)
    0.21875
    """
    return (float(margin) - float(seconds) / _SECONDS_PER_DISC) / float(size) ** 2


def _scores(
    board: Board, seconds: tuple[float, float], forfeited: Side | None
) -> tuple[float, float]:
    black, white = board.discs()
    lead = black - white
    if forfeited is not None:
        lead = board.size**2 * (-1 if forfeited == Side.FIRST else 1)
    return score(lead, seconds[0], board.size), score(-lead, seconds[1], board.size)


GAME = Game(
    name="othello",
    prototype="Othello",
    has_storage_size=True,
    side_names=("Black", "White"),
    board=Board,
    entry_sizes=(range(8, 65, 2),),
    tournament_sizes=(8, 12),
    entries={
        "random": _module.random_entry,
        "greedy": _module.greedy_entry,
        "engine": _module.Othello,
    },
    scores=_scores,
    count=Board.discs,
    best_move=best_move,
    analyse=analyse,
    levels=LEVELS,
    solve=solve,
    symmetries=DIHEDRAL,
    style=DrawingStyle(grid="squares", ground="#2f8f5b", ink="#17482d", marks_moves=True),
    conventions=Conventions(names=("Othello", "Reversi"), sgf_number="2", passes="forced"),
)
