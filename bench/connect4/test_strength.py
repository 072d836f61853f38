"""The Connect Four engine's matches: `pytest bench/connect4/test_strength.py -m match -s`."""

import time

import pytest

from bench.matches import play_match, wilson
from bench.openspiel import opponent
from challenge import connect4
from challenge._games import GAMES
from tests.support import ask, new_storage

pytestmark = pytest.mark.match


def test_against_openspiel():
    results, seconds, games = [], 0, set()
    for seed in range(100):
        bot, state = opponent("connect_four", seed)
        board, storage = connect4.Board(), new_storage(seed=seed)
        while not board.is_over():
            if board.turn == seed % 2:
                started = time.process_time()
                _, col = ask(GAMES["connect4"], connect4.ConnectFour, board, storage)
                seconds += time.process_time() - started
            else:
                col = bot.step(state)
            board.push(col)
            state.apply_action(col)
        results.append(0.5 if board.winner() is None else board.winner() == seed % 2)
        games.add(tuple(board.moves))
    print(
        f"\nagainst OpenSpiel's MCTSBot: {wilson(sum(results), 100)}, {sum(results[::2])} of them "
        f"moving first; {len(games)} distinct games, {seconds / 100:.2f} s a game"
    )
    assert sum(results) >= 90


@pytest.mark.parametrize("size", [(9, 7, 5), (20, 20, 5), (64, 64, 6)], ids=str)
def test_against_greedy(size):
    match = play_match("connect4", "engine", "greedy", size, 6)
    print(f"\n{size} against greedy: {match}")
    assert match.share >= 0.9
