"""Levels from Python and in the arena, and the novices whose moves their lapses are."""

import random

import pytest

from challenge import PASS, arena, connect4, go, hex, othello
from challenge._core.levels import LADDER, Level
from challenge._games import GAMES
from tests.support import random_position


def novice_moves(name, board):
    return [GAMES[name].levels.novice_move(board, random.Random(seed)) for seed in range(60)]


@pytest.mark.parametrize("level", ["beginner", 2, "Medium"])
def test_a_level_plays_a_whole_game_and_repeats_it(game, level):
    board = game.new_board(4)
    while not board.is_over():
        move = game.best_move(board, level=level, seed=5)
        assert move == game.best_move(board, level=level, seed=5)
        board.push(move)


def test_full_is_the_engine_itself_and_a_limit_replaces_the_effort(game):
    board = random_position(game.new_board(8), 5, seed=1)
    assert game.best_move(board, level="full", nodes=40) == game.best_move(board, nodes=40)
    assert list(game.levels.table)[: len(LADDER)] == list(LADDER)
    assert game.levels["easy"].with_effort(None, 2) == Level(None, 2, game.levels["easy"].lapses)


@pytest.mark.parametrize("level", ["best", 0, 6, ""])
def test_an_unknown_level_lists_the_known(game, level):
    with pytest.raises(ValueError, match="1 to 5, or one of beginner, easy"):
        game.best_move(game.new_board(4), level=level)


def test_the_effort_may_depend_on_the_board():
    level, board = Level(nodes=lambda board: board.size), othello.Board(12)
    assert GAMES["othello"].levels.choose(board, level, 0, dict) == {"nodes": 12, "seconds": None}


def test_the_hex_novice_stays_by_the_stones_and_sees_a_win_in_one():
    board = hex.Board.from_cells(9, [(4, 4)], [(1, 1)])
    near = {(3, 4), (3, 5), (5, 3), (5, 4), (1, 0), (2, 0), (0, 2), (1, 2)}
    assert near >= set(novice_moves("hex", board)) > {(3, 4), (5, 4), (1, 0)}
    first, second = [(0, 0), (1, 0)], [(0, 1), (0, 2)]
    assert set(novice_moves("hex", hex.Board.from_cells(3, first, second, turn=0))) == {(2, 0)}
    assert set(novice_moves("hex", hex.Board.from_cells(3, first, second, turn=1))) == {(2, 0)}


def test_the_connect_four_novice_blocks_a_column_but_may_miss_a_diagonal():
    assert set(novice_moves("connect4", connect4.Board.from_moves("12121"))) == {0}
    diagonal = novice_moves("connect4", connect4.Board.from_moves("12233644347"))
    assert 20 < diagonal.count(3) < 55


def test_the_othello_novice_likes_to_turn_many_discs():
    board = othello.Board.from_cells(8, [(3, 1)], [(3, 2), (3, 3), (3, 4), (4, 1)])
    moves = novice_moves("othello", board)
    assert moves.count((3, 5)) > 4 * moves.count((5, 1)) > 0


def test_the_go_novice_answers_nearby_and_never_passes():
    board = go.Board(13)
    board.push((6, 6))
    moves = novice_moves("go", board)
    assert PASS not in moves
    assert sum(max(abs(row - 6), abs(col - 6)) == 1 for row, col in moves) > 30


def test_a_level_is_an_entry(game):
    size = game.new_board(5 if game.territory else 8).size
    played = arena.play_game(game.name, "engine:level=beginner", "engine:level=2", size=size)
    assert not played.forfeit
    assert game.board_after(size, played.moves).is_over()


@pytest.mark.parametrize(
    "spec", ["engine:level=best", "engine:level=easy,nodes=5", "random:level=1"]
)
def test_a_bad_level_is_no_entry(spec):
    with pytest.raises(arena.EntryError, match="level"):
        arena.play_game("hex", spec, "random")
