"""Othello, as MacTech's Programmer's Challenge set it in February 1997."""

from challenge._core.board.notation import format_move, parse_move
from challenge._core.types import Side as _Side
from challenge.othello import _module
from challenge.othello._api.analysis import analyse
from challenge.othello._api.board import Board
from challenge.othello._api.engine import best_move
from challenge.othello._api.game import score
from challenge.othello._api.solver import solve

BLACK = _Side.FIRST
WHITE = _Side.SECOND

Othello = _module.Othello
random_entry = _module.random_entry
greedy_entry = _module.greedy_entry

__all__ = [
    "BLACK",
    "WHITE",
    "Board",
    "Othello",
    "analyse",
    "best_move",
    "format_move",
    "greedy_entry",
    "parse_move",
    "random_entry",
    "score",
    "solve",
]
