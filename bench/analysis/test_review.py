"""What `challenge review` takes by default: `pytest bench/analysis/test_review.py -m match -s`."""

import resource
import subprocess
import sys
import time

import pytest

import challenge
from challenge._games import GAMES

# The size, the nodes a move of the weak players whose game is reviewed, and how many games.
PLAYERS = {
    "othello": (8, 200, 3),
    "connect4": (None, 100, 1),
    "hex": (11, 15, 1),
    "go": (9, 150, 1),
}


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@pytest.mark.match
@pytest.mark.parametrize("name", PLAYERS)
def test_the_whole_command(name, tmp_path):
    game, (size, nodes, count) = GAMES[name], PLAYERS[name]
    for seed in range(count):
        board = game.new_board(size)
        board.push(board.legal_moves()[seed])
        while not board.is_over():
            board.push(game.best_move(board, nodes=nodes << seed, seed=seed))
        challenge.save(board, tmp_path / "game.sgf")
        words = "review", tmp_path / "game.sgf", "-o", tmp_path / "game.html"
        wall, cpu = time.monotonic(), children_seconds()
        subprocess.run([sys.executable, "-m", "challenge", *words], check=True, capture_output=True)
        print(
            f"\n{name}, {len(board.moves)} moves: {children_seconds() - cpu:.1f} s of CPU, "
            f"{time.monotonic() - wall:.1f} s on the clock, "
            f"a page of {(tmp_path / 'game.html').stat().st_size // 1000} kB"
        )
