"""Othello positions for the tests and the benchmarks."""

from challenge import Side
from challenge._core.network.weights import Architecture, pack, unpack
from challenge.othello import Board, parse_move
from tests.reference import othello as reference
from tests.support import ROOT, random_position

TABLES = ROOT / "tests" / "othello" / "data" / "frontier-tables.weights"
"""A file of the architecture OTHELLO_FRONTIER, from our own games."""
LAYER = slice(175_296, 175_296 + 52 * 32 * 4)  # of the weights for 8 x 8


def reference_of(board):
    owners = {cell: int(side) for side in Side for cell in board.cells(side)}
    return reference.Board(board.size, owners, int(board.turn))


def ending(size, empties, seed):
    """A position from random play, with about this many empty squares."""
    return random_position(Board(size), size * size - 4 - empties, seed)


def shipped_weights(size):
    name = "patterns" if size == 8 else "frontier"
    file = ROOT / "challenge" / "othello" / "_eval" / f"{name}.weights"
    return unpack(file.read_bytes()).payload


def playable(size, payload):
    """Any bytes, with the hidden layer of 8 x 8 brought within its bounds."""
    changed = bytearray(payload)
    if size == 8:
        changed[LAYER] = bytes((byte // 2 - 64) % 256 for byte in payload[LAYER])
    return bytes(changed)


def as_file(size, payload):
    name = "OTHELLO_PATTERNS" if size == 8 else "OTHELLO_CONTROL"
    return pack("othello", Architecture[name], payload)


def scored_positions(path):
    """Each board of an OBF file, with the score of each move that it lists."""
    for line in path.read_text().splitlines():
        if line.strip():
            pairs = [part.split(":") for part in line.split(";")[1:] if part.strip()]
            yield Board.from_obf(line), {parse_move(move): int(score) for move, score in pairs}
