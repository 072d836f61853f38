"""Random Go games beside OpenSpiel and plain Python. Each row's time is for one game."""

import random

import pytest

from bench.openspiel import playouts
from bench.timing import per_item
from challenge import PASS, go
from tests.reference import go as reference

pytestmark = pytest.mark.benchmark(timer=per_item)


def ours(size):
    return go.Board(size).playouts, 1_500_000 // size**2


def openspiel(size):
    return playouts("go", board_size=size, komi=7.5), 5_000_000 // size**4


def plain_python(size):
    """The reference rules, with our playouts' choice of moves."""
    rng = random.Random(0)

    def play(games):
        for _ in range(games):
            board = reference.Board(size)
            while board.passes < 2:
                cells = board.empty_cells()
                rng.shuffle(cells)
                moves = (cell for cell in cells if not board.is_eye(cell) and board.is_legal(cell))
                board.push(next(moves, PASS))

    return play, 1


@pytest.mark.parametrize("player", [ours, openspiel, plain_python])
@pytest.mark.parametrize("size", [9, 13, 19])
def test_playouts(benchmark, size, player):
    benchmark.group = f"Go playouts, {size}x{size}"
    per_item.run(benchmark, *player(size))


@pytest.mark.parametrize("size", [9, 13, 19])
def test_default_move(benchmark, size):
    """On a quiet opening position, where no move is clear enough to end the search early."""
    benchmark.group = "Go engine, a move at the default effort"
    board = go.Board(size)
    board.push((2, 2))
    board.push((size - 3, size - 3))

    def search(moves):
        for seed in range(moves):
            go.best_move(board, seed=seed)

    per_item.run(benchmark, search, 1, rounds=2)
