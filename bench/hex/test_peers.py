"""The engine against MoHex 2.0 and an earlier release, from a random first stone, in 1 MB.

MOHEX names MoHex's program (github.com/cgao3/benzene-vanilla-cmake), and RELEASE the `challenge`
command of the release. `pytest bench/hex/test_peers.py -m match -s` takes about five hours, or that
share of them which GAMES_SHARE gives. MoHex keeps time by the wall clock, so it needs an idle core.
"""

import os
import shlex

import pytest

from bench.matches import play_match, scaled

MOHEX, RELEASE = os.environ.get("MOHEX"), os.environ.get("RELEASE")

pytestmark = pytest.mark.match


def play(entry, rival, size, games):
    """MoHex takes a gigabyte as it starts. It may crash, but only late in a lost game."""
    limits = {"time_limit": 3600, "memory": 4 << 30}
    match = play_match("hex", entry, rival, size, scaled(games), 1, True, **limits)
    assert all(len(game.moves) > size for game in match.games)
    return match


@pytest.mark.skipif(not MOHEX, reason="MOHEX is not set")
@pytest.mark.parametrize(
    ("size", "seconds", "nodes", "games", "time_share", "target"),
    [
        (11, 1, 130_000, 100, 0.2, 0.88),
        (13, 1, 80_000, 40, 0.2, 0.8),
        (11, 10, 200_000, 20, 0.1, 0.7),
    ],
)
def test_against_mohex(size, seconds, nodes, games, time_share, target):
    settings = [f"max_time {seconds}", "max_memory 200000000", "use_time_management 0"]
    rival = "; param_mohex ".join([f"gtp:{shlex.quote(MOHEX)} --use-logfile=0 --quiet", *settings])
    match = play(f"engine:nodes={nodes}", rival, size, games)
    print(f"\n{size}x{size} against MoHex at {seconds} s a move: {match}")
    assert match.time_share <= time_share
    assert match.share >= target


@pytest.mark.skipif(not RELEASE, reason="RELEASE is not set")
@pytest.mark.parametrize(
    ("size", "nodes", "games", "target"),
    [
        (8, 45_000, 100, 0.5),
        (11, 60_000, 100, 0.8),
        (13, 45_000, 100, 0.8),
        (19, 30_000, 60, 0.8),
        (32, 8437, 40, 0.6),
        (64, 4218, 20, 0.6),
    ],
)
def test_against_the_release(size, nodes, games, target):
    """It has its default effort, and the engine the nodes that take no longer."""
    # Without a count of nodes it would spend the referee's whole time limit.
    rival = f"gtp:{RELEASE} gtp hex --seed {{seed}} --nodes {180_000 // size}"
    match = play(f"engine:nodes={nodes}", rival, size, games)
    print(f"\n{size}x{size} against the release: {match}")
    assert match.time_share <= 1.1
    assert match.share >= target
