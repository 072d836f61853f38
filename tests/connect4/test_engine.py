import pytest

from challenge import MEGABYTE, StorageError
from challenge._games import GAMES
from challenge.connect4 import Board, ConnectFour, best_move, greedy_entry, random_entry, solve
from tests.connect4.positions import pons_positions, quiet_position
from tests.support import new_storage, play_on


def test_play_is_perfect_once_the_position_can_be_solved():
    storage = new_storage()
    cases = pons_positions("L2_R2", 25) + pons_positions("L2_R1", 40)
    boards = [
        quiet_position(size, 18, seed) for size in [(6, 5, 4), (9, 7, 5)] for seed in range(5)
    ]
    for board, score in cases + [(board, solve(board).score) for board in boards]:
        board.push(best_move(board, storage=storage))
        assert -solve(board, storage=storage).score == score


@pytest.mark.parametrize("size", [(7, 6, 4), (12, 12, 4), (64, 64, 4)], ids=str)
@pytest.mark.parametrize(
    ("moves", "nodes", "good"),
    [
        ("1 2 1 2 1 2", 1, {0}),  # wins rather than blocks
        ("1 2 1 2 1", 1, {0}),
        ("3 3 4 4", 20_000, {1, 4}),  # makes an open three
        ("3 3 4", 50_000, {1, 4}),  # prevents one
    ],
)
def test_tactics(size, moves, nodes, good):
    assert best_move(Board.from_moves(moves, *size), nodes=nodes) in good


@pytest.mark.parametrize(
    "size", [(1, 1, 1), (64, 1, 2), (1, 64, 2), (2, 64, 3), (64, 5, 64), (5, 5, 1024), (42, 2, 5)]
)
def test_every_entry_finishes_a_game_on_odd_boards(size):
    for rival in (random_entry, greedy_entry):
        storages = [new_storage(nodes=300) for _ in range(2)]
        assert play_on(GAMES["connect4"], Board(*size), [ConnectFour, rival], storages).is_over()


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("size", [(20, 20, 5), (64, 64, 6)], ids=str)
def test_the_engine_beats_greedy_on_large_boards(size, side):
    entries = [ConnectFour, greedy_entry][:: -1 if side else 1]
    storages = [new_storage(nodes=30_000) for _ in range(2)]
    assert play_on(GAMES["connect4"], Board(*size), entries, storages).winner() == side


def test_a_finished_game_has_no_move():
    storage = new_storage()
    assert ConnectFour(1, 2, 2, -1, storage, MEGABYTE, True, True) == (True, 0)
    assert ConnectFour(1, 2, 2, 0, storage, MEGABYTE, False, True) == (True, -1)
    assert ConnectFour(1, 2, 2, -1, storage, MEGABYTE, False, True) == (True, -1)
    assert ConnectFour(1, 2, 2, 0, storage, MEGABYTE, False, True) == (False, -1)


@pytest.mark.parametrize("size", [(6, 7, 4), (7, 7, 4), (7, 6, 5), (7, 6, 260)])
def test_all_three_numbers_must_stay_the_same(size):
    storage = new_storage(nodes=10)
    ConnectFour(7, 6, 4, -1, storage, MEGABYTE, True, True)
    with pytest.raises(StorageError, match="does not hold this game"):
        ConnectFour(*size, 0, storage, MEGABYTE, False, True)


@pytest.mark.parametrize("size", [(65, 6, 4), (7, 65, 4), (7, 0, 4), (7, 6, 0), (7, 6, 2**16 + 4)])
def test_sizes_that_the_entry_refuses(size):
    with pytest.raises(ValueError, match="numCols and numRows must be"):
        ConnectFour(*size, -1, new_storage(), MEGABYTE, True, True)


def test_best_move_refuses_a_board_beyond_the_entrys():
    with pytest.raises(ValueError, match="up to 64x64"):
        best_move(Board(65, 6))
