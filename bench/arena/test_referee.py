"""What the referee costs: whole tournaments between C entries that do next to nothing."""

import resource
from pathlib import Path

import pytest

from bench.timing import Tally
from challenge import arena

ENTRY = Path(__file__).with_name("next_cell.c")

per_move = Tally()  # a tournament's CPU time, in all processes, over its moves


def all_cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def play(size, rounds):
    before = all_cpu_seconds()
    result = arena.tournament("hex", [ENTRY, ENTRY], sizes=[size], rounds=rounds, jobs=1)
    moves = sum(len(game.moves) for game in result.games)
    per_move.seconds += (all_cpu_seconds() - before) / moves
    return result, moves


@pytest.mark.benchmark(group="referee: CPU a move, with starting the processes", timer=per_move)
@pytest.mark.parametrize(("size", "rounds"), [(8, 50), (19, 20), (64, 3)])
def test_referee(benchmark, size, rounds):
    result, moves = benchmark.pedantic(play, (size, rounds), rounds=3, warmup_rounds=1)
    assert not any(game.forfeit for game in result.games)
    charged = sum(standing.seconds for standing in result.standings)
    benchmark.extra_info["microseconds charged to the entry a move"] = 1e6 * charged / moves
