import io
import os
import re

import pytest

from challenge import MEGABYTE, PASS, othello
from challenge._cli import main
from challenge._core.storage.pages import new_storage
from challenge._nboard import Server, serve
from challenge._nboard.game import TimedGame, move_name
from challenge._nboard.protocol import MAX_LINE_BYTES
from tests.othello.positions import ending

START = f"BO[8 {'-' * 27}O*------*O{'-' * 27} *]"
# After these Black must pass.
TO_A_PASS = ["D3", "C3", "B3", "B2", "F5", "A3", "A1", "C1"]


def set_game(moves=(), tags=""):
    played = "".join(f"{'BW'[ply % 2]}[{move}]" for ply, move in enumerate(moves))
    return f"set game (;GM[Othello]PB[a b]PW[c]{tags}TY[8]{START}{played};)"


def set_board(board):
    return set_game([move_name(move) for move in board.moves])


def board_after(*names):
    board = othello.Board()
    for name in names:
        board.push(othello.parse_move(name))
    return board


def finished_game():
    board = ending(8, 3, seed=2)
    while not board.is_over():
        board.push(board.legal_moves()[0])
    return board


@pytest.fixture
def talk(tmp_path):
    def answers(*lines, end="\n", **limits):
        path, output = tmp_path / "input", io.BytesIO()
        path.write_bytes(end.join(lines).encode())
        source = os.open(path, os.O_RDONLY)
        serve(Server(new_storage(MEGABYTE), **limits).obey, source, output)
        os.close(source)
        return output.getvalue().decode().splitlines()

    return answers


def fields(lines, first):
    return [line.split()[1:] for line in lines if line.split()[0] == first]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_session(talk, end):
    moves = ["F5", "F6", "D3/-1.5/0.2", "c5//1"]
    lines = talk("\ufeffnboard 2", set_game(moves), "set depth 6", "ping 1", "go", "learn", end=end)
    assert lines[:2] == ["set myname challenge", "pong 1"]
    assert re.fullmatch(r"search [A-H][1-8](-[A-H][1-8])* -?\d+\.\d\d 0 6", lines[2])
    assert re.fullmatch(r"nodestats \d+ [\d.]+", lines[3])
    move, score, seconds = lines[4].removeprefix("=== ").split("/")
    assert othello.parse_move(move) in board_after("f5", "f6", "d3", "c5").legal_moves()
    assert (score, float(seconds) >= 0, lines[5:]) == (lines[2].split()[2], True, ["learned"])


def test_go_does_not_play_its_move(talk):
    answers = fields(talk("set depth 1", "go", "go", "move f5", "D6", "go"), "===")
    boards = [othello.Board(), othello.Board(), board_after("f5", "d6")]
    for [answer], board in zip(answers, boards, strict=True):
        assert othello.parse_move(answer[:2]) in board.legal_moves()


@pytest.mark.parametrize("told", [["move PA//0.1"], ["move pa"], []])
def test_a_pass_may_be_told_or_left_out(talk, told):
    lines = talk("set depth 1", set_game(TO_A_PASS), "go", *told, "move E3", "go")
    assert lines[0] == "=== PA"
    assert lines[-1].startswith("=== ")


def test_hints_are_the_solvers_scores(talk):
    board, scores = ending(8, 9, seed=1), {}
    for move in board.legal_moves():
        after = board.copy()
        after.push(move)
        scores[move_name(move)] = -othello.solve(after).score
    lines = talk(set_board(board), "hint 3")
    hints = fields(lines, "search")[-3:]
    assert [float(score) for _, score, *_ in hints] == sorted(scores.values())[:-4:-1]
    assert all(
        (float(score), rest) == (scores[line[:2]], ["0", "100%"]) for line, score, *rest in hints
    )
    assert lines[-1] == "status"


def test_analyze_values_every_position_for_its_side_to_move(talk):
    board = finished_game()
    values = {
        int(made): float(value)
        for made, value in fields(talk("set depth 5", set_board(board), "analyze"), "analysis")
    }
    assert sorted(values) == list(range(len(board.moves) + 1))
    for _ in range(6):
        assert values[len(board.moves)] == othello.solve(board).score
        board.pop()


@pytest.mark.parametrize("command", ["go", "hint 1", "hint 4", "analyze"])
def test_a_ping_ends_a_search_that_would_take_days(talk, command):
    lines = talk("set depth 60", command, "ping 7")
    assert lines[-1] == "pong 7"
    assert len(fields(lines, "===")) == (command == "go")


@pytest.mark.parametrize(
    ("tags", "limits"), [("TI[0:00.2]", {}), ("", {"nodes": 99}), ("", {"seconds": 0.01})]
)
def test_the_clock_and_the_options_limit_a_deep_search(talk, tags, limits):
    assert fields(talk("set depth 60", set_game(tags=tags), "go", **limits), "===")


def test_the_clocks_run_down():
    game = TimedGame.from_ggf(set_game(["F5//1:00", "D6/2.0/1.5"], "TI[15:00//2:00]TW[1:00:00]"))
    game.play("C3/0/40")
    assert list(game.clocks.values()) == [800, 3598.5]
    assert PASS not in game.board.moves


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("move A1", "not a legal move"),
        ("move", "move"),
        ("set game (;GM[Othello];)", "BO"),
        (set_game(["F5"])[:-4], "cut short"),
        (set_game(["F5", "F5"]), "not a legal move"),
    ],
)
def test_after_a_bad_position_it_refuses_to_move_until_the_next(talk, command, words):
    lines = talk("set depth 1", command, "go", set_game(), "go")
    assert words in lines[0]
    assert lines[1].startswith("status the position is unknown")
    assert len(fields(lines, "===")) == 1


def test_what_it_does_not_know_is_ignored(talk):
    long = "ping " + "1" * 3 * MAX_LINE_BYTES
    assert talk("", "dance", "set contempt 5", long, "ping 2", "quit", "ping 3") == ["pong 2"]


def test_other_errors_go_to_the_status_line(talk):
    lines = talk("set depth deep", "hint 0", set_board(finished_game()), "go")
    assert [line.split()[:3] for line in lines] == [
        ["status", "the", word] for word in ("depth", "number", "game")
    ]


def test_the_command_checks_its_options(capsys):
    assert main(["nboard", "--nodes", "0"]) == 2
    assert "above 0" in capsys.readouterr().err
