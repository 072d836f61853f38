"""Boards from diagrams, and GNU Go as a peer."""

import subprocess
from contextlib import contextmanager

from challenge import go
from tests.support import GNUGO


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
def gnugo():
    """Yields a function that sends a command and returns the answer."""
    command = [GNUGO, "--mode", "gtp", "--chinese-rules", "--positional-superko"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            answer = "".join(iter(lambda: process.stdout.readline().strip("\n"), ""))
            if not answer.startswith("="):
                raise ValueError(f"{line}: {answer}")
            return answer[1:].strip()

        yield ask
