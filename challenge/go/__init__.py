"""Go on a bit-packed board, with a Monte Carlo tree search that fits in a megabyte."""

from challenge._core.scoring import timed_score as score
from challenge._core.types import Side as _Side
from challenge.go._board import Board
from challenge.go._engine import best_move, dead_stones, final_score
from challenge.go._kernel import kernel as _compiled
from challenge.go._notation import format_move, handicap_points, parse_move

BLACK = _Side.FIRST
WHITE = _Side.SECOND

Go = _compiled.Go
random_entry = _compiled.random_entry
greedy_entry = _compiled.greedy_entry

__all__ = [
    "BLACK",
    "WHITE",
    "Board",
    "Go",
    "best_move",
    "dead_stones",
    "final_score",
    "format_move",
    "greedy_entry",
    "handicap_points",
    "parse_move",
    "random_entry",
    "score",
]
