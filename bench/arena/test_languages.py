"""What a port costs: the same Hex entry in C, Cython and Python, playing itself."""

from pathlib import Path

import pytest

from challenge import arena

HERE = Path(__file__).parent
ENTRIES = {
    "C": HERE.parent / "sparring" / "hex_two_distance.c",
    "Cython": HERE / "hex_two_distance.pyx",
    "Python": HERE / "hex_two_distance.py",
}
SIZE = 32


class ChargedTime:
    """A benchmark timer that runs only while the entries are charged."""

    def __init__(self):
        self.seconds = 0.0

    def __call__(self):
        return self.seconds


charged = ChargedTime()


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
