"""Connect Four on any board: the win checks, a perfect solver and an entry."""

from challenge._core.board.scoring import timed_score as score
from challenge._core.types import Side as _Side
from challenge.connect4 import _module
from challenge.connect4._api.analysis import analyse
from challenge.connect4._api.board import Board
from challenge.connect4._api.engine import best_move
from challenge.connect4._api.notation import format_move, parse_move
from challenge.connect4._api.solver import solve
from challenge.connect4._api.win_checks import (
    WinCheck,
    check_bitboard,
    check_every_cell,
    check_last_disc,
    check_lines,
    check_windows,
)

RED = _Side.FIRST
YELLOW = _Side.SECOND

ConnectFour = _module.ConnectFour
random_entry = _module.random_entry
greedy_entry = _module.greedy_entry

__all__ = [
    "RED",
    "YELLOW",
    "Board",
    "ConnectFour",
    "WinCheck",
    "analyse",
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
