"""The Othello solver on the FFO endgames, which count empty squares for the winner."""

import os
import subprocess
import sys
import time
from functools import partial

import pytest

from bench.threads import on_several_cores, speed_up
from challenge import MEGABYTE, othello
from tests.othello.positions import scored_positions
from tests.support import ROOT, shared_file

BASELINE = os.environ.get("CHALLENGE_BASELINE")
TIMED_SOLVE = """
import sys, time
from challenge import othello
board, started = othello.Board.from_obf(sys.argv[1]), time.process_time()
solution = othello.solve(board, empties_to_winner=True)
print(solution.score, solution.nodes, time.process_time() - started)
"""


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


@pytest.mark.match
@on_several_cores
def test_threads_on_ffo_45_to_49(threads):
    positions = [(board, max(scores.values())) for board, scores in ffo("40-59")[5:10]]
    solve = partial(othello.solve, empties_to_winner=True)
    assert speed_up("FFO 45 to 49", solve, positions, threads) >= 1.6


@pytest.mark.match
@pytest.mark.skipif(not BASELINE, reason="CHALLENGE_BASELINE names no built checkout of af3bdd8")
def test_ffo_40_to_49_beside_the_first_release():
    """With the default storage. The two take turns, so that a change in load falls on both."""
    lines = shared_file("data/othello/fforum-40-59.obf").read_text().splitlines()
    seconds = {ROOT: 0.0, BASELINE: 0.0}
    for number, line, (_, scores) in zip(range(40, 50), lines, ffo("40-59"), strict=False):
        print(f"\nFFO {number}:", end="")
        for folder in seconds:
            command = [sys.executable, "-c", TIMED_SOLVE, line]
            score, nodes, cpu = map(float, subprocess.check_output(command, cwd=folder).split())
            assert score == max(scores.values())
            seconds[folder] += cpu
            print(f"{nodes / 1e6:10.1f}M nodes in {cpu:6.2f} s", end="", flush=True)
    print(f"\n{seconds[ROOT]:.1f} s, and the first release {seconds[BASELINE]:.1f} s")
    assert seconds[ROOT] <= seconds[BASELINE] * 2 / 3
