"""When the engine passes and resigns against a person."""

from functools import partial

import pytest

from challenge import PASS, go
from challenge.go._api.etiquette import courteous_move
from tests.go.positions import HOPELESS, SEKI, SETTLED, UNTIDY, drawn, played

choose = partial(go.best_move, nodes=60)


@pytest.mark.parametrize("turn", [go.BLACK, go.WHITE])
@pytest.mark.parametrize("diagram", [SETTLED, UNTIDY, SEKI])
def test_it_passes_and_leaves_the_dead_stones_to_the_count(diagram, turn):
    assert courteous_move(drawn(diagram, turn, 30.5), choose, True) == PASS


def test_it_closes_its_border_before_it_passes():
    board = drawn("..XO... ..XO... ..XO... ..XO... ..XO... ..XO... .......", komi=0.5)
    assert courteous_move(board, choose, False) != PASS


def test_it_does_not_pass_into_a_count_that_only_its_dead_stones_win():
    walls = drawn("..XO..X ..XO... ..XO... ..XO... ..XO... ..XO... .......", go.WHITE, 0.5)
    board = played(walls, "pass")
    assert go.best_move(board, nodes=60) == PASS
    assert courteous_move(board, choose, False) != PASS


def test_it_does_not_pass_away_a_game_that_is_won_but_open():
    board = played(go.Board(7), "D4 E3 D3 D2 E4 C2 F3 G4 B3 B4 C3 C4 C5 D5 B5 C6 E5 pass")
    while not board.is_over():
        board.push(courteous_move(board, choose, False) if board.turn == go.BLACK else PASS)
    assert go.final_score(board) > 20


def test_it_resigns_only_a_hopeless_game_and_only_if_it_may():
    assert courteous_move(drawn(HOPELESS, komi=7.5), choose, True) is None
    assert courteous_move(drawn(HOPELESS, komi=7.5), choose, False) is not None
    assert courteous_move(drawn(HOPELESS, komi=-25.5), choose, True) is not None


def test_it_does_not_resign_a_handicap_game_at_the_start():
    board = go.Board.with_handicap(9, 9, komi=-40)
    assert courteous_move(board, choose, True) not in (None, PASS)


@pytest.mark.parametrize("seed", range(4))
def test_no_points_are_left_when_both_have_passed(seed):
    board = go.Board(7)
    while not board.is_over():
        board.push(courteous_move(board, partial(choose, seed=seed), False))
    counted = go.final_score(board)
    board.pop()
    board.pop()
    while not board.is_over():
        board.push(choose(board, nodes=500))
    assert abs(board.score() - counted) <= 1
