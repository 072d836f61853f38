import struct
from pathlib import Path

from challenge import PASS, othello

DATA = Path(__file__).parent / "data"
CASES = Path(__file__).parent / "cases"
WITH_PASS = "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"
WIPE_OUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5"


def cells(names):
    return [othello.parse_move(name) for name in names.split()]


def names_of(board):
    """Without the passes."""
    return [othello.format_move(move) for move in board.moves if move != PASS]


def wthor_header(games, names=0):
    return struct.pack("<4BIHH4B", 20, 25, 3, 8, games, names, 2024, 8, 0, 22, 0)


def wthor_game(board):
    """Tournament 1, between players 2 and 0."""
    codes = bytes(10 * row + col + 11 for row, col in board.moves if (row, col) != PASS)
    return struct.pack("<3H2B60s", 1, 2, 0, board.discs()[0], 0, codes)


def othello_game(names, size=8):
    board = othello.Board(size)
    for move in cells(names):
        board.push(move)
    return board
