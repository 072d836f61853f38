"""The swap rule on the board, and in what the engine and the solver answer."""

import math
import pickle
from functools import cache

import pytest

import challenge
from challenge import IllegalMoveError, Side, hex
from challenge.hex import SWAP


def after(size, names, swap=True):
    board = hex.Board(size, swap=swap)
    for name in names.split():
        board.push(hex.parse_move(name))
    return board


def cells(size):
    return [(row, col) for row in range(size) for col in range(size)]


@cache
def first_move_wins(size, cell):
    board = hex.Board(size)
    board.push(cell)
    return hex.solve(board, storage=bytearray(challenge.MEGABYTE)).score < 0


def test_a_swap_mirrors_the_stone_and_can_be_taken_back():
    board = after(5, "c1")
    assert (board.legal_moves()[-1], board.mask()[-1], board.mask().sum()) == (SWAP, True, 25)
    board.push(SWAP)
    assert board == hex.Board.from_cells(5, [], [(2, 0)], Side.FIRST)
    assert (board.moves, board.root(), board.swap) == ([(0, 2), SWAP], after(5, ""), True)
    assert "#e4572e" in board._repr_svg_()
    assert (board.pop(), board) == (SWAP, after(5, "c1"))


@pytest.mark.parametrize("names", ["", "c1 swap", "c1 b2", "c1 swap b2", "c1 b2 c3"])
def test_only_the_second_move_swaps(names):
    board = after(5, names)
    assert SWAP not in board.legal_moves()
    assert not board.mask()[-1]
    with pytest.raises(IllegalMoveError, match="only the second move"):
        board.push(SWAP)
    assert board.moves == after(5, names).moves


def test_the_rule_tells_boards_apart_while_it_can_be_used():
    for names, is_same in (("", False), ("c1", False), ("c1 b2", True)):
        ruled, plain = after(5, names), after(5, names, swap=False)
        assert (ruled == plain, ruled != plain) == (is_same, not is_same)
        assert (ruled.key() == plain.key()) == is_same


def test_a_second_size_is_not_taken_for_the_rule():
    with pytest.raises(TypeError, match="True or False"):
        hex.Board(9, 7)


@pytest.mark.parametrize("names", ["", "c1", "c1 swap", "c1 swap b2 b3"])
def test_copies_and_pickles_keep_the_rule(names):
    board = after(5, names)
    for other in (board.copy(), pickle.loads(pickle.dumps(board))):
        assert (other, other.moves, other.swap) == (board, board.moves, True)


@pytest.mark.parametrize(("size", "names"), [(2, ""), (3, ""), (3, "b1"), (3, "b1 swap")])
def test_perft_counts_the_swaps(size, names):
    def count(board, depth):
        total = int(not depth)
        for move in board.legal_moves() if depth else ():
            board.push(move)
            total += count(board, depth - 1)
            board.pop()
        return total

    board, depths = after(size, names), range(7 if size == 2 else 5)
    assert [board.perft(depth) for depth in depths] == [count(board, depth) for depth in depths]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_just_the_winning_first_moves_are_swapped(size):
    for cell in cells(size):
        board = after(size, hex.format_move(cell))
        solution, line = hex.solve(board), hex.analyse(board, nodes=5000).lines[0]
        moves = solution.move, line.move, hex.best_move(board, nodes=5000)
        assert [move == SWAP for move in moves] == [first_move_wins(size, cell)] * 3
        assert (solution.score, line.value, line.exact) == (1, 1, True)
        board.push(solution.move)
        assert hex.solve(board).score == -1


def test_the_first_player_loses_with_best_play():
    board = after(4, "")
    solution = hex.solve(board)
    assert (solution.score, solution.move in board.legal_moves()) == (-1, True)


@pytest.mark.parametrize("size", [8, 11, 19, 64])
def test_the_middle_is_swapped_and_the_acute_corner_is_not(size):
    middle = hex.format_move((size // 2, size // 2 - 1))
    assert hex.best_move(after(size, middle), nodes=1000) == SWAP
    assert hex.best_move(after(size, "a1"), nodes=1000) != SWAP


@pytest.mark.parametrize("size", [7, 11, 32])
def test_the_opening_is_neither_the_best_cell_nor_the_worst(size):
    for seed in range(2):
        row, col = hex.best_move(after(size, ""), nodes=2000, seed=seed)
        assert min(row, col, size - 1 - row, size - 1 - col) <= 3
        assert (row, col) not in [(size // 2,) * 2, (0, 0), (0, 1), (size - 1,) * 2]


@pytest.mark.parametrize("names", ["", "a1", "d4"])
def test_an_analysis_has_a_playable_line_for_every_move(names):
    board = after(7, names)
    analysis = hex.analyse(board, nodes=2000, multipv=None)
    assert sorted(line.move for line in analysis.lines) == sorted(board.legal_moves())
    values = [line.value for line in analysis.lines]
    assert values == sorted(values, reverse=True)
    # Whoever has the choice takes the better side.
    assert values[0] >= 0 if names else values[0] <= 0
    for line in analysis.lines:
        assert line.pv[0] == line.move
        after(7, " ".join([names, *map(hex.format_move, line.pv)]))
    assert (analysis.board, str(analysis).count("\n")) == (board, len(values))
    assert analysis._repr_svg_().count("<title>") == len(values) + 1


@pytest.mark.parametrize(("size", "names"), [(7, ""), (7, "b2"), (11, ""), (11, "c2")])
def test_one_line_is_the_engines_move(size, names):
    board = after(size, names)
    assert hex.analyse(board, nodes=1500).lines[0].move == hex.best_move(board, nodes=1500)


@pytest.mark.parametrize(("size", "names"), [(11, ""), (11, "c2"), (8, "c2")])
def test_an_endless_analysis_reports_and_stops(size, names):
    seen = []

    def progress(analysis):
        seen.append(analysis)
        if len(seen) > 1:
            raise StopIteration

    board = after(size, names)
    found = hex.analyse(board, seconds=math.inf, multipv=2, progress=progress)
    assert all(each.lines and each.board == board for each in (*seen, found))


@pytest.mark.parametrize("limit", [{"nodes": 1}, {"seconds": 1e-6}])
@pytest.mark.parametrize("names", ["", "f6"])
def test_the_least_effort_gives_a_move(limit, names):
    board = after(11, names)
    assert hex.best_move(board, **limit) in board.legal_moves()


@pytest.mark.parametrize("level", ["beginner", "easy", "medium"])
def test_every_level_swaps_the_middle(level):
    assert hex.best_move(after(11, "f6"), level=level) == SWAP
    assert hex.best_move(after(11, "a1"), level=level) != SWAP
