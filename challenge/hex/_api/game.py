"""Hex as a contest: its scoring, and its line in the table of games."""

from challenge._core.board.game import Conventions, DrawingStyle, Game, Notation
from challenge._core.board.scoring import timed_score, timed_scores
from challenge._core.board.symmetry import HALF_TURN, IDENTITY
from challenge.hex import _module
from challenge.hex._api.analysis import analyse
from challenge.hex._api.board import Board
from challenge.hex._api.engine import best_move, solve
from challenge.hex._api.levels import LEVELS
from challenge.hex._api.names import format_move, parse_move
from challenge.hex._api.notation import read_positions


def score(won: bool, seconds: float, size: int) -> float:
    """A player's 1997 score for a game: 10 - seconds / size for the winner, and 0 for the loser.

    Args:
        won: whether this player won.
        seconds: the CPU time of its own moves.
        size: the board's.

    >>> from challenge import hex
    >>> hex.score(True, 5.5, 11)
    9.5
    """
    return timed_score(bool(won), seconds, size)


GAME = Game(
    name="hex",
    prototype="Hex",
    has_storage_size=False,
    side_names=("V", "H"),
    board=Board,
    entry_sizes=(range(8, 65),),
    tournament_sizes=(8, 11),
    entries={
        "random": _module.random_entry,
        "greedy": _module.greedy_entry,
        "engine": _module.Hex,
    },
    scores=timed_scores,
    best_move=best_move,
    analyse=analyse,
    levels=LEVELS,
    solve=solve,
    read_positions=read_positions,
    # A mirror breaks the adjacency, and a transposition gives each side the other's edges.
    symmetries=(IDENTITY, HALF_TURN),
    notation=Notation(format_move=lambda move, size: format_move(move), parse_move=parse_move),
    style=DrawingStyle(
        grid="hexagons",
        ground="#d9b46c",
        ink="#8d7340",
        goals=("join top and bottom", "join left and right"),
    ),
    conventions=Conventions(
        names=("Hex",),
        sgf_number="11",
        any_order=True,
        swaps=True,
        count_tells_turn=True,
        moves_per_cell=0.6,
    ),
)
