import random
from functools import partial

import pytest

from challenge import MEGABYTE, PASS, configure
from challenge._core.binding.board import search
from challenge.othello import Board, best_move, solve
from challenge.othello._api.effort import contest_effort
from tests.othello.positions import TABLES, as_file, ending, playable, shipped_weights
from tests.support import random_position


@pytest.mark.parametrize(("size", "empties"), [(8, 14), (10, 10), (20, 9), (64, 8)])
def test_the_last_moves_are_perfect(size, empties):
    for seed in range(3):
        board = ending(size, empties, seed)
        score = solve(board).score
        board.push(best_move(board, nodes=300_000, seed=seed))
        assert -solve(board).score == score


def test_an_early_wipe_out_on_a_large_board_is_declined():
    board = Board.from_cells(20, [(10, 12), (12, 10), (9, 11)], [(10, 11), (11, 10)])
    board.push((10, 10))
    assert board.discs() == (6, 0)
    board.pop()
    assert all(best_move(board, nodes=3000, seed=seed) != (10, 10) for seed in range(8))


def check_result(board, result):
    """What holds for any result that has a value."""
    assert result.scale == "score"
    assert abs(result.value) <= board.size**2
    assert result.line[0] == result.move
    end = board.copy()
    for move in result.line:
        end.push(move)
    assert sorted(each.move for each in result.root_moves) == board.legal_moves()
    assert [each.value for each in result.root_moves if each.move == result.move] == [result.value]


def value_after(board, moves):
    """The exact value of these moves, for the side that is to move before them."""
    board = board.copy()
    for move in moves:
        board.push(move)
    return solve(board).score * (-1) ** len(moves)


@pytest.mark.parametrize(("size", "plies"), [(6, 6), (8, 0), (8, 30), (12, 60), (30, 200)])
def test_a_midgame_result(size, plies):
    board = random_position(Board(size), plies, seed=1)
    result = search(board, nodes=10_000)
    check_result(board, result)
    assert not result.exact
    assert len(result.line) >= 3
    assert result.move == best_move(board, nodes=10_000)


def test_of_a_very_wide_root_the_searched_moves_are_listed():
    rows = range(1, 62, 4)
    black, white = ([(row + down, col) for row in rows for col in range(64)] for down in (0, 1))
    board = Board.from_cells(64, black, white)
    result = search(board, nodes=3000)
    assert len({each.move for each in result.root_moves}) == 384 < len(board.legal_moves())
    assert result.move in [each.move for each in result.root_moves if each.value is not None]


@pytest.mark.parametrize(("size", "empties"), [(6, 11), (8, 13), (10, 10)])
def test_an_exact_result_agrees_with_solve(size, empties):
    results = []
    for board in (ending(size, empties, seed) for seed in range(12)):
        if len(board.legal_moves()) > 1:
            results.append(result := search(board, nodes=1_000_000))
            check_result(board, result)
            assert result.exact
            assert result.value == solve(board).score == value_after(board, result.line)
            for each in result.root_moves:
                value = value_after(board, [each.move])
                assert value <= each.value if each.is_upper_bound else value == each.value
    assert max(len(result.line) for result in results) >= empties - 5
    assert any(each.is_upper_bound for result in results for each in result.root_moves)


@pytest.mark.parametrize("size", [8, 10])
def test_a_line_goes_on_through_a_pass(size):
    lines = [search(ending(size, 11, seed), nodes=1_000_000).line for seed in range(60)]
    assert any(PASS in line[1:-1] for line in lines)


def test_a_large_board_is_valued_in_discs():
    boards = [board for seed in range(20) if len((board := ending(10, 12, seed)).legal_moves()) > 1]
    results = [search(board, nodes=300) for board in boards]
    scores = [solve(board).score for board in boards]
    errors = [result.value - score for result, score in zip(results, scores, strict=True)]
    assert not any(result.exact for result in results)
    assert sum(error**2 for error in errors) < 0.3 * sum(score**2 for score in scores)


def test_a_forced_move_has_no_value():
    result = search(Board.from_obf("OX-- ---- ---- ---- X"))
    assert (result.move, result.line, result.value, result.nodes) == (PASS, (PASS,), None, 0)


@pytest.mark.parametrize("size", [8, 12])
def test_the_weights_are_those_given(size):
    board, weights = random_position(Board(size), 20, seed=0), shipped_weights(size)
    own = search(board, nodes=2000).root_moves
    assert search(board, nodes=2000, weights=as_file(size, weights)).root_moves == own
    other = as_file(size, playable(size, weights[::-1]))
    assert search(board, nodes=2000, weights=other).root_moves != own


def play_out(board, engine, rival):
    """Black's final lead, as a share of the board."""
    while not board.is_over():
        board.push((engine, rival)[board.turn](board))
    black, white = board.discs()
    return (black - white) / board.size**2


def test_a_stored_file_of_tables_still_beats_random_play():
    rng, engine = random.Random(0), partial(best_move, nodes=300, weights=TABLES.read_bytes())
    assert play_out(Board(14), engine, lambda board: rng.choice(board.legal_moves())) > 0.4


def test_a_squeeze_is_turned_into_discs():
    rng, engine = random.Random(0), partial(best_move, nodes=500, storage=bytearray(MEGABYTE))
    assert play_out(Board(30), engine, lambda board: rng.choice(board.legal_moves())) > 0.5


def test_the_contest_effort_is_one_that_an_entry_takes():
    for size in range(8, 65, 2):
        configure(bytearray(MEGABYTE), nodes=contest_effort(size))
    for size in (6, 9, 66):
        with pytest.raises(ValueError, match="even, from 8 to 64"):
            contest_effort(size)


@pytest.mark.parametrize("size", [8, 10, 64])
def test_any_bytes_are_safe_as_weights(size):
    length = len(shipped_weights(size))
    board = random_position(Board(size), size * size // 2, seed=0)
    extremes = [bytes([byte]) * length for byte in (0, 127, 128, 255)]
    for weights in [*extremes, random.Random(0).randbytes(length)]:
        file = as_file(size, playable(size, weights))
        check_result(board, search(board, nodes=2000, weights=file))


@pytest.mark.parametrize(("byte", "sign"), [(127, 1), (128, -1)])
def test_the_largest_sum_of_weights_does_not_overflow(byte, sign):
    """Every line is one long run of Black's, with a frontier disc at each end."""
    white = [(1, 20), (1, 40)]
    inside = {(row, col) for row in range(1, 63) for col in range(1, 63)}
    board = Board.from_cells(64, sorted(inside - {*white}), white)
    weights = bytes([byte]) * len(shipped_weights(64))
    assert search(board, nodes=1, weights=as_file(64, weights)).value == sign * 64**2
