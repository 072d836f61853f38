import random

import pytest

from challenge import MEGABYTE, hex
from challenge.connect4 import Board, solve
from tests.connect4.positions import pons_positions, quiet_position, tromp_values
from tests.reference.connect4 import move_scores

SIZES = [
    *[(7, 6, 4), (6, 5, 4), (8, 7, 4), (5, 5, 4), (4, 4, 3), (6, 3, 3), (7, 7, 5), (9, 2, 4)],
    *[(9, 7, 4), (9, 7, 5), (16, 7, 6), (10, 11, 5), (4, 31, 4), (2, 63, 3), (1, 127, 2)],
    *[(64, 1, 3), (3, 3, 7), (2, 4, 2), (3, 2, 1)],
]


def child_score(board, move, storage):
    child = board.copy()
    child.push(move)
    return -solve(child, storage=storage).score


@pytest.mark.parametrize(
    ("name", "count"),
    [("L3_R1", 1000), ("L2_R1", 1000), ("L1_R1", 200), ("L2_R2", 150), ("L1_R2", 5)],
)
def test_pons_scores(name, count):
    storage = bytearray(MEGABYTE)
    for board, score in pons_positions(name, count):
        solution = solve(board, storage=storage)
        assert solution.score == score == child_score(board, solution.move, storage)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_endings_agree_with_minimax(size):
    storage = bytearray(MEGABYTE)
    for seed in range(4):
        board = quiet_position(size, 6 + seed, seed)
        while board.cols * board.rows - len(board.moves) > 9 and not board.is_over():
            board.push(board.legal_moves()[0])
        if scores := move_scores(board):
            solution = solve(board, storage=storage)
            assert solution.score == scores[solution.move] == max(scores.values())


@pytest.mark.parametrize("size", SIZES[:13], ids=str)
def test_a_score_is_the_best_of_its_moves(size):
    """Further from the end than minimax can go, where the bounds without search do most."""
    storage, solved = bytearray(MEGABYTE), 0
    for seed in range(12):
        board = quiet_position(size, 14 + seed % 6, seed)
        if board.cols * board.rows - len(board.moves) < 25:
            scores = [child_score(board, move, storage) for move in board.legal_moves()]
            assert solve(board, storage=storage).score == max(scores)
            solved += 1
    assert solved


def test_tromps_values():
    values = tromp_values(8, 10)
    scores = [
        solve(Board(cols, rows), storage=bytearray(MEGABYTE)).score for cols, rows, _ in values
    ]
    assert [(score > 0) - (score < 0) for score in scores] == [value for *_, value in values]


@pytest.mark.parametrize(
    ("moves", "size", "score", "move"),
    [
        ("121212", (7, 6, 4), 18, 0),
        ("1212121", (7, 6, 4), -18, None),
        ("121212", (5, 5, 4), 10, 0),
        ("1213141", (5, 5, 4), -10, None),
        ("12", (2, 1, 2), 0, None),
        ("5 5 6 6", (11, 10, 4), 52, 6),
    ],
)
def test_quick_results(moves, size, score, move):
    solution = solve(Board.from_moves(moves, *size))
    assert solution.score == score
    assert solution.move in ({3, 6} if size[0] == 11 else {move})


def test_one_storage_serves_any_board_in_any_order():
    boards = [quiet_position(size, 16, seed) for size in SIZES[:5] for seed in range(4)]
    expected = [solve(board).score for board in boards]
    for start in (bytes(MEGABYTE), random.Random(0).randbytes(MEGABYTE)):
        storage = memoryview(bytearray(3) + start)[3:]
        assert [solve(board, storage=storage).score for board in boards] == expected
        hex.solve(hex.Board(3), storage=storage)
        assert [solve(board, storage=storage).score for board in boards[::-1]] == expected[::-1]


def test_a_second_solve_finds_the_first_ones_work():
    board, storage = Board.from_moves("444444352135"), bytearray(MEGABYTE)
    assert solve(board, storage=storage).nodes > 10 * solve(board, storage=storage).nodes


def test_the_time_limit_and_progress():
    reports, storage = [], bytearray(MEGABYTE)
    with pytest.raises(TimeoutError, match="not solved"):
        solve(Board(), seconds=0.12, progress=reports.append, storage=storage)
    assert reports
    assert all(each.lower <= 1 <= each.upper and each.move in range(7) for each in reports)
    assert solve(Board.from_moves("4455"), storage=storage).score == 18


def test_what_the_solver_refuses():
    with pytest.raises(ValueError, match="<= 128"):
        solve(Board(13, 9))
    with pytest.raises(TypeError, match=r"connect4\.Board"):
        solve(hex.Board())
