"""Positions with known answers, and the default effort, for the tests and the benchmarks."""

import json
from pathlib import Path

from challenge.hex import HORIZONTAL, Board
from challenge.hex._api.notation import read_positions

SOLVED = Path(__file__).parent / "data" / "solved.jsonl"
PUZZLES = SOLVED.with_name("puzzles.jsonl")


def solved_positions(path=SOLVED):
    """(board, all its winning moves), as MoHex's solver found them, or in PUZZLES as ours did."""
    text = path.read_text()
    answers = [set(map(tuple, json.loads(line)["winning"])) for line in text.splitlines()]
    return list(zip((board for _, board in read_positions(text)), answers, strict=True))


def column_example():
    """The 1997 column's example of bridges. H is to move, and V wins."""
    v = [(1, 7), (2, 2), (2, 7), (3, 3), (4, 6), (5, 2), (5, 6), (7, 3)]
    h = [(5, 3), (5, 4), (5, 5), (6, 6), (7, 1), (7, 5), (8, 1)]
    return Board.from_cells(9, v, h, HORIZONTAL)


def chain_of_bridges(size, side, turn):
    """A stone on every other line, each a bridge from the next, from edge to edge."""
    cells = [(row, size - 2 - row // 2) for row in range(1, size - 1, 2)]
    stones = [cells, []] if side == 0 else [[], [(col, row) for row, col in cells]]
    return Board.from_cells(size, *stones, turn)


def default_nodes(size):
    """For a move, as the manual gives it. test_search.py holds it against the engine."""
    return 270_000 // size
