"""What a port costs: the same Hex entry in C, Cython and Python, playing itself."""

from pathlib import Path

import pytest

from bench.timing import Tally
from challenge import arena

HERE = Path(__file__).parent
ENTRIES = {
    "C": HERE.parent / "sparring" / "hex_two_distance.c",
    "Cython": HERE / "hex_two_distance.pyx",
    "Python": HERE / "hex_two_distance.py",
}
SIZE = 32

charged = Tally()  # the time that the entries are charged


def self_play(entry):
    game = arena.play_game("hex", entry, entry, size=SIZE)
    charged.seconds += sum(game.seconds)
    return game


@pytest.mark.benchmark(group=f"one entry in three languages, Hex {SIZE}: CPU a game", timer=charged)
@pytest.mark.parametrize("language", ENTRIES)
def test_two_distance(benchmark, language):
    rounds = 3 if language == "Python" else 20
    game = benchmark.pedantic(self_play, (ENTRIES[language],), rounds=rounds)
    assert game.forfeit is None
    assert game.moves == self_play(ENTRIES["C"]).moves
    benchmark.extra_info["moves"] = len(game.moves)
