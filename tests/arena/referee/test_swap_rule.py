import json
import sys

import pytest

import challenge
from challenge import arena, hex
from challenge._cli import main
from challenge.hex import SWAP

ENGINE = "engine:nodes=60"


def assert_sound(game):
    board = hex.Board(game.size, swap=True)
    for move in game.moves:
        board.push(move)
    assert (game.forfeit, board.winner()) == (None, game.winner)


@pytest.mark.parametrize("size", [5, 8])
@pytest.mark.parametrize("opening", [[], [(3, 3)], [(1, 3), SWAP], [(1, 3), SWAP, (2, 2)]])
def test_the_built_in_entries_play_on(size, opening):
    for pair in (("greedy", ENGINE), (ENGINE, "random"), ("engine:level=easy", "greedy")):
        assert_sound(arena.play_game("hex", *pair, size=size, swap=True, opening=opening))


@pytest.mark.parametrize("engine", [ENGINE, "engine:seconds=0.2"])
def test_the_engine_keeps_its_own_edges_after_a_swap(engine):
    swapper = arena.Agent("swapper", lambda board: board.legal_moves()[-1])
    as_first = arena.play_game("hex", engine, swapper, size=8, swap=True)
    as_second = arena.play_game("hex", "random", engine, size=8, swap=True, opening=[(4, 3)])
    assert (as_first.moves[1], as_first.winner) == (SWAP, hex.VERTICAL)
    assert (as_second.moves[1], as_second.winner) == (SWAP, hex.HORIZONTAL)


def test_gtp_engines_swap_and_are_swapped():
    ours = f"gtp:{sys.executable} -m challenge gtp hex --nodes 300"
    game = arena.play_game("hex", f"a={ours}", f"b={ours}", size=5, swap=True, opening=[(1, 3)])
    assert_sound(game)
    assert (game.moves[1], game.winner) == (SWAP, hex.HORIZONTAL)


def test_a_folder_keeps_the_rule(tmp_path):
    out, openings, saved = tmp_path / "out", tmp_path / "openings.txt", tmp_path / "games.sgf"
    openings.write_text("8 c2 swap\n")
    command = ["tournament", "hex", "random", "greedy", "--out", out, "--openings", openings]
    assert main([*map(str, command), "--swap"]) == 0
    assert json.loads((out / "contest.json").read_text())["format"] == 2
    assert main(["show", str(out), "-o", str(saved)]) == 0
    assert main(["replay", str(out), "--game", "1"]) == 0
    games = arena.load(out).games
    assert [tuple(each.moves) for each in challenge.load(saved)] == [each.moves for each in games]
    assert all(game.moves[1] == SWAP for game in games)


def test_a_folder_does_not_mix_the_rules(tmp_path):
    arena.tournament("hex", ["random", "greedy"], sizes=[8], out=tmp_path)
    with pytest.raises(ValueError, match="swap: False there, True here"):
        arena.tournament("hex", ["random", "greedy"], sizes=[8], out=tmp_path, swap=True)


def test_what_has_no_swap_is_refused(tmp_path):
    (entry := tmp_path / "bot.py").write_text("def Hex(*arguments): pass\n")
    with pytest.raises(ValueError, match="the prototype has none"):
        arena.tournament("hex", ["random", entry], swap=True)
    with pytest.raises(ValueError, match="only for Hex"):
        arena.tournament("go", swap=True)
