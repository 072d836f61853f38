import json

import pytest

from challenge import hex, save
from challenge._cli import main
from challenge.othello import Board
from tests.support import ROOT

ENDGAMES = ROOT / "tests" / "othello" / "data"


def solve(capsys, *arguments):
    status = main(["solve", *map(str, arguments), "--storage", "1M"])
    output = capsys.readouterr()
    return status, output.out.splitlines(), output.err


@pytest.mark.parametrize(
    ("name", "options"), [("showing", []), ("empties-to-winner", ["--empties-to-winner"])]
)
def test_othello_under_both_counts(capsys, name, options):
    path = ENDGAMES / f"differ.{name}.obf"
    status, lines, _ = solve(capsys, "othello", path, "--json", *options)
    expected = [int(line.split(":")[1].strip(";")) for line in path.read_text().splitlines()]
    assert status == 0
    assert [json.loads(line)["score"] for line in lines] == expected


def test_a_forced_pass_and_a_finished_game(capsys, tmp_path):
    path = tmp_path / "ends.obf"
    path.write_text("# two endings\r\nOX-------------- X\r\nXX-------------- O\r\n", "utf-16")
    status, (first, second), _ = solve(capsys, "othello", path)
    assert status == 0
    assert first.startswith("1: Black to move, score -3, best move pass (")
    assert first.endswith("line pass c1")
    assert second.startswith("2: White to move, score -2, the game is over")


def test_hex_from_moves_and_from_a_record(capsys, tmp_path):
    board = hex.Board(3)
    board.push((0, 0))
    save(board, tmp_path / "game.sgf")
    (tmp_path / "game.txt").write_text("3 a1\n")
    for name in ("game.sgf", "game.txt"):
        status, [line], _ = solve(capsys, "hex", tmp_path / name)
        assert status == 0
        assert line.startswith("1: H to move, score +1, best move b2")


def test_a_position_out_of_time_does_not_stop_the_rest(capsys, tmp_path):
    save([Board(8), Board(12), Board.from_obf("XO" + "-" * 14 + " X")], tmp_path / "three.obf")
    status, lines, _ = solve(capsys, "othello", tmp_path / "three.obf", "--time-limit", "0.05")
    assert status == 3
    assert ["not solved" in line for line in lines] == [True, True, False]


@pytest.mark.parametrize(
    ("game", "text", "options", "cause"),
    [
        ("hex", "3 a1 a1", [], "line 1: a1 is illegal"),
        ("hex", "# nothing", [], "no position"),
        ("hex", "(;GM[2]SZ[8])", [], "holds Othello, not Hex"),
        ("hex", "3", ["--empties-to-winner"], "only for Othello"),
        ("othello", "12x12", [], "position 1: a position with 140 empty squares"),
        ("othello", "4x4", ["--time-limit", "0"], "above 0"),
    ],
)
def test_a_wrong_call_gets_one_line(capsys, tmp_path, game, text, options, cause):
    (tmp_path / "input").write_text(text)
    status, lines, error = solve(capsys, game, tmp_path / "input", *options)
    assert (status, lines, error.count("\n")) == (2, [], 1)
    assert cause in error
