"""Copying and packing a position from the middle of a game, beside sgfmill and OpenSpiel."""

import pickle
import random
import timeit

import pytest

from bench.timing import per_item
from challenge import go

pytestmark = pytest.mark.benchmark(timer=per_item)


def our_board(size):
    """After as many moves as half the points."""
    rng, board = random.Random(0), go.Board(size)
    for _ in range(size * size // 2):
        board.push(rng.choice(board.legal_moves()[:-1]))
    return board


def sgfmill_board(size):
    board = pytest.importorskip("sgfmill.boards").Board(size)
    for index, (row, col) in enumerate(our_board(size).moves):
        board.play(row, col, "bw"[index % 2])
    return board


def openspiel_state(size):
    pyspiel = pytest.importorskip("pyspiel")
    state = pyspiel.load_game("go", {"board_size": size}).new_initial_state()
    for row, col in our_board(size).moves:
        state.apply_action(row * size + col)
    return state


def copying(peer, size):
    if peer == "ours":
        return our_board(size).copy
    return sgfmill_board(size).copy if peer == "sgfmill" else openspiel_state(size).clone


def packing(peer, size):
    """Functions to bytes and back, by each one's own means. OpenSpiel writes down the moves."""
    if peer == "ours":
        return our_board(size).pack, go.Board.unpack
    if peer == "sgfmill":
        board = sgfmill_board(size)
        return lambda: pickle.dumps(board), pickle.loads
    state = openspiel_state(size)
    return state.serialize, state.get_game().deserialize_state


def time_calls(benchmark, call):
    timer = timeit.Timer(call)
    per_item.run(benchmark, timer.timeit, int(1 + 0.03 * 100 / timer.timeit(100)))


@pytest.mark.parametrize("peer", ["ours", "sgfmill", "openspiel"])
@pytest.mark.parametrize("size", [9, 19])
class TestPosition:
    def test_copy(self, benchmark, size, peer):
        benchmark.group = f"Go, copying a {size}x{size} position"
        time_calls(benchmark, copying(peer, size))

    def test_pack(self, benchmark, size, peer):
        benchmark.group = f"Go, packing a {size}x{size} position"
        pack, _ = packing(peer, size)
        benchmark.extra_info["bytes"] = len(pack())
        time_calls(benchmark, pack)

    def test_unpack(self, benchmark, size, peer):
        benchmark.group = f"Go, unpacking a {size}x{size} position"
        pack, unpack = packing(peer, size)
        data = pack()
        time_calls(benchmark, lambda: unpack(data))
