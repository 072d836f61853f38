"""Helpers that the tests and the benchmarks share."""

import random
from pathlib import Path

import pytest

from challenge import MEGABYTE, PASS, configure

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def shared_file(name):
    """A public data file, which is not part of the project."""
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"needs {name} in a folder `shared` beside the project")
    return path


def random_position(board, plies, seed):
    """Play up to this many random moves on the board."""
    rng = random.Random(seed)
    while plies > 0 and (moves := board.legal_moves()):
        board.push(rng.choice(moves))
        plies -= 1
    return board


def new_storage(**settings):
    storage = bytearray(MEGABYTE)
    if settings:
        configure(storage, **settings)
    return storage


def ask(game, entry, board, storage):
    """Call an entry as a host would in this position."""
    moves = board.moves
    last = moves[-1] if moves else PASS
    return game.call(entry, board.size, last, storage, len(moves) < 2, board.turn)


def play_on(game, board, entries, storages, plies=None):
    """Let two entries play to the end, or for some plies. The board checks each move."""
    while not board.is_over() and plies != 0:
        legal, *move = ask(game, entries[board.turn], board, storages[board.turn])
        assert legal
        board.push(move)
        plies = plies and plies - 1
    return board
