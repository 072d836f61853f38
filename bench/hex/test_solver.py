"""The Hex solver beside MoHex's, and the engine on puzzles. Run with `-m match -s`.

MOHEX names the `mohex` program. About 5 CPU minutes in all.
"""

import os
import random
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from bench.matches import wilson
from challenge import MEGABYTE, hex
from challenge._core.storage.pages import new_storage
from tests.hex.positions import PUZZLES, solved_positions

pytestmark = pytest.mark.match

COLOURS = ("black", "white")


@contextmanager
def mohex():
    """A function that solves a board. It gives the score, and the CPU seconds taken."""
    if "MOHEX" not in os.environ:
        pytest.skip("MOHEX does not name the mohex program")
    program = Path(os.environ["MOHEX"]).resolve()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        tempfile.TemporaryDirectory() as folder,  # for its log
        subprocess.Popen([program], cwd=folder, text=True, **pipes) as process,
    ):

        def ask(command):
            print(command, file=process.stdin, flush=True)
            reply = process.stdout.readline()
            assert reply.startswith("="), reply
            while process.stdout.readline().strip():
                pass
            return reply[1:].strip()

        def seconds():
            return sum(psutil.Process(process.pid).cpu_times()[:2])

        def solve(board):
            ask(f"boardsize {board.size}")
            ask("param_game allow_swap 0")
            for side, colour in enumerate(COLOURS):
                for row, col in board.cells(side):
                    ask(f"play {colour} {chr(ord('a') + col)}{row + 1}")
            started = seconds()
            winner = ask(f"dfpn-solve-state {COLOURS[board.turn]}")
            return 1 if COLOURS.index(winner) == board.turn else -1, seconds() - started

        yield solve


def openings(size):
    """One of each two that a half turn makes alike."""
    for move in hex.Board(size).legal_moves()[: (size * size + 1) // 2]:
        board = hex.Board(size)
        board.push(move)
        yield board


def solve_cold(board):
    """In a new table of 256 MB. As with MoHex's, its pages are mapped before the clock starts."""
    storage = new_storage(256 * MEGABYTE)
    storage[::4096] = bytes(len(storage) // 4096)
    started = time.process_time()
    return hex.solve(board, storage=storage).score, time.process_time() - started


@pytest.mark.parametrize(("size", "target"), [(6, 1), (7, 4)])
def test_openings_against_mohex(size, target):
    ours = theirs = 0
    for board in openings(size):
        with mohex() as solve:
            their_score, their_seconds = solve(board)
        score, seconds = solve_cold(board)
        print(f"\n{board.moves[0]} {score:+} {seconds:.2f} s, MoHex {their_seconds:.2f} s", end="")
        assert score == their_score
        ours, theirs = ours + seconds, theirs + their_seconds
    print(f"\n{size}x{size}: {ours:.1f} s, MoHex {theirs:.1f} s, {theirs / ours:.1f} times")
    assert theirs >= target * ours


def test_mohex_agrees_on_puzzles():
    """After a winning and a losing move of every fourth."""
    rng = random.Random(0)
    with mohex() as solve:
        for board, winners in solved_positions(PUZZLES)[::4]:
            losers = [move for move in board.legal_moves() if move not in winners]
            for moves, score in ((sorted(winners), -1), (losers, 1)):
                board.push(rng.choice(moves))
                assert solve(board)[0] == score, f"\n{board}"
                board.pop()


def test_puzzles_at_several_efforts():
    puzzles, found = solved_positions(PUZZLES), []
    for nodes in (1, 30, 300, 3000, 30_000):
        found.append(sum(hex.best_move(board, nodes=nodes) in wins for board, wins in puzzles))
        print(f"\n{nodes:6} nodes: {wilson(found[-1], len(puzzles))}", end="")
    assert found[-1] > found[0]
