"""What one call of the Hex prototype costs beside its search, and the solver's speed."""

import pytest

from bench.timing import per_item
from challenge import PASS, hex
from tests.hex.positions import solved_positions
from tests.support import new_storage


@pytest.mark.benchmark(group="Hex, one call of the random entry from Python", timer=per_item)
@pytest.mark.parametrize("size", [11, 16, 32, 64])
def test_call(benchmark, size):
    """Games that fill the board, as a call checks all the moves so far."""
    storages, games = (new_storage(), new_storage()), 40_000 // size**2

    def play(_):
        for _ in range(games):
            row, col = PASS
            for ply in range(size * size):
                storage = storages[ply % 2]
                _, row, col = hex.random_entry(size, row, col, storage, ply < 2, ply % 2 == 0)

    per_item.run(benchmark, play, games * size * size)


@pytest.mark.benchmark(group="Hex, solving the 25 positions that MoHex solved")
def test_solve(benchmark):
    def solve_all(positions, storage):
        assert all(hex.solve(board, storage=storage).move in wins for board, wins in positions)

    benchmark.pedantic(solve_all, setup=lambda: ((solved_positions(), new_storage()), {}), rounds=5)
