"""What more threads gain for a solver. The wall clock counts, so the machine must be idle."""

import time

import pytest

from challenge._core.threads import usable_cores

# Two, and as many as there are.
on_several_cores = pytest.mark.parametrize("threads", sorted({2, max(usable_cores(), 2)}))


def speed_up(title, solve, positions, threads):
    """One thread and `threads` take turns at each (board, score). Returns the ratio of times."""
    if usable_cores() < threads:
        pytest.skip(f"needs {threads} cores")
    totals = {count: [0, 0.0, 0.0] for count in (1, threads)}
    for board, score in positions:
        for count, total in totals.items():
            wall, cpu = time.perf_counter(), time.process_time()
            solution = solve(board, threads=count)
            total[0] += solution.nodes
            total[1] += time.process_time() - cpu
            total[2] += time.perf_counter() - wall
            assert solution.score == score
    print(f"\n{title}")
    for count, (nodes, cpu, wall) in totals.items():
        print(f"  {count:2} threads: {nodes / 1e6:8.1f}M nodes, {cpu:6.1f} CPU s in {wall:6.1f} s")
    ratio = totals[1][2] / totals[threads][2]
    print(f"  {ratio:.2f} times as fast")
    return ratio
