"""Hex, as MacTech's Programmer's Challenge set it in March 1997."""

from challenge._core.notation import format_move, parse_move
from challenge._core.types import Side as _Side
from challenge.hex._board import Board
from challenge.hex._engine import best_move, solve
from challenge.hex._game import score
from challenge.hex._kernel import kernel as _compiled

VERTICAL = _Side.FIRST
HORIZONTAL = _Side.SECOND

Hex = _compiled.Hex
random_entry = _compiled.random_entry
greedy_entry = _compiled.greedy_entry

__all__ = [
    "HORIZONTAL",
    "VERTICAL",
    "Board",
    "Hex",
    "best_move",
    "format_move",
    "greedy_entry",
    "parse_move",
    "random_entry",
    "score",
    "solve",
]
