import random
from pathlib import Path

import pytest

from challenge import PASS, Side
from challenge._core.binding.board import search
from challenge._core.builds.on_demand import compiled
from challenge._core.network.weights import as_played, unpack
from challenge.othello import Board, solve
from tests.othello.positions import TABLES, ending, reference_of, shipped_weights
from tests.reference.othello_frontier import reserves, score
from tests.support import random_position


@pytest.fixture(scope="session")
def probe():
    return compiled(Path(__file__).with_name("evaluator_probe.pyx"), optimise=False)


def trace(probe, start, moves, payload):
    placed = [((start.turn + ply) % 2, move) for ply, move in enumerate(moves) if move != PASS]
    return probe.trace(start.size, *map(start.cells, Side), placed, payload)


def check_trace(probe, start, moves, payload):
    tables, head, prices, states = trace(probe, start, moves, payload)
    board, expected = reference_of(start), []

    def state():
        legal = [sorted(board.placements(side)) for side in Side]
        value = score(board, payload, tables, head, prices)
        # Control is rounded to a millionth.
        close = pytest.approx(value, abs=1 + abs(prices["control"]) / 1e6)
        return legal, reserves(board, payload, head), close

    for move in moves:
        if move != PASS:
            expected.append(state())
        board.push(move)
    # Up through the moves, then back down as they are taken back.
    assert states == [*expected, state(), *reversed(expected)]
    assert len({value for *_, value in states}) > 1


@pytest.mark.parametrize(
    ("size", "filled"),
    [(6, 0.4), (10, 0.05), (10, 0.5), (10, 0.85), (14, 0.93), (26, 0.5), (26, 0.85), (64, 0.93)],
)
def test_the_incremental_evaluation_is_the_plain_one(probe, size, filled):
    board = random_position(Board(size), int(filled * size * size), seed=size)
    start = board.copy()
    moves = random_position(board, min(10, 200 // size), seed=1).moves[len(start.moves) :]
    check_trace(probe, start, moves, shipped_weights(size))


def test_the_longest_flips_with_any_weights(probe):
    """Four whole lines turn, each between empty cells."""
    cells = [(row, col) for row in range(64) for col in range(64)]
    star = {(row, col) for row, col in cells if 31 in (row, col) or row in (col, 62 - col)}
    ends = {cell for cell in star if {0, 63} & {*cell}}
    start = Board.from_cells(64, sorted(ends), sorted(star - ends - {(31, 31)}))
    check_trace(probe, start, [(31, 31)], random.Random(0).randbytes(len(shipped_weights(64))))


def test_only_a_side_that_holds_a_squeeze_is_greedy(probe):
    block = {(row, col) for row in range(1, 17) for col in range(7, 23)}
    core = sorted((row, col) for row, col in block if 1 < row < 16 and 7 < col < 22)
    shell, weights = sorted(block - {*core}), shipped_weights(30)
    squeezer, squeezed = Board.from_cells(30, core, shell), Board.from_cells(30, shell, core)
    own, other = (trace(probe, board, [], weights)[2] for board in (squeezer, squeezed))
    assert all(own.values())
    assert other == own | {"greed": 0}
    check_trace(probe, squeezer, [(0, 6)], weights)


def test_control_is_cheaper_once_the_corners_are_taken(probe):
    inside = [(row, col) for row in range(12) for col in range(1, 11)]
    corners = [(0, 0), (0, 11), (11, 0), (11, 11)]
    open_, settled = (
        trace(probe, Board.from_cells(12, inside, discs), [], shipped_weights(12))[2]["control"]
        for discs in ([*corners[:3], (5, 0)], corners)
    )
    assert open_ == pytest.approx(4 * settled, rel=0.02)
    assert settled > 0


def test_a_file_of_tables_alone_is_evaluated_by_them(probe):
    file, board = unpack(TABLES.read_bytes()), random_position(Board(20), 150, seed=0)
    tables, _, prices, [(_, found, _)] = trace(probe, board, [], as_played(file).payload)
    assert as_played(file).payload.startswith(file.payload)
    assert any(tables)
    assert not any([*prices.values(), *found])


def static_values(board):
    """Given one node, the search finishes depth 1: the evaluation after each move."""
    return {each.move: each.value for each in search(board, nodes=1).root_moves}


@pytest.mark.parametrize("mirror", [lambda row, col: (col, row), lambda row, col: (7 - row, col)])
def test_the_8x8_evaluation_is_the_same_in_the_other_colour_and_close_when_mirrored(mirror):
    """The network has only learned the symmetries."""
    seen, gaps = set(), []
    for plies in range(4, 49, 3):
        board = random_position(Board(), plies, seed=plies)
        black, white = ([mirror(*cell) for cell in board.cells(side)] for side in Side)
        values = static_values(Board.from_cells(8, black, white, board.turn))
        assert static_values(Board.from_cells(8, white, black, board.turn.opponent)) == values
        gaps += [abs(values[mirror(*move)] - own) for move, own in static_values(board).items()]
        seen.update(values.values())
    assert sum(gaps) < len(gaps)
    assert len(seen) > 50


def test_the_8x8_evaluation_predicts_the_exact_score():
    errors = scores = 0
    for board in (ending(8, 14, seed) for seed in range(10)):
        for move, value in static_values(board).items():
            board.push(move)
            exact = -solve(board).score
            board.pop()
            errors, scores = errors + (value - exact) ** 2, scores + exact**2
    assert errors < 0.2 * scores
