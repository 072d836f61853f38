"""What one call of the Hex prototype costs beside its search, and the solver's speed."""

import pytest

from challenge import hex
from challenge._games import GAMES
from tests.hex.positions import solved_positions
from tests.support import ask, new_storage, play_on

GAME = GAMES["hex"]


@pytest.mark.benchmark(group="Hex, one call of the random entry after 20 moves")
@pytest.mark.parametrize("size", [11, 64])
def test_call(benchmark, size):
    storages = [new_storage(), new_storage()]
    board = play_on(GAME, hex.Board(size), [hex.random_entry] * 2, storages, plies=20)
    storage, last = storages[0], board.moves[-1]
    frame = bytes(storage[:20_000])

    def rewind():
        storage[: len(frame)] = frame
        return (size, *last, storage, False, True), {}

    benchmark.pedantic(hex.random_entry, setup=rewind, rounds=5000)
    rewind()
    assert ask(GAME, hex.random_entry, board, storage)[0]


@pytest.mark.benchmark(group="Hex, solving the 25 positions that MoHex solved")
def test_solve(benchmark):
    def solve_all(positions, storage):
        assert all(hex.solve(board, storage=storage).move in wins for board, wins in positions)

    benchmark.pedantic(solve_all, setup=lambda: ((solved_positions(), new_storage()), {}), rounds=5)
