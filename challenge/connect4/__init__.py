"""Connect Four on any board: the win checks, a perfect solver and an entry."""

from challenge._core.scoring import timed_score as score
from challenge._core.types import Side as _Side
from challenge.connect4._board import Board
from challenge.connect4._checks import (
    WinCheck,
    check_bitboard,
    check_every_cell,
    check_last_disc,
    check_lines,
    check_windows,
)
from challenge.connect4._engine import best_move, solve
from challenge.connect4._kernel import kernel as _compiled
from challenge.connect4._notation import format_move, parse_move

RED = _Side.FIRST
YELLOW = _Side.SECOND

ConnectFour = _compiled.ConnectFour
random_entry = _compiled.random_entry
greedy_entry = _compiled.greedy_entry

__all__ = [
    "RED",
    "YELLOW",
    "Board",
    "ConnectFour",
    "WinCheck",
    "best_move",
    "check_bitboard",
    "check_every_cell",
    "check_last_disc",
    "check_lines",
    "check_windows",
    "format_move",
    "greedy_entry",
    "parse_move",
    "random_entry",
    "score",
    "solve",
]
