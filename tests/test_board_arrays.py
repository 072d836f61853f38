"""Every Board as arrays, actions and a key, held against its cells and its legal moves."""

import math
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from challenge import PASS, IllegalMoveError, Side, connect4, go, hex, othello
from challenge._games import GAMES
from tests.support import BOARD_SIZES, ROOT, moves_near, random_position, size_of

EVERY_SIZE = [(game.name, size) for game in GAMES.values() for size in BOARD_SIZES[game.name]]
EVERY_SIZE += [("connect4", size) for size in [(6, 7, 4), (8, 8, 9), (1024, 2, 4), (3, 1024, 999)]]


def plain_planes(board):
    def marked(cells):
        plane = np.zeros(board.shape, np.uint8)
        for cell in cells:
            plane[cell] = 1
        return plane

    planes = [marked(board.cells(side)) for side in (board.turn, board.turn.opponent)]
    if isinstance(board, hex.Board | go.Board):
        planes.append(np.full(board.shape, board.turn == Side.SECOND))
    if isinstance(board, go.Board):
        planes.append(marked([board.ko] if board.ko else []))
        planes.append(np.full(board.shape, board.moves[-1:] == [PASS]))
    return np.array(planes, np.uint8)


def check_arrays(board):
    observation, mask, cells = board.observation(), board.mask(), np.asarray(board)
    assert (observation.dtype, mask.dtype, cells.dtype) == (np.uint8, bool, np.int8)
    assert np.array_equal(observation, plain_planes(board))
    assert cells.shape == board.shape
    for side, sign in zip(Side, (1, -1), strict=True):
        assert list(zip(*np.nonzero(cells == sign), strict=True)) == board.cells(side)
    rows, cols = board.shape
    assert mask.shape == (cols if isinstance(board, connect4.Board) else rows * cols + 1,)
    assert mask.view(np.uint8).max() <= 1
    assert [board.to_move(action) for action in np.flatnonzero(mask)] == board.legal_moves()


@pytest.mark.parametrize(("name", "size"), EVERY_SIZE)
def test_arrays_agree_with_the_cells_on_every_size(name, size):
    board = GAMES[name].new_board(size)
    cells = math.prod(board.shape)
    for plies in 0, 1, min(cells // 2, 400), 1:
        check_arrays(random_position(board, plies, cells))


@pytest.mark.parametrize("side", [4, 8, 18])
def test_arrays_follow_each_move_and_each_move_taken_back(game, side):
    board, rng = game.new_board(size_of(game, side)), random.Random(side)
    while moves := board.legal_moves():
        before = board.observation()
        board.push(rng.choice(moves))
        assert not np.array_equal(board.observation(), before)
        if side < 10 or len(board.moves) % 25 == 0:
            check_arrays(board)
    check_arrays(board)
    assert not board.mask().any()
    for _ in range(3):
        board.pop()
        check_arrays(board)


@pytest.mark.parametrize("size", [(7, 6), (6, 7), (17, 9), (64, 64)])
def test_every_cell_of_connect_four_has_its_own_place(size):
    board = connect4.Board(*size, connect=100)
    check_arrays(random_position(board, math.prod(size), 0))


@pytest.mark.parametrize("kind", [othello.Board, hex.Board])
def test_the_last_row_and_column_of_the_largest_board(kind):
    check_arrays(kind.from_cells(64, [(63, 61), (0, 0), (0, 63)], [(63, 62), (63, 0)]))


def test_rows_and_columns_of_a_board_that_is_not_square():
    board = connect4.Board.from_moves("441", cols=4, rows=3)
    assert np.asarray(board).tolist() == [[0, 0, 0, 0], [0, 0, 0, -1], [1, 0, 0, 1]]
    assert board.observation()[0].tolist() == [[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    board.push(3)
    assert board.mask().tolist() == [True, True, True, False]


def test_looking_changes_nothing_and_an_array_is_the_callers_own(game):
    board = random_position(game.new_board(), 5, 0)
    before, key = board.copy(), board.key()
    for look in board.observation, board.mask, lambda: np.asarray(board):
        array = look()
        kept = array.copy()
        look().fill(1)
        assert np.array_equal(look(), kept)
        board.push(board.legal_moves()[0])
        look()
        assert np.array_equal(array, kept)
        board.pop()
    assert (board, board.moves, board.key()) == (before, before.moves, key)


def test_a_forced_pass_is_the_only_action():
    board = othello.Board.from_obf("OX-- ---- ---- ---- X")
    assert np.flatnonzero(board.mask()).tolist() == [16]


def test_the_mask_keeps_to_ko_and_superko():
    seen = set()
    for seed in range(60):
        board, rng = go.Board(3), random.Random(seed)
        while points := board.legal_moves()[:-1]:
            board.push(rng.choice(points))
            check_arrays(board)
            for action in np.flatnonzero(~board.mask()):
                with pytest.raises(IllegalMoveError) as refusal:
                    board.push(board.to_move(action))
                seen.add(str(refusal.value).partition(": ")[2])
    assert {"it takes back the ko at once", "it repeats an earlier position (superko)"} <= seen


def test_no_swap_is_offered_even_in_a_finished_game():
    board = hex.Board(2)
    for move in (0, 1), (0, 0), (1, 0):
        assert not board.mask()[4]
        with pytest.raises(IllegalMoveError, match="no swap rule"):
            board.push(board.to_move(4))
        board.push(move)
    assert board.is_over()
    assert not board.mask().any()


def test_actions_are_numbered_in_reading_order(game):
    board = game.new_board(6)
    moves = [board.to_move(action) for action in range(len(board.mask()))]
    last = {"othello": [PASS], "go": [PASS], "hex": [hex.SWAP], "connect4": []}[game.name]
    assert moves == moves_near(game, range(6)) + last
    assert [board.to_action(move) for move in moves] == list(range(len(moves)))
    for move in set(moves_near(game, [-2, -1, 0, 6, 2**70])) - set(moves):
        with pytest.raises(IllegalMoveError, match="off the board"):
            board.to_action(move)
    for action in -1, len(moves), 2**70:
        with pytest.raises(IllegalMoveError):
            board.to_move(action)
    for wrong in None, 1.0, "a1", (1.0, 2.0), (1, 2, 3):
        for convert in board.to_action, board.to_move:
            with pytest.raises(TypeError):
                convert(wrong)


def test_numpy_numbers_do_not_overflow(game):
    board = game.new_board(size_of(game, 64))
    move = board.to_move(len(board.mask()) - 2)
    action = board.to_action(game.move_from(map(np.int8, game.move_numbers(move))))
    assert (type(action), action) == (int, len(board.mask()) - 2)
    assert {type(each) for each in game.move_numbers(board.to_move(np.uint16(action)))} == {int}


def test_numpy_can_ask_for_another_type_and_stack_boards(game):
    board = random_position(game.new_board(), 4, 0)
    assert np.asarray(board, np.float32).dtype == np.float32
    assert np.array_equal(np.stack([board, board])[1], np.asarray(board))
    with pytest.raises(ValueError, match="always a copy"):
        board.__array__(copy=False)


def test_keys_are_equal_just_when_boards_are(game):
    by_key, by_position, count = {}, {}, 0
    for seed in range(150):
        board = game.new_board(4 if seed % 2 else 8)
        while not board.is_over() and len(board.moves) < 30:
            random_position(board, 1, f"{seed} {len(board.moves)}")
            position = repr((board._arguments(), board._setup()))
            assert by_key.setdefault(board.key(), position) == position
            assert by_position.setdefault(position, board.key()) == board.key()
            count += 1
    assert 1000 < len(by_key) < count
    assert 0 <= min(by_key) < 2**63 < max(by_key) < 2**64


def test_a_key_knows_the_game_the_size_the_options_and_the_turn():
    boards = [GAMES[name].new_board(size) for name, size in EVERY_SIZE]
    boards += [go.Board(9, komi) for komi in (0, 7, 7.25)]
    boards += [game.board.from_cells(game.board().size, [], [], 1) for game in GAMES.values()]
    assert len({board.key() for board in boards}) == len(boards)


def test_a_key_forgets_how_the_position_came_about(game):
    board = random_position(game.new_board(), 9, 1)
    assert board.from_cells(board.size, *map(board.cells, Side), board.turn).key() == board.key()


def test_a_go_key_has_the_ko_point_but_not_the_passes():
    passed = GAMES["go"].board_after(5, [PASS, PASS])
    assert (passed, passed.key()) == (go.Board(5), go.Board(5).key())
    assert go.Board(5, -0.0).key() == go.Board(5, 0).key()
    ko = go.Board.from_cells(5, [(1, 0)], [(0, 0), (1, 1), (0, 2)])
    ko.push((0, 1))
    plain = go.Board.from_cells(5, *map(ko.cells, Side), ko.turn)
    assert ko.ko == (0, 0)
    assert ko.key() != plain.key()


@pytest.mark.parametrize("kernel", ["portable", "fastest"])
def test_another_process_gives_the_same_and_loads_numpy_only_for_an_array(kernel):
    boards = [
        random_position(game.new_board(size), 25, 0)
        for game in GAMES.values()
        for size in (None, 18)
    ]
    program = """if True:
        import pickle, sys
        boards = pickle.load(sys.stdin.buffer)
        keys = [(board.key(), board.to_action(board.to_move(0))) for board in boards]
        assert "numpy" not in sys.modules
        print(keys, [(board.observation().tolist(), board.mask().tolist()) for board in boards])
    """
    environment = os.environ | {"PYTHONHASHSEED": "random", "CHALLENGE_KERNEL": kernel}
    if kernel == "fastest":
        del environment["CHALLENGE_KERNEL"]
    printed = subprocess.check_output(
        [sys.executable, "-c", program], input=pickle.dumps(boards), env=environment, cwd=ROOT
    )
    keys = [(board.key(), 0) for board in boards]
    arrays = [(board.observation().tolist(), board.mask().tolist()) for board in boards]
    assert printed.decode().strip() == f"{keys} {arrays}"
