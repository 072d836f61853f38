"""Othello's levels of play, and the novice whose moves their lapses are."""

import random

from challenge._core.levels import FULL, Level, Levels
from challenge._core.types import Move
from challenge.othello._api.board import Board
from challenge.othello._api.effort import contest_effort

_SEES_CORNERS = 0.3


def novice_move(board: Board, rng: random.Random) -> Move:
    """The more discs a move turns, the likelier it is. A free corner is noticed now and then."""
    moves, side, rim = board.legal_moves(), board.turn, {0, board.size - 1}
    if rng.random() < _SEES_CORNERS:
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
        "easy": Level(nodes=30, lapses=0.64),
        "medium": Level(nodes=200, lapses=0.38),
        "hard": Level(nodes=1_000, lapses=0.18),
        "expert": Level(nodes=3_000, lapses=0.07),
        "full": FULL,
        "contest": Level(nodes=lambda board: contest_effort(max(board.size, 8))),
    },
    novice_move,
)
