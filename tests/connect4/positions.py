"""Positions for the tests and the benchmarks."""

import json
import random

from challenge.connect4 import Board
from tests.support import shared_file

PONS_SETS = ["L3_R1", "L2_R1", "L1_R1", "L2_R2", "L1_R2", "L1_R3"]


def pons_positions(name, count=None):
    """(board, score) for the first positions of one of Pascal Pons's sets."""
    lines = shared_file(f"data/connect4/Test_{name}").read_text().splitlines()[:count]
    return [(Board.from_moves(moves), int(score)) for moves, score in map(str.split, lines)]


def facts():
    return json.loads(shared_file("data/connect4/facts.json").read_text())


def tromp_values(fewest, most):
    """(cols, rows, the sign of the score) for the empty boards with cols + rows in this range."""
    return [
        (cols, int(rows), "-=+".index(value) - 1)
        for rows, values in facts()["value_by_height_for_width_4_up"].items()
        for cols, value in enumerate(values, 4)
        if fewest <= cols + int(rows) <= most
    ]


def positions_by_ply(board):
    """How many distinct positions there are after 0, 1, 2... moves."""
    boards = {(0, 0): board}
    while boards:
        yield len(boards)
        following = {}
        for planes, parent in boards.items():
            for col in parent.legal_moves():
                disc = 1 << col * board.rows + parent.height(col)
                key = planes[1], planes[0] | disc
                if key not in following:
                    following[key] = parent.copy()
                    following[key].push(col)
        boards = following


def quiet_position(size, empties, seed):
    """A random game that is steered clear of wins, with about this many cells left."""
    rng, board = random.Random(seed), Board(*size)
    while board.cols * board.rows - len(board.moves) > empties:
        moves = board.legal_moves()
        rng.shuffle(moves)
        if not any(_pushed_if_quiet(board, move) for move in moves):
            break
    return board


def _pushed_if_quiet(board, move):
    board.push(move)
    is_quiet = not board.is_over()
    for reply in board.legal_moves():
        board.push(reply)
        is_quiet &= board.winner() is None
        board.pop()
    if not is_quiet:
        board.pop()
    return is_quiet


def half_full(cols, rows, connect):
    """The lower half filled in a pattern that has no three in a row. `cols` divides by 4."""
    board = Board(cols, rows, connect)
    for level in range(rows // 2):
        pairs = [[col for col in range(cols) if (col // 2 + level) % 2 == side] for side in (0, 1)]
        for red, yellow in zip(*pairs, strict=True):
            board.push(red)
            board.push(yellow)
    return board
