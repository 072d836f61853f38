"""Hex, as MacTech's Programmer's Challenge set it in March 1997."""

from challenge._core.types import Side as _Side
from challenge.hex import _module
from challenge.hex._api.analysis import analyse
from challenge.hex._api.board import Board
from challenge.hex._api.engine import best_move, solve
from challenge.hex._api.game import score
from challenge.hex._api.names import format_move, parse_move

VERTICAL = _Side.FIRST
HORIZONTAL = _Side.SECOND

SWAP = _module.SWAP

Hex = _module.Hex
random_entry = _module.random_entry
greedy_entry = _module.greedy_entry

__all__ = [
    "HORIZONTAL",
    "SWAP",
    "VERTICAL",
    "Board",
    "Hex",
    "analyse",
    "best_move",
    "format_move",
    "greedy_entry",
    "parse_move",
    "random_entry",
    "score",
    "solve",
]
