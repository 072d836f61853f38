"""The recipe for Othello's 8 x 8 patterns."""

import numpy as np
import pytest

from challenge._core.binding.board import search
from challenge.othello import Board, solve
from challenge.training.othello.patterns import OthelloPatternsRecipe
from tests.support import random_position
from tests.training.recipes.support import fitted, load_kernel, losses, model_of, shipped

torch = pytest.importorskip("torch")

SHIPPED = shipped("othello", "patterns")
RECIPE = OthelloPatternsRecipe(games=30, nodes=1, steps=40, batch=256, rate=0.1)


@pytest.fixture(autouse=True)
def _kernel():
    load_kernel("othello/pattern_features")


def bitboards(board):
    sides = board.turn, board.turn.opponent
    return [sum(1 << 8 * row + col for row, col in board.cells(side)) for side in sides]


def test_the_model_of_the_shipped_file_is_the_engines_evaluation():
    """Given one node, the search finishes depth 1: the evaluation after each move."""
    boards, expected = [], []
    for plies in range(0, 46, 5):
        board = random_position(Board(), plies, seed=plies)
        for each in search(board, nodes=1).root_moves:
            board.push(each.move)
            boards.append(bitboards(board))
            expected.append(-each.value)
            board.pop()
    entries, stages = load_kernel("othello/pattern_features").observe(boards)
    batch = {"entries": torch.tensor(entries.astype(int)), "stages": torch.tensor(stages)}
    values, _ = model_of(RECIPE, SHIPPED)(batch)
    assert values.tolist() == pytest.approx(expected, abs=1 / 60)


def test_a_quadrant_counts_its_own_squares():
    """Empty squares, moves and replies, up to 11, 4 and 4, as the digits of its entry."""
    observe = load_kernel("othello/pattern_features").observe
    [full] = observe([[2**64 - 1, 0]])[0].astype(int)
    for plies in range(10, 56, 5):
        board = random_position(Board(), plies, seed=plies)
        mine, theirs = board.cells(board.turn), board.cells(board.turn.opponent)
        empty = {divmod(at, 8) for at in range(64)} - {*mine, *theirs}
        moves = [Board.from_cells(8, mine, theirs, side).legal_moves() for side in (0, 1)]
        [entries] = observe([bitboards(board)])[0] - full
        for quadrant, entry in enumerate(entries[-4:]):
            counts = [
                sum((row // 4, col // 4) == divmod(quadrant, 2) for row, col in cells)
                for cells in (empty, *moves)
            ]
            assert entry == np.minimum(counts, [11, 4, 4]) @ [25, 5, 1]


def test_the_shipped_file_quantises_back_to_itself():
    assert RECIPE.quantise(model_of(RECIPE, SHIPPED)) == SHIPPED


def test_the_values_of_endings_are_exact():
    samples, checked = OthelloPatternsRecipe(games=6, nodes=1).play(SHIPPED, 1, 0), 0
    for sides, value in zip(samples["board"].tolist(), samples["value"], strict=True):
        cells = [[divmod(at, 8) for at in range(64) if side >> at & 1] for side in sides]
        if sum(map(len, cells)) >= 52:
            assert value == pytest.approx(solve(Board.from_cells(8, *cells, 0)).score)
            checked += 1
    assert checked > 30


def test_a_short_fit_lowers_the_loss_on_other_games():
    held_out = OthelloPatternsRecipe(games=15, nodes=1).play(SHIPPED, 1, 1)
    after = model_of(RECIPE, fitted(RECIPE, RECIPE.play(SHIPPED, 1, 2)))
    before = losses(RECIPE, model_of(RECIPE), held_out)
    assert losses(RECIPE, after, held_out)["value"] < 0.8 * before["value"]


def test_weights_for_other_sizes_are_refused():
    with pytest.raises(ValueError, match="cannot start from OTHELLO_CONTROL"):
        model_of(RECIPE, shipped("othello", "frontier"))
