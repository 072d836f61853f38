"""The last plies of the search on 8 x 8 against plain minimax, and its use of a clock."""

import random
from pathlib import Path

import pytest

from challenge import PASS
from challenge._core.builds.on_demand import compiled
from challenge.othello import Board
from tests.othello.positions import shipped_weights
from tests.support import random_position

INFINITE = 32_000


@pytest.fixture(scope="module")
def probe():
    return compiled(Path(__file__).with_name("search_probe.pyx"))


def sides(board):
    order = board.turn, 1 - board.turn
    return [sum(1 << 8 * row + col for row, col in board.cells(side)) for side in order]


def minimax(searcher, board, depth):
    mine, theirs = sides(board)
    if not mine or (depth and board.is_over()):
        return 64 * (mine.bit_count() - theirs.bit_count())
    if not depth:
        return searcher.evaluate(mine, theirs)
    values = []
    for move in board.legal_moves():
        board.push(move)
        values.append(-minimax(searcher, board, depth - (move != PASS)))
        board.pop()
    return max(values)


@pytest.mark.parametrize("depth", [1, 2])
def test_near_the_leaves_every_bound_is_true_whatever_the_cache_holds(probe, depth):
    searcher, rng = probe.Searcher(shipped_weights(8)), random.Random(0)
    for seed in range(200):
        board = random_position(Board(), 2 + seed % 55, seed)
        exact, guess = minimax(searcher, board, depth), searcher.evaluate(*sides(board))
        below, above = probe.futility_margins(64 - sum(board.discs()))
        for _ in range(8):
            alpha = exact + rng.randint(-200, 200)
            beta = alpha + rng.choice([1, 100])
            if depth == 1 or alpha - below < guess < beta + above:
                value, _ = searcher.near_leaves(*sides(board), depth, alpha, beta)
                assert value <= alpha or exact >= value
                assert value >= beta or exact <= value
        assert searcher.near_leaves(*sides(board), depth, -INFINITE, INFINITE)[0] == exact


def test_the_cache_and_futility_pruning_save_the_search(probe):
    position = sides(random_position(Board(), 20, seed=0))
    searcher = probe.Searcher(shipped_weights(8))
    assert searcher.near_leaves(*position, 2, 4000, 4001) == (4000, 2)
    assert searcher.near_leaves(*position, 2, -4001, -4000) == (-4000, 2)
    value, nodes = searcher.near_leaves(*position, 2, -INFINITE, INFINITE)
    assert nodes > 20
    assert searcher.near_leaves(*position, 2, -INFINITE, INFINITE) == (value, 1)


def test_overtime_leaves_time_for_the_later_moves(probe):
    assert probe.overtime(1000, 100_000) == (1000, 3000)
    assert probe.overtime(1000, 4000) == (1000, 1500)


@pytest.mark.parametrize(("planned", "left"), [(0, 0), (90, 100_000), (1000, 1500)])
def test_a_short_plan_is_kept_so_that_the_ending_is_searched(probe, planned, left):
    assert probe.overtime(planned, left) == (0, planned)


def test_a_doubtful_move_gets_more_time(probe):
    assert probe.is_spent(target=100, elapsed=50, rival_percent=0, unrest=0)
    assert not probe.is_spent(target=100, elapsed=50, rival_percent=90, unrest=0)
    assert not probe.is_spent(target=100, elapsed=150, rival_percent=90, unrest=200)
    assert probe.is_spent(target=100, elapsed=300, rival_percent=100, unrest=10_000)
    assert not probe.is_spent(target=0, elapsed=300, rival_percent=0, unrest=0)
