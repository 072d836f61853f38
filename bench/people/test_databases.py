"""Large files of random 8x8 Othello games: the CPU time to load them, and memory one by one.

Each measurement has a process of its own. RECORDS_SCALE, 1 by default, scales the numbers of games.
"""

import os
import subprocess
import sys

import pytest

from challenge import othello
from challenge.records._files import dumps
from challenge.records._header import Header
from tests.records.support import wthor_game, wthor_header
from tests.support import ROOT, random_position

pytestmark = pytest.mark.match

DISTINCT = 1000
SCALE = float(os.environ.get("RECORDS_SCALE", "1"))
# VmHWM starts afresh with the program, which ru_maxrss does not.
MEASURE = """
import re, sys, time, challenge
started = time.process_time()
if sys.argv[1] == "load":
    count = len(boards := challenge.load(sys.argv[2]))
else:
    count = sum(1 for _ in challenge.records.read(sys.argv[2]))
seconds = time.process_time() - started
print(count, seconds, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.fixture(scope="module")
def boards():
    return [random_position(othello.Board(), 999, seed) for seed in range(DISTINCT)]


def write(path, boards, format, count):
    if format == "wthor":
        head, games = wthor_header(count), b"".join(map(wthor_game, boards))
    else:
        header = Header(("Ann Black", "Ben White"), date="2025-03-08")
        head, games = b"", "".join(dumps(board, format, header) for board in boards).encode()
    path.write_bytes(head + games * (count // DISTINCT))


@pytest.mark.parametrize(
    ("format", "thousands"), [("wthor", 100), ("sgf", 20), ("ggf", 20), ("transcript", 20)]
)
def test_database(tmp_path, boards, format, thousands):
    peaks = []
    for call, share in ("load", 1), ("read", 1), ("read", 0.1):
        count = DISTINCT * max(round(thousands * share * SCALE), 1)
        write(tmp_path / "games", boards, format, count)
        command = [sys.executable, "-c", MEASURE, call, tmp_path / "games"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
        found, seconds, peak = map(float, done.stdout.split())
        assert found == count
        peaks.append(peak / 1024)
        print(
            f"\n{call} {count:,} games of {format}: {seconds:.2f} s, "
            f"{count / seconds:,.0f} a second, at most {peaks[-1]:.1f} MB",
            end="",
        )
    assert peaks[1] < peaks[2] + 2
