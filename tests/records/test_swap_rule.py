import pytest

import challenge
from challenge import hex
from challenge._cli import main
from tests.hex.test_swap import after


@pytest.mark.parametrize("names", ["", "c1", "c1 swap", "c1 b2", "c1 swap b2 c1"])
def test_sgf_keeps_the_rule_and_a_link_the_position(tmp_path, names):
    board, path = after(5, names), tmp_path / "game"
    challenge.save(board, path)
    (loaded,) = challenge.load(path)
    assert (loaded, loaded.moves, loaded.swap) == (board, board.moves, True)
    assert ("W[swap-pieces]" in path.read_text()) == ("swap" in names)
    challenge.save(board, path, format="link")
    (loaded,) = challenge.load(path, swap=True)
    assert (loaded, loaded.moves) == (board, board.moves)


@pytest.mark.parametrize("text", ["(;GM[11]SZ[5];B[c1];W[swap-pieces];B[b2])", "5 c1 swap b2"])
def test_other_records_have_the_rule_on_request(tmp_path, text):
    (path := tmp_path / "game").write_text(text)
    (plain,), (ruled,) = challenge.load(path), challenge.load(path, swap=True)
    assert (plain.swap, plain.moves) == (False, [(1, 1)])
    assert (ruled, ruled.moves) == (plain, [(0, 2), hex.SWAP, (1, 1)])


def test_a_swap_of_sides_uses_up_the_rule(tmp_path):
    (path := tmp_path / "game").write_text("(;GM[11]SZ[5];B[c1];W[swap-sides])")
    assert challenge.load(path, swap=True) == [after(5, "c1", swap=False)]


def test_comments_stay_with_their_moves(tmp_path):
    game = challenge.records.GameRecord(after(5, "c1 swap b2"), comments={1: "Bold.", 2: "Mine."})
    challenge.records.save(game, tmp_path / "game")
    assert list(challenge.records.read(tmp_path / "game")) == [game]


def test_solve_takes_the_rule(capsys):
    assert main(["solve", "hex", "3 b2", "--swap", "--all-moves"]) == 0
    assert "score +1, best move swap" in capsys.readouterr().out
    assert main(["solve", "connect4", "4453", "--swap"]) == 2
