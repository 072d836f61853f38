"""The solver beside BitBully, each with a table of 96 MiB that is cleared outside the timing."""

import ctypes
import itertools
import time

import pytest

from bench.threads import on_several_cores, speed_up
from challenge import MEGABYTE, connect4
from tests.connect4.positions import (
    PONS_SETS,
    facts,
    pons_positions,
    positions_by_ply,
    tromp_values,
)

TABLE_BYTES = 96 * MEGABYTE
match = pytest.mark.match


class Ours:
    def __init__(self):
        self.storage = bytearray(TABLE_BYTES)

    def prepare(self, board):
        ctypes.memset(ctypes.byref(ctypes.c_char.from_buffer(self.storage)), 0, TABLE_BYTES)
        return board

    def solve(self, board):
        solution = connect4.solve(board, storage=self.storage)
        return solution.score, solution.nodes


class Peer:
    def __init__(self):
        self.bitbully = pytest.importorskip("bitbully")
        self.agent = self.bitbully.BitBully(opening_book=None)

    def prepare(self, board):
        self.agent.reset_transposition_table()
        self.agent.reset_node_counter()
        return self.bitbully.Board(board.moves)

    def solve(self, board):
        return self.agent.mtdf(board), self.agent.get_node_counter()


def timed(solver, board):
    """(score, nodes, CPU seconds)"""
    prepared = solver.prepare(board)
    started = time.process_time()
    return *solver.solve(prepared), time.process_time() - started


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("L2_R2", 100),
        ("L1_R2", 15),
        pytest.param("L2_R2", 500, marks=match),
        pytest.param("L1_R2", 100, marks=match),
        pytest.param("L1_R3", 15, marks=match),
    ],
)
def test_beside_bitbully(name, count):
    """The two take turns, so that a change in the machine's load falls on both."""
    solvers, nodes, seconds = (Ours(), Peer()), [0, 0], [0, 0]
    for board, expected in pons_positions(name, count):
        for index, solver in enumerate(solvers):
            score, more_nodes, more_seconds = timed(solver, board)
            assert score == expected
            nodes[index] += more_nodes / count
            seconds[index] += more_seconds / count
    print(
        f"\n{name}, first {count}: {seconds[0] * 1e3:.2f} ms and {nodes[0]:,.0f} nodes; BitBully "
        f"{seconds[1] * 1e3:.2f} ms and {nodes[1]:,.0f} nodes; {seconds[1] / seconds[0]:.1f} times"
    )
    assert seconds[1] >= 1.5 * seconds[0]


@match
@pytest.mark.parametrize("name", PONS_SETS)
def test_every_score_is_exact(name):
    """With the default storage, whose making is timed too."""
    positions = pons_positions(name, 50 if name == "L1_R3" else None)
    started = time.process_time()
    assert [connect4.solve(board).score for board, _ in positions] == [s for _, s in positions]
    mean = (time.process_time() - started) / len(positions)
    print(f"\n{name}: {len(positions)} exact, {mean * 1e3:.3f} ms each")


@match
@on_several_cores
def test_threads_on_the_hardest_set(threads):
    positions = pons_positions("L1_R3", 30)
    assert speed_up("L1_R3, the first 30", connect4.solve, positions, threads) >= 1.6


@match
def test_the_empty_board():
    score, nodes, seconds = timed(Ours(), connect4.Board())
    print(f"\nthe empty 7x6 board: {seconds:.1f} s and {nodes:,} nodes")
    assert score == 1
    assert seconds < 60


@match
@pytest.mark.parametrize("total", range(8, 13))
def test_tromps_values(total):
    ours = Ours()
    for cols, rows, value in tromp_values(total, total):
        score, nodes, seconds = timed(ours, connect4.Board(cols, rows))
        print(f"\n{cols}x{rows}: {score:+} in {seconds:.2f} s and {nodes:,} nodes", end="")
        assert (score > 0) - (score < 0) == value


@match
def test_positions_by_ply():
    expected = facts()["positions_per_ply_7x6"]
    assert list(itertools.islice(positions_by_ply(connect4.Board()), len(expected))) == expected
