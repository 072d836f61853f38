"""The portable build and the AVX2 build are the same program."""

import os
import shutil
import subprocess
import sys

import pytest

import challenge
from challenge._games import GAMES
from tests.support import ROOT, effort, new_storage, play_on, random_position, size_of

# A size, and how many random moves leave a position that is quick to solve.
ENDGAMES = {"othello": (8, 44), "hex": (8, 44), "connect4": ((5, 4), 3)}


def python(*arguments, kernel, cwd=ROOT):
    environment = os.environ | {"CHALLENGE_KERNEL": kernel}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, cwd=cwd, capture_output=True, text=True
    )


def results():
    for game in GAMES.values():
        for side, nodes in [(8, 2000), (10, 300), (20, 40)]:
            size = size_of(game, side)
            for entry in game.entries.values():
                storages = [new_storage(nodes=effort(game, nodes), seed=seed) for seed in range(2)]
                yield play_on(game, game.new_board(size), [entry] * 2, storages).moves
            board = random_position(game.new_board(size), 30, seed=side)
            yield board.playouts(301, seed=side), board.perft(2 if game.territory else 3)
        if game.solve:
            size, plies = ENDGAMES[game.name]
            yield game.solve(random_position(game.new_board(size), plies, seed=2))


@pytest.mark.skipif(challenge.KERNEL != "avx2", reason="the AVX2 build is not in use")
def test_both_builds_give_the_same_moves_and_counts():
    program = (
        "import challenge, tests.test_builds as builds;"
        "print(*(game.entries['engine'].__module__ for game in builds.GAMES.values()));"
        "print(list(builds.results()))"
    )
    modules, portable = python("-c", program, kernel="portable").stdout.splitlines()
    assert modules == " ".join(f"challenge.{name}._portable" for name in GAMES)
    assert portable == str(list(results()))


def test_an_unknown_build_is_refused():
    assert "must be avx2 or portable" in python("-c", "import challenge", kernel="fast").stderr


def test_the_import_needs_no_third_party_package():
    program = "import challenge; print(challenge.othello.best_move(challenge.othello.Board(4)))"
    assert python("-S", "-c", program, kernel="").stdout.startswith("(")


def test_an_unbuilt_checkout_says_how_to_build_it(tmp_path):
    shutil.copytree(
        ROOT / "challenge", tmp_path / "challenge", ignore=shutil.ignore_patterns("*.so", "*.pyc")
    )
    assert (
        "pip install -e ." in python("-S", "-c", "import challenge", kernel="", cwd=tmp_path).stderr
    )
