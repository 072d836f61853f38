"""The Othello solver on the FFO endgames, which count empty squares for the winner."""

import time

import pytest

from challenge import MEGABYTE, othello
from tests.othello.positions import scored_positions
from tests.support import shared_file


def solve_all(positions, megabytes):
    """Checks each score and move. Returns nodes and CPU seconds, the lines of play included."""
    nodes = seconds = 0
    for board, scores in positions:
        storage = bytearray(megabytes * MEGABYTE)
        # Clears the storage, outside the timing.
        othello.best_move(othello.Board(4), nodes=1, storage=storage)
        started = time.process_time()
        solution = othello.solve(board, empties_to_winner=True, storage=storage)
        seconds += time.process_time() - started
        nodes += solution.nodes
        assert solution.score == scores[solution.move] == max(scores.values())
    print(f"\n{nodes / 1e6:.1f}M nodes in {seconds:.2f} s: {nodes / seconds / 1e6:.1f}M nodes/s")
    return nodes, seconds


def ffo(name):
    return list(scored_positions(shared_file(f"data/othello/fforum-{name}.obf")))


@pytest.mark.benchmark(group="Othello, solving FFO 40 to 44", timer=time.process_time)
@pytest.mark.parametrize("megabytes", [1, 64])
def test_ffo_40_to_44(benchmark, megabytes):
    nodes, seconds = benchmark.pedantic(solve_all, (ffo("40-59")[:5], megabytes))
    benchmark.extra_info.update(nodes=nodes, nodes_per_second=nodes / seconds)


@pytest.mark.match
def test_ffo_1_to_39_in_one_megabyte():
    solve_all(ffo("1-19") + ffo("20-39"), 1)
