"""Boards from diagrams, and GNU Go as a peer."""

import subprocess
from contextlib import contextmanager

from challenge import go
from tests.support import GNUGO

SETTLED = ".X.XO.O XXXXOO. .X.XO.O XXXXOOO .X.XO.O XXXXOO. .X.XO.O"
# Each side has a dead stone in the other's land.
HOPELESS = ".XO.O.. XXOOO.O .XO.O.. XXOOOO. .XO.... XXOOOO. ......."  # for Black
UNTIDY = ".X.XO.O XXXXOOO ...XO.. .O.XO.X ...XO.. XXXXOOO .X.XO.O"
SEKI = ".XXXX.O OOOOOOO XXXXXXX X.X.X.X XXXXXXX OOOOOOO O.O.O.O"


def drawn(diagram, turn=go.BLACK, komi=7.5):
    """Rows of X, O and dots, with spaces between the rows."""
    rows = diagram.split()
    marks = {(row, col): mark for row, line in enumerate(rows) for col, mark in enumerate(line)}
    black, white = ([point for point in marks if marks[point] == mark] for mark in "XO")
    return go.Board.from_cells(len(rows), black, white, turn, komi=komi)


def points(names, size):
    return sorted(go.parse_move(name, size) for name in names.split())


def played(board, names):
    for name in names.split():
        board.push(go.parse_move(name, board.size))
    return board


def stone_move(board, rng):
    """A random legal move, which is seldom a pass while there is another."""
    moves = board.legal_moves()
    return rng.choice(moves[:-1] if len(moves) > 1 and rng.random() < 0.97 else moves)


@contextmanager
def gnugo(*options):
    """Yields a function that sends a command and returns the answer."""
    command = [GNUGO, "--mode", "gtp", "--chinese-rules", "--positional-superko", *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            answer = "".join(iter(lambda: process.stdout.readline().strip("\n"), ""))
            if not answer.startswith("="):
                raise ValueError(f"{line}: {answer}")
            return answer[1:].strip()

        yield ask
