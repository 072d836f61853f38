"""Functions as entries, and sizes that no prototype takes."""

import random
import threading

import numpy as np
import pytest

from challenge import MEGABYTE, Side, arena
from challenge._games import GAMES
from challenge.arena._referee.players.any_size import _GREED
from tests.arena.support import STARTERS, gtp_entry, play

FIRST = arena.Agent("first", lambda board: board.legal_moves()[0])


def test_an_agent_gets_its_own_board_in_one_thread(game, tmp_path):
    threads = set()

    def choose(board):
        threads.add(threading.get_ident())
        move = board.legal_moves()[0]
        board.push(move)
        return np.array(move)[()]

    field = [arena.Agent("mine", choose), "random"]
    result = arena.tournament(game.name, field, sizes=[4], opening_plies=2, out=tmp_path)
    assert (result.tally("mine").forfeits, len(threads)) == (0, 1)
    assert arena.load(tmp_path).games == result.games
    field[0] = arena.Agent("mine", FIRST.choose)
    with pytest.raises(ValueError, match="mine has changed"):
        arena.tournament(game.name, field, sizes=[4], opening_plies=2, out=tmp_path)


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda board: 1 / 0, "raised ZeroDivisionError: division by zero"),
        (lambda board: None, "gave a malformed answer: None"),
        (lambda board: "a1", "gave a malformed answer: 'a1'"),
        (lambda board: (0, 0, 0), "gave a malformed answer"),
        (lambda board: (10**30, 0), "made an illegal move"),
        (lambda board: (0, 0), "made an illegal move: a1"),
        (lambda board: GAMES["hex"].best_move(board, seconds=999), "ran out of time"),
    ],
)
def test_an_agent_forfeits(choose, reason):
    game = play(arena.Agent("mine", choose), time_limit=0.02)
    assert (game.winner, game.forfeit[: len(reason)]) == (Side.SECOND, reason)
    assert ("1 / 0" in game.output) == ("raised" in reason)


def test_an_agent_may_play_itself_and_needs_a_name():
    assert arena.play_game("hex", FIRST, FIRST).players == ("first", "first-2")
    with pytest.raises(TypeError):
        arena.Agent(FIRST.choose, "first")
    with pytest.raises(ValueError, match="name"):
        arena.Agent(" ", FIRST.choose)


@pytest.mark.parametrize(("name", "size"), [("hex", 2), ("hex", 5), ("othello", 4), ("othello", 6)])
def test_small_boards(name, size, tmp_path):
    field = ["random", "greedy", "engine:nodes=20", "engine:seconds=0.01", FIRST]
    result = arena.tournament(name, field, sizes=[size], out=tmp_path)
    assert not any(game.forfeit for game in result.games)
    assert arena.load(tmp_path).games == result.games
    with pytest.raises(ValueError, match=f"{name} has the prototype's sizes: .* not {size}"):
        arena.tournament(name, [STARTERS / f"{name}.c", "random"], sizes=[8, size])


def test_a_gtp_engine_on_a_small_board():
    assert arena.play_game("hex", gtp_entry(), "greedy", size=4).forfeit is None


def test_a_board_that_is_too_large_for_the_engine():
    assert arena.play_game("connect4", "greedy", "random", size="70x3x4").winner == Side.FIRST
    with pytest.raises(arena.EntryError, match="the engine plays up to 64x64"):
        arena.play_game("connect4", "engine", "random", size="70x3x4")


@pytest.mark.parametrize("name", _GREED)
def test_greed_on_any_size_is_the_prototypes(name):
    game, rng = GAMES[name], random.Random(1)
    for _ in range(3):
        board, storage = game.new_board(8), bytearray(MEGABYTE)
        while not board.is_over():
            if board.turn == Side.SECOND:
                board.push(rng.choice(board.legal_moves()))
                continue
            last = board.moves[-1] if board.moves else game.no_move
            call = game.entries["greedy"], board.size, last, storage, not board.moves, Side.FIRST
            move = game.move_from(game.call(*call)[1:])
            worths = {each: _GREED[name](board, each) for each in board.legal_moves()}
            assert worths[move] == max(worths.values())
            board.push(move)
