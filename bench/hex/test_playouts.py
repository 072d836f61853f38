"""Random Hex games beside OpenSpiel and plain Python. Each row's time is for one game."""

import random

import pytest

from bench.openspiel import playouts
from bench.timing import per_item
from challenge import hex
from tests.reference import hex as reference
from tests.support import random_position

pytestmark = pytest.mark.benchmark(timer=per_item)


def ours(size):
    return hex.Board(size).playouts, 256 * (200_000 // size**2)


def openspiel(size):
    return playouts("hex", board_size=size), 80_000 // size**2


def plain_python(size):
    """The reference rules, given the same short cut: fill the board, then flood once."""
    rng = random.Random(0)

    def play(games):
        for _ in range(games):
            board = reference.Board(size)
            for move in rng.sample(board.empty_cells(), size * size):
                board.push(move)
            board.has_won(0)

    return play, 80_000 // size**2


@pytest.mark.parametrize("player", [ours, openspiel, plain_python])
@pytest.mark.parametrize("size", [11, 19, 64])
def test_playouts(benchmark, size, player):
    benchmark.group = f"Hex playouts, {size}x{size}"
    per_item.run(benchmark, *player(size))


@pytest.mark.parametrize("size", [16, 32, 64])
def test_growth(benchmark, size):
    benchmark.group = "Hex playouts, growth with size"
    per_item.run(benchmark, *ours(size))


@pytest.mark.parametrize("stones", [0, 60, 90])
def test_late_positions(benchmark, stones):
    benchmark.group = "Hex playouts, 11x11, by stones on the board"
    board = random_position(hex.Board(11), stones, seed=1)
    assert not board.is_over()
    per_item.run(benchmark, board.playouts, 400_000)
