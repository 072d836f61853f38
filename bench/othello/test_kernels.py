"""The Othello rules beside rust-reversi, OpenSpiel and plain Python."""

import random

import pytest

from bench.openspiel import playouts
from bench.timing import per_item
from challenge import MEGABYTE, PASS, othello
from tests.reference import othello as reference
from tests.reference.counting import perft, random_game

pytestmark = pytest.mark.benchmark(timer=per_item)


def python_loop(new_board):
    def play(games):
        for _ in range(games):
            random_game(new_board(), random)

    return play


def our_playouts():
    return othello.Board().playouts, 200_000


def rust_reversi_playouts():
    rust_reversi = pytest.importorskip("rust_reversi")

    def play(games):
        for _ in range(games):
            board = rust_reversi.Board()
            while not board.is_game_over():
                if board.is_pass():
                    board.do_pass()
                else:
                    board.do_move(board.get_random_move())

    return play, 5000


def openspiel_playouts():
    return playouts("othello"), 300


def plain_python():
    return python_loop(reference.Board), 10


@pytest.mark.parametrize(
    "player", [our_playouts, rust_reversi_playouts, openspiel_playouts, plain_python]
)
def test_playouts(benchmark, player):
    benchmark.group = "Othello playouts on 8x8, for one game"
    per_item.run(benchmark, *player())


def our_loop():
    return python_loop(othello.Board), 4000


def rust_reversi_loop():
    """It asks about the end only when there is no move, which is its quickest form."""
    rust_reversi = pytest.importorskip("rust_reversi")

    def play(games):
        for _ in range(games):
            board = rust_reversi.Board()
            while True:
                if moves := board.get_legal_moves_vec():
                    board.do_move(random.choice(moves))
                elif board.is_game_over():
                    break
                else:
                    board.do_pass()

    return play, 4000


def openspiel_loop():
    game = pytest.importorskip("pyspiel").load_game("othello")

    def play(games):
        for _ in range(games):
            state = game.new_initial_state()
            while moves := state.legal_actions():
                state.apply_action(random.choice(moves))

    return play, 300


@pytest.mark.parametrize("player", [our_loop, rust_reversi_loop, openspiel_loop, plain_python])
def test_python_loop(benchmark, player):
    benchmark.group = "Othello, a Python loop of legal_moves, random.choice and push, for one game"
    per_item.run(benchmark, *player())


def rust_reversi_perft(depth):
    def count(board, depth):
        if depth == 1:
            return len(board.get_legal_moves_vec())
        return sum(count(child, depth - 1) for child in board.get_child_boards())

    return count(pytest.importorskip("rust_reversi").Board(), depth)


@pytest.mark.parametrize(
    ("count", "depth", "leaves"),
    [
        pytest.param(othello.Board().perft, 11, 212_258_216, id="ours"),
        pytest.param(rust_reversi_perft, 8, 390_216, id="rust_reversi"),
        pytest.param(lambda depth: perft(reference.Board(), depth), 5, 1396, id="plain_python"),
    ],
)
def test_perft(benchmark, count, depth, leaves):
    def work(_):
        assert count(depth) == leaves

    benchmark.group = "Othello perft on 8x8, for one leaf"
    per_item.run(benchmark, work, leaves, rounds=3)


@pytest.mark.parametrize("size", [8, 16, 32, 64])
def test_playouts_by_size(benchmark, size):
    benchmark.group = "Othello playouts, growth with size, for one game"
    per_item.run(benchmark, othello.Board(size).playouts, 800_000 // size**2)


@pytest.mark.parametrize("size", [8, 16, 32, 64])
def test_call(benchmark, size):
    """Whole games, as a call checks all the moves so far. The first call is counted too."""
    storages = bytearray(MEGABYTE), bytearray(MEGABYTE)
    games, plies = 40_000 // size**2, size * size - 4

    def play(_):
        for _ in range(games):
            row, col = PASS
            for ply in range(plies):
                _, row, col = othello.random_entry(
                    size, row, col, storages[ply % 2], MEGABYTE, ply < 2, ply % 2 == 0
                )

    benchmark.group = "Othello, one call of the random entry from Python"
    per_item.run(benchmark, play, games * plies)
