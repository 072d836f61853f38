"""The Go engine against Pachi, GNU Go and itself, in 1 MB: `pytest bench/go -m match -s`.

PACHI names Pachi's program (github.com/pasky/pachi), built without its network and beside its
pattern files. All of it takes about three hours, or that share of them which GAMES_SHARE gives.
"""

import os
import shlex

import pytest

from bench.matches import play_match, scaled
from challenge import go
from challenge._core.binding.board import default_nodes
from tests.support import GNUGO, needs_gnugo

PACHI = os.environ.get("PACHI")
PACHI_OPTIONS = "--nojoseki -d 0 -s {seed} threads=1,pondering=0,pass_all_alive"
GNUGO_OPTIONS = "--mode gtp --level 10 --chinese-rules --capture-all-dead --positional-superko"

pytestmark = pytest.mark.match


@pytest.mark.skipif(not PACHI, reason="PACHI is not set")
@pytest.mark.parametrize(
    ("size", "playouts", "nodes", "games", "time_share", "target"),
    [
        (9, 5000, 7000, 100, 1, 0.88),
        (9, 50_000, 30_000, 30, 0.2, 0.5),
        (13, 3000, 3000, 40, 1, 0.8),
        (19, 1000, 3000, 20, 1, 0.8),
    ],
)
def test_against_pachi(size, playouts, nodes, games, time_share, target):
    rival = f"gtp:{shlex.quote(PACHI)} -t ={playouts} {PACHI_OPTIONS}"
    match = play_match("go", f"engine:nodes={nodes}", rival, size, scaled(games), time_limit=3600)
    print(f"\n{size}x{size} against Pachi at {playouts:,} playouts: {match}")
    assert match.time_share <= time_share
    assert match.share >= target


@needs_gnugo
def test_against_gnu_go():
    rival = f"gtp:{shlex.quote(GNUGO)} {GNUGO_OPTIONS} --seed {{seed}}"
    match = play_match("go", "engine", rival, 19, scaled(20), time_limit=3600)
    print(f"\n19x19 against GNU Go: {match}")
    assert max(match.own("seconds")) <= 60
    assert match.share >= 0.95


def test_ten_times_the_effort():
    rival = f"engine:nodes={default_nodes(go.Board(19)) // 10}"
    match = play_match("go", "engine", rival, 19, scaled(40), 2, time_limit=3600)
    print(f"\n19x19 against a tenth of the nodes: {match}")
    assert match.share >= 0.8
