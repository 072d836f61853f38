"""Othello's levels of play, and the novice whose moves their lapses are."""

import random

from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import Move
from challenge.othello._api.board import Board


def novice_move(board: Board, rng: random.Random) -> Move:
    """A corner if there is one. Otherwise, the more discs a move turns, the likelier it is."""
    moves, side, rim = board.legal_moves(), board.turn, {0, board.size - 1}
    moves = [move for move in moves if rim.issuperset(move)] or moves
    before, weights = board.discs()[side], []
    for move in moves:
        board.push(move)
        weights.append((board.discs()[side] - before - 1) ** 2)
        board.pop()
    return rng.choices(moves, weights)[0]


LEVELS = Levels(
    {
        "beginner": Level(nodes=1, lapses=1),
        "easy": Level(nodes=30, lapses=0.55),
        "medium": Level(nodes=300, lapses=0.28),
        "hard": Level(nodes=3_000, lapses=0.12),
        "expert": Level(nodes=30_000, lapses=0.03),
        "full": FULL,
    },
    novice_move,
)
