"""Ten times the input costs about ten times the time, whether it is read or refused."""

import time
from contextlib import suppress

import pytest

import challenge
from challenge._games import GAMES
from challenge.records._positions import load_positions

pytestmark = pytest.mark.match

BYTES = 30_000
# What comes first, what is repeated, and what comes last.
SHAPES = [
    *(("(;SZ[9]", part, ")") for part in (";", "(;", "(;)", "C[a]", "[", "\\", " ", "a", "a ")),
    *(("(;C[", part, "]b[aa])") for part in ("\\]", "\\\\", "(;", "é", " b[")),
    *(("(;KM[", part, "x])") for part in ("1", " ")),
    *(("", part, "") for part in ("(", "( ", "(\n", "(;", "] ", "\n", "#\n", "CA[", "- ", "1 ")),
    *(
        ("", part, "")
        for part in ("(;B[aa];W[bb])", "f5d6c3\n", "4453 1\n", "(;GM[Othello]B[f5];)")
    ),
    *(("f5", part, "x") for part in (" ", "1.", ";", "1 -", "\nd6", ": ")),
    *(("4", part, "x") for part in (" ", ",", "4")),
    *(("5 a1", part, "") for part in ("\n5 a1", " ", ",", "\n[", '\n{"v":')),
    ("(;SZ[19]", ";B[]C[a comment of the usual length]", ")"),
    ("(;GM[11]SZ[19]", ";AB[aa];W[bb];AE[bb]C[and again]", ")"),
    ("1024x1024x1024 ", ",".join(map(str, range(1, 1024))) + ",", "1"),
]


def seconds_for(read, path):
    times = []
    for _ in range(2):
        started = time.thread_time()
        with suppress(ValueError):
            read(str(path))
        times.append(time.thread_time() - started)
    return min(times)


@pytest.mark.parametrize(("head", "part", "tail"), SHAPES, ids=lambda text: text[:16])
def test_growth(tmp_path, head, part, tail):
    is_hex = head == "5 a1"
    read = (lambda path: load_positions(path, GAMES["hex"])) if is_hex else challenge.load
    times = []
    for length in (BYTES, 10 * BYTES):
        (tmp_path / "in").write_text(head + part * (length // len(part)) + tail, "utf-8")
        times.append(seconds_for(read, tmp_path / "in"))
    print(f"{times[0] * 1e3:.1f} ms, then {times[1] * 1e3:.1f} ms")
    # A square law would give 100. Python's garbage collector alone can double the 10.
    assert times[1] < 40 * times[0] + 0.02
