"""The positive control of `.ci/sanitize`: during a call, touching a canary ends the process."""

import os
import subprocess
import sys

import pytest

from challenge._games import GAMES
from tests.support import ROOT

pytestmark = pytest.mark.skipif(
    os.environ.get("CHALLENGE_DEBUG") != "sanitize", reason="only the sanitized build has canaries"
)

CALLS = {name: f"{name}.best_move({name}.Board(), nodes=2**40, storage=storage)" for name in GAMES}
CALLS["router"] = "router.minimize(range(0, 9999, 7), 14, nodes=2**40, storage=storage)"
CALLS["accordion"] = "accordion.check(deck, tableau, method='backward', storage=storage)"
PROGRAM = """
import signal, time
from challenge import MEGABYTE, accordion, connect4, go, hex, othello, router

def read_the_workspace(*_):
    storage[MEGABYTE // 50 :]
    if time.process_time() > deadline:
        raise SystemExit("no canary was touched")

deck = accordion.deal(0)
tableau = accordion.solve(deck).tableau
storage, deadline = bytearray(MEGABYTE), time.process_time() + 5
signal.signal(signal.SIGVTALRM, read_the_workspace)
signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
while True:
    {call}
"""


@pytest.mark.parametrize("problem", CALLS)
def test_a_read_across_the_regions_is_caught(problem):
    command = [sys.executable, "-c", PROGRAM.format(call=CALLS[problem])]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "use-after-poison" in done.stderr
