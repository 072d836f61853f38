"""Othello's and Connect Four's solvers on several threads, held against one thread."""

import os
from pathlib import Path

import pytest

from challenge import MEGABYTE, connect4, othello
from challenge._cli import main
from tests.othello.positions import ending
from tests.othello.test_solver import check_line

SOLO_NODES = 50_000  # a smaller search starts no thread
ENDLESS = [(othello, ending(8, 40, seed=0)), (connect4, connect4.Board(9, 7))]


def running_threads():
    if not Path("/proc/self/task").is_dir():
        pytest.skip("needs /proc")
    return len(list(Path("/proc/self/task").iterdir()))


@pytest.mark.parametrize(("seed", "threads"), [(0, 2), (1, 3), (2, 16), (3, 1000)])
def test_othello_has_the_same_score_and_a_line_that_reaches_it(seed, threads):
    board, empties_to_winner = ending(8, 18, seed), seed % 2 == 1
    alone = othello.solve(board, empties_to_winner=empties_to_winner)
    solution = othello.solve(board, empties_to_winner=empties_to_winner, threads=threads)
    assert alone.nodes > 2 * SOLO_NODES
    assert solution.score == alone.score
    check_line(board, solution, empties_to_winner)


@pytest.mark.parametrize(
    ("size", "moves", "threads"),
    [
        ((6, 5, 4), "", 16),
        ((7, 6, 4), "3246313", 2),
        ((9, 7, 4), "4631198163817425572875463", 3),
    ],
)
def test_connect4_has_the_same_score_and_move(size, moves, threads):
    """In the least storage, where threads write over each other most."""
    board = connect4.Board.from_moves(moves, *size)
    alone = connect4.solve(board, storage=bytearray(MEGABYTE))
    solution = connect4.solve(board, storage=bytearray(MEGABYTE), threads=threads)
    assert alone.nodes > 2 * SOLO_NODES
    assert (solution.score, solution.move) == (alone.score, alone.move)


def test_a_small_search_stays_on_one_thread():
    board = ending(8, 12, seed=0)
    assert othello.solve(board, threads=8) == othello.solve(board)


@pytest.mark.parametrize(("game", "board"), ENDLESS)
def test_the_threads_run_until_progress_raises(game, board):
    before, seen = running_threads(), []

    def progress(found):
        if running_threads() == before + 2 or found.nodes > 100 * SOLO_NODES:
            seen.append((running_threads(), found.nodes))
        if len(seen) == 2:
            raise LookupError

    with pytest.raises(LookupError):
        game.solve(board, storage=bytearray(MEGABYTE), threads=3, progress=progress)
    assert seen[0][0] == seen[1][0] == before + 2
    assert seen[0][1] < seen[1][1]


@pytest.mark.parametrize(("game", "board"), ENDLESS)
def test_the_time_limit_is_for_all_threads_together(game, board):
    """Progress comes after each 0.05 s of the caller's own thread, which gets only a share."""
    seen = []
    with pytest.raises(TimeoutError):
        game.solve(board, threads=16, seconds=0.4, progress=seen.append)
    assert len(seen) < 6


def test_what_threads_leave_in_a_storage_is_true():
    board, storage = ending(8, 20, seed=4), bytearray(MEGABYTE)
    with pytest.raises(TimeoutError):
        othello.solve(board, storage=storage, threads=4, seconds=0.02)
    assert othello.solve(board, storage=storage).score == othello.solve(board).score


@pytest.mark.parametrize("game", [othello, connect4])
def test_a_wrong_number_of_threads(game):
    with pytest.raises(ValueError, match="threads must be at least 1"):
        game.solve(game.Board(4), threads=0)
    with pytest.raises(TypeError):
        game.solve(game.Board(4), threads=1.5)


@pytest.mark.parametrize(("options", "expected"), [([], 5), (["--threads", "3"], 3)])
def test_the_command_uses_every_core_unless_told(monkeypatch, options, expected):
    given, threaded = [], connect4._module.ThreadedBoard
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(5)), raising=False)
    monkeypatch.setattr(
        connect4._module, "ThreadedBoard", lambda *both: given.append(both[1]) or threaded(*both)
    )
    assert main(["solve", "connect4", "3344", "--storage", "1M", *options]) == 0
    assert given == [expected]


@pytest.mark.parametrize(
    ("game", "threads", "words"), [("hex", "2", "only for Othello"), ("connect4", "0", "at least")]
)
def test_the_command_refuses(capsys, game, threads, words):
    assert main(["solve", game, "3344", "--threads", threads]) == 2
    assert words in capsys.readouterr().err
