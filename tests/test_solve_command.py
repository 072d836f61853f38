import json

import pytest

from challenge import connect4, hex, save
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
    (tmp_path / "game.txt").write_text("An easy one\n3 a1\n")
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
        ("hex", "3 a1 a1", [], "move 2 (a1) is illegal"),
        ("hex", "# nothing", [], "no game"),
        ("hex", "(;GM[2]SZ[8])", [], "holds Othello, not Hex"),
        ("connect4", "44\n48", [], "game 2 (line 2): move 2 (8) is illegal"),
        ("connect4", "4", ["--size", "16x8"], "cols * (rows + 1) <= 128"),
        ("hex", "3", ["--size", "4"], "has size 3, not 4"),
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


LATE = "2252576253462244111563365343671351441"


def test_connect_four_from_a_string_or_a_file(capsys, tmp_path):
    (tmp_path / "set").write_text(f"A test set\r\n{LATE} -1\r\n4x4 1122 0\r\n", "utf-16")
    status, lines, _ = solve(capsys, "connect4", tmp_path / "set", "--json")
    assert (status, [json.loads(line)["score"] for line in lines]) == (0, [-1, 0])
    assert solve(capsys, "connect4", LATE)[1][0].startswith(
        "1: Yellow to move, score -1, best move"
    )
    status, [line], _ = solve(capsys, "connect4", "1 1", "--size", "3x3x3", "--json")
    assert (
        json.loads(line)["score"] == connect4.solve(connect4.Board.from_moves("11", 3, 3, 3)).score
    )


def test_a_pasted_score_is_never_played_as_a_column(capsys):
    assert solve(capsys, "connect4", f"{LATE} -1")[1][0].startswith("1: Yellow to move, score -1")
    status, lines, error = solve(capsys, "connect4", "4x4 1122 3")
    assert (status, lines) == (2, [])
    assert "may end in a column or in a score" in error


def test_every_column_is_scored(capsys):
    _, (best, each), _ = solve(capsys, "connect4", "4x2x3 1122", "--all-moves")
    assert best.startswith("1: Red to move, score +2, best move 3 ")
    assert each == "   3: +2, 4: +0"
    _, [line], _ = solve(capsys, "connect4", "4x2x3 1122", "--all-moves", "--json")
    assert json.loads(line)["moves"] == [{"move": 2, "score": 2}, {"move": 3, "score": 0}]


@pytest.mark.parametrize(("game", "text"), [("othello", "4x4 b1"), ("hex", "3 a1 b2 a2 c3")])
def test_the_best_of_all_moves_has_the_positions_score(capsys, tmp_path, game, text):
    (tmp_path / "input").write_text(text)
    plain, each = (
        json.loads(solve(capsys, game, tmp_path / "input", "--json", *more)[1][0])
        for more in ([], ["--all-moves"])
    )
    assert plain["score"] == each["score"] == max(move["score"] for move in each["moves"])


def test_the_time_limit_is_for_all_moves(capsys):
    assert solve(capsys, "connect4", "9x7", "--all-moves", "--time-limit", "0.02")[0] == 3
