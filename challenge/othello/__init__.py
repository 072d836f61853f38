"""Othello, as MacTech's Programmer's Challenge set it in February 1997."""

from challenge._core.notation import format_move, parse_move
from challenge._core.types import Side as _Side
from challenge.othello._board import Board
from challenge.othello._engine import best_move, solve
from challenge.othello._game import score
from challenge.othello._kernel import kernel as _compiled

BLACK = _Side.FIRST
WHITE = _Side.SECOND

Othello = _compiled.Othello
random_entry = _compiled.random_entry
greedy_entry = _compiled.greedy_entry

__all__ = [
    "BLACK",
    "WHITE",
    "Board",
    "Othello",
    "best_move",
    "format_move",
    "greedy_entry",
    "parse_move",
    "random_entry",
    "score",
    "solve",
]
