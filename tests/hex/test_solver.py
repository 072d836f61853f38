"""The solver against exhaustive search, and against MoHex's answers."""

import ctypes
import functools
import itertools
import random
import subprocess
from pathlib import Path

import pytest

from challenge import Side, Solution, hex
from tests.hex.positions import PUZZLES, chain_of_bridges, column_example, solved_positions
from tests.reference import hex as reference
from tests.support import new_storage, random_position


@pytest.fixture(scope="module")
def storage():
    """One for all, as a solve must not be misled by what earlier ones left."""
    return new_storage()


def winning_moves(board):
    """By plain minimax, playing on until the board is full."""
    fixed = {cell: side for side in Side for cell in board.cells(side)}
    free = frozenset(board.legal_moves())

    @functools.cache
    def winner(empty, vertical, turn):
        if not empty:
            stones = fixed | {cell: int(cell not in vertical) for cell in free}
            return int(not reference.Board(board.size, stones).has_won(0))
        return turn if any(wins(empty, vertical, turn, cell) for cell in empty) else 1 - turn

    def wins(empty, vertical, turn, cell):
        return winner(empty - {cell}, vertical if turn else vertical | {cell}, 1 - turn) == turn

    return {cell for cell in free if wins(free, frozenset(), int(board.turn), cell)}


def check(board, winners, storage):
    solution = hex.solve(board, storage=storage)
    assert solution.score == (1 if winners else -1), f"\n{board}"
    assert solution.move in (winners or board.legal_moves()), f"\n{board}"
    return solution.score


@pytest.mark.parametrize("size", [2, 3])
def test_every_position_of_a_tiny_board(size, storage):
    cells = list(itertools.product(range(size), repeat=2))
    for owners in itertools.product([0, 1, None], repeat=len(cells)):
        v, h = ([c for c, owner in zip(cells, owners, strict=True) if owner == s] for s in Side)
        if len(v) - len(h) in (0, 1):
            board = hex.Board.from_cells(size, v, h, len(v) - len(h))
            if not board.is_over():
                check(board, winning_moves(board), storage)


def close_position(size, empties, rng):
    """Stones at random, with the empty cells where they still matter."""
    while True:
        cells = rng.sample(list(itertools.product(range(size), repeat=2)), size * size - empties)
        board = hex.Board.from_cells(size, cells[::2], cells[1::2], rng.randrange(2))
        if 50 < board.playouts(256, seed=0)[0] < 206:
            return board


@pytest.mark.parametrize("size", [4, 5, 6, 7])
def test_pruning_agrees_with_exhaustive_search(size, storage):
    rng = random.Random(size)
    boards = [close_position(size, 9, rng) for _ in range(25)]
    assert {check(board, winning_moves(board), storage) for board in boards} == {1, -1}


@pytest.fixture(scope="module")
def mover_wins(tmp_path_factory):
    """Exhaustive search in C, which reaches positions deep enough for the solver to search."""
    library = tmp_path_factory.mktemp("exhaustive") / "exhaustive.so"
    source = Path(__file__).with_name("exhaustive.c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
    search = ctypes.CDLL(str(library)).mover_wins

    def wins(board):
        v, h = (sum(1 << 8 * row + col for row, col in board.cells(side)) for side in Side)
        return bool(search(board.size, ctypes.c_uint64(v), ctypes.c_uint64(h), int(board.turn)))

    return wins


def check_deeply(size, empties, count, mover_wins, storage):
    rng, searched = random.Random(size), 0
    while searched < count:
        board = close_position(size, empties, rng)
        solution = hex.solve(board, storage=storage)
        if solution.nodes > 6:  # more than the root's analysis
            searched += 1
            assert (solution.score > 0) == mover_wins(board), f"\n{board}"
            if solution.score > 0:
                board.push(solution.move)
                assert not mover_wins(board), f"\n{board}"


@pytest.mark.parametrize("size", [5, 6, 7])
def test_the_search_agrees_with_exhaustive_search(size, mover_wins, storage):
    check_deeply(size, 14, 10, mover_wins, storage)


def test_the_winning_openings_on_6x6(storage):
    """MoHex's answers."""
    winners = ""
    for move in hex.Board(6).legal_moves()[:18]:
        board = hex.Board(6)
        board.push(move)
        winners += "V" if hex.solve(board, storage=storage).score < 0 else "."
    assert winners == ".....V.VVVVVVVVVVV"


@pytest.mark.parametrize("index", range(5))
def test_puzzles_keep_their_value_when_the_sides_change_places(index, storage):
    board, winners = solved_positions(PUZZLES)[index]
    v, h = ([(col, row) for row, col in board.cells(side)] for side in (1, 0))
    mirrored = hex.Board.from_cells(board.size, v, h, 1 - board.turn)
    check(mirrored, {(col, row) for row, col in winners}, storage)


def test_the_winning_openings_on_4x4_and_5x5(storage):
    """On 4x4 only the short diagonal wins. On 5x5 the winners must be symmetric."""
    for size in (4, 5):
        board, winners = hex.Board(size), set()
        for move in board.legal_moves():
            board.push(move)
            if hex.solve(board, storage=storage).score < 0:
                winners.add(move)
            board.pop()
        assert winners == {(size - 1 - row, size - 1 - col) for row, col in winners}
        check(board, winners, storage)
        if size == 4:
            assert winners == {(0, 3), (1, 2), (2, 1), (3, 0)}


@pytest.mark.parametrize("index", range(25))
def test_positions_that_mohex_solved(index, storage):
    board, winners = solved_positions()[index]
    check(board, winners, storage)
    for move in random.Random(index).sample(board.legal_moves(), 3) + sorted(winners)[:1]:
        board.push(move)
        assert (hex.solve(board, storage=storage).score < 0) == (move in winners)
        board.pop()


def test_the_column_example_is_lost_for_h():
    assert hex.solve(column_example()).score == -1


@pytest.mark.parametrize("size", [13, 41, 63])
@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("turn", Side)
def test_a_chain_of_bridges_on_a_wide_board(size, side, turn, storage):
    board = chain_of_bridges(size, side, turn)
    solution = hex.solve(board, storage=storage)
    assert solution.score == (1 if side == turn else -1)
    assert solution.move in board.legal_moves()


@pytest.mark.parametrize("seed", range(12))
def test_a_small_game_walled_into_a_wide_board_keeps_its_value(seed, storage):
    """Solid bars lead from the small board's sides to the wide one's; the rest stays empty."""
    small = close_position(5, 9, random.Random(seed))
    v = small.cells(0) + [(row, col) for row in range(5, 20) for col in range(5)]
    h = small.cells(1) + [(row, col) for row in range(5) for col in range(5, 20)]
    wide = hex.Board.from_cells(20, v, h, small.turn)
    check(wide, winning_moves(small), storage)


@pytest.mark.parametrize(("escape", "score"), [([], -1), ([(10, 9)], 1)])
def test_a_ladder_is_won_only_with_an_escape(escape, score):
    """V is held to the second row from the bottom, and H can block beneath it all the way."""
    v = [(row, 1) for row in range(11)] + escape
    h = [(9, col) for col in range(2, 12)] + [(11, 0), (11, 1)]
    assert hex.solve(hex.Board.from_cells(12, v, h)).score == score


def test_a_finished_game():
    board = random_position(hex.Board(5), 25, seed=0)
    assert hex.solve(board) == Solution(-1, None, 0)
    other_turn = hex.Board.from_cells(5, board.cells(0), board.cells(1), board.winner())
    assert hex.solve(other_turn) == Solution(1, None, 0)


@pytest.mark.parametrize("size", [11, 13, 64])
def test_the_time_limit(size):
    board = hex.Board(size)
    with pytest.raises(TimeoutError, match=r"0\.02 s"):
        hex.solve(board, seconds=0.02)
    assert board == hex.Board(size)


@pytest.mark.parametrize("size", [11, 40])
def test_progress_is_reported_and_can_stop_the_search(size, storage):
    reports = []

    def progress(report):
        reports.append(report)
        if len(reports) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hex.solve(hex.Board(size), storage=storage, progress=progress)
    assert 0 < reports[0].nodes < reports[1].nodes
    assert (reports[1].lower, reports[1].upper) == (-1, 1)


def test_damaged_storage_cannot_pass_for_a_proof():
    board, winners = solved_positions()[0]
    storage, rng = new_storage(), random.Random(0)
    for _ in range(6):
        check(board, winners, storage)
        for _ in range(20_000):
            storage[rng.randrange(20_000, len(storage))] = rng.choice([0, 1, 255])
