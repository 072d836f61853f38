"""The engine against NTest (github.com/weltyc/ntest), from six random moves, in 1 MB.

NTEST names its program, beside which its folders `coefficients` and `resource` must lie.
`pytest bench/othello/test_ntest.py -m match -s` takes 15 minutes, or less with NTEST_GAMES.
"""

import os
import shlex
import statistics
from pathlib import Path

import pytest

from bench.matches import play_match

NTEST = os.environ.get("NTEST")
GAMES = int(os.environ.get("NTEST_GAMES", "200"))
DEPTH = 16
# Its usual table in MB and a clock rate; then for two players no contempt, and no book, which it
# would otherwise learn from these games.
PARAMETERS = "75 2.4\n" + f"JA s{DEPTH} 0 0 0 0 0 0 0 0\n" * 2

pytestmark = [pytest.mark.match, pytest.mark.skipif(not NTEST, reason="NTEST is not set")]


def test_at_equal_time(tmp_path):
    """A few games find the time that NTest takes, and that becomes the engine's clock."""
    program = Path(NTEST).resolve()
    for name in ("coefficients", "resource", "TestGames.ggf"):
        (tmp_path / name).symlink_to(program.with_name(name))
    (tmp_path / "parameters.txt").write_text(PARAMETERS)
    rival = f"nboard:{shlex.quote(str(program))} x; cd {tmp_path}; set depth {DEPTH}"

    def play(entry, games, seed):
        return play_match("othello", entry, rival, 8, games, 6, seed=seed, time_limit=600)

    trial = play("engine", max(GAMES // 20 * 2, 2), seed=1)
    pairs = zip(trial.games, trial.sides, strict=True)
    seconds = statistics.mean(game.seconds[1 - side] for game, side in pairs)
    result = play(f"engine:seconds={seconds:.2f}", GAMES, seed=0)
    print(f"\nNTest at depth {DEPTH}, against a clock of {seconds:.2f} s: {result}")
    assert result.share >= 0.6
