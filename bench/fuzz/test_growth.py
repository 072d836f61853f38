"""Ten times the input costs about ten times the time, whether it is read or refused."""

import os
import time
from contextlib import suppress

import pytest

import challenge
from challenge._games import GAMES
from challenge.records._positions import load_positions

pytestmark = pytest.mark.match

BYTES = int(os.environ.get("GROWTH_BYTES", "30000"))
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
    *(("(;GM[2];B[f5]\n", part, "") for part in ("(;GM[2];B[f5]\n", "(;GM[2]C[", ";W[d6]")),
    *(("(;FF[4]EV[hex.1]PB[", part, "") for part in ("]", "]PW[", "(;PB[")),
    *(("(;GM[Othello]TY[8]", part, "") for part in ("B[f5]", "B[", "(;", "(;GM[Othello]B[")),
    *(
        ('[Event "?"]\n', part, "")
        for part in ('[Event "?"]\nf5\n', "{", "{a}", "(", "f5\n", '[a "')
    ),
    *(('{"position":{"moves":[', part, "") for part in ('{"m":"f5"},', "[", '\n{"a":', " ", "\n")),
    *(("[0,0,0,0,0,0,0,0,", part, "") for part in ("0,", "0]\n[", "\n#")),
    *(("-OX-\n" * 3, part, "") for part in ("-OX-\n", "- ", "\nX to move", "\nb1", "|")),
    *(("hexworld.org/board/#9", part, "") for part in ("c1", ",a1", "\nhexworld.org/board/#9,a1")),
    *(("k1 swap", part, "") for part in (" ", "\npass", "\nk1 a9", "\n9 a1", "1")),
    *(("\\HS\n", part, "\\GE") for part in ("\\HS\n", "STO 0 2 1 3 3\n", "\\[A=", "\\GE\n\\HS\n")),
    *(("PMABBQEEQ\n", part, "") for part in ("PMABBQEEQ\n", "19\n", "a\nPMABBQEEQ\n")),
    *(("b," * 42, part, "") for part in ("b,", "win\n" + "b," * 42, " ")),
    *(("id,moves\n", part, "") for part in ('1,"4\n', "1,4453\n", '"')),
    *(("f", part, "") for part in ("\n5d", "\na", "5\nf")),
    ("\x14\x19\x03\x08" + "\0" * 12, "\0" * 8 + "8B" + "\0" * 58, ""),
    ("(;SZ[19]", ";B[]C[a comment of the usual length]", ")"),
    ("(;GM[11]SZ[19]", ";AB[aa];W[bb];AE[bb]C[and again]", ")"),
    ("1024x1024x1024 ", ",".join(map(str, range(1, 1024))) + ",", "1"),
]


def skipping(path):
    challenge.load(path, on_error=lambda error: None)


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
    read = (lambda path: load_positions(path, GAMES["hex"])) if is_hex else skipping
    times = []
    for length in (BYTES, 10 * BYTES):
        (tmp_path / "in").write_text(head + part * (length // len(part)) + tail, "utf-8")
        times.append(seconds_for(read, tmp_path / "in"))
    print(f"{times[0] * 1e3:.1f} ms, then {times[1] * 1e3:.1f} ms")
    # A square law would give 100. Python's garbage collector alone can double the 10.
    assert times[1] < 40 * times[0] + 0.02
