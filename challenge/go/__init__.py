"""Go on a bit-packed board, with a Monte Carlo tree search that fits in a megabyte."""

from challenge._core.board.scoring import timed_score as score
from challenge._core.types import Side as _Side
from challenge.go import _module
from challenge.go._api.analysis import analyse
from challenge.go._api.board import Board
from challenge.go._api.engine import best_move, dead_stones, final_score
from challenge.go._api.notation import format_move, handicap_points, parse_move

BLACK = _Side.FIRST
WHITE = _Side.SECOND

Go = _module.Go
random_entry = _module.random_entry
greedy_entry = _module.greedy_entry

__all__ = [
    "BLACK",
    "WHITE",
    "Board",
    "Go",
    "analyse",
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
