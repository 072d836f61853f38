import io
import re

import pytest

import challenge
from challenge import Side
from challenge._cli import main
from challenge._opponent import LEVELS, Opponent
from challenge._play.painting import paint
from tests.records.support import WIPE_OUT, WITH_PASS, cells
from tests.support import ask, random_position


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def play(call, *lines, status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert main(["play", "--seed", "1", *call.split()]) == status
        return "".join(capsys.readouterr())

    return play


def saved(path="game.sgf"):
    return challenge.load(path)[0]


def test_a_typo_asks_again(play, game):
    typos = "f55", "[bold]x[/b]", "", "pass", "level 9", "undo", "save no/such/folder"
    out = play(f"{game.name} --save game.sgf", *typos, "F 5", "f5")
    assert out.count("Sorry") == 7
    assert "'[bold]x[/b]' is neither a move" in out
    assert "f5 is illegal: the cell is taken" in out
    assert (saved().moves[0], len(saved().moves)) == ((4, 5), 2)


def test_a_whole_game(play, game):
    everywhere = [f"{col}{row}" for row in "1234" for col in "abcd"] * 12
    out = play(f"{game.name} --size 4 --side white --level 1 --save game.sgf", *everywhere)
    assert saved().is_over()
    assert str(saved()) in out
    assert ("You win!" in out) == (saved().winner() == Side.SECOND)


def test_undo_hint_and_save(play, game):
    out = play(game.name, "f5", "undo", "hint", "d3", "save game.sgf", "quit", "undo", "save")
    hint = game.parse_move(re.search(r"Hint: (\w+)", out)[1], 64)
    assert hint in game.board().legal_moves()
    assert (saved().moves[0], len(saved().moves)) == ((2, 3), 2)
    assert "The moves were" not in out


def test_passes_are_played_and_undone_with_the_move(play, tmp_path):
    (tmp_path / "start.txt").write_text(WITH_PASS.partition(" c1")[0])
    out = play("othello --load start.txt --save game.sgf", "c1", "save passed.sgf", "undo")
    assert "The engine has no move" in out
    assert saved("passed.sgf").moves == cells(WITH_PASS)[:9]
    assert saved().moves == cells(WITH_PASS)[:7]


def test_a_finished_game_can_be_taken_back(play, tmp_path):
    (tmp_path / "game.txt").write_text(WIPE_OUT)
    out = play("othello --load game.txt --save game.txt --side black", "hint", "undo")
    assert "Sorry: the game is over" in out
    assert saved("game.txt").moves == cells(WIPE_OUT)[:-1]


def test_resuming_keeps_the_side(play, tmp_path):
    (tmp_path / "game.sgf").write_text("(;GM[11]PW[Player];B[a1];W[b1])")
    assert "You are White (H)" in play("hex --load game.sgf --save game.sgf", "resign")
    assert len(saved().moves) == 3
    assert "RE[B+R]" in (tmp_path / "game.sgf").read_text()


def test_another_file_is_replaced_only_on_request(play, tmp_path):
    (tmp_path / "hex.sgf").write_text("old")
    play("hex", "a1", "save", "n")
    assert "exists" in play("hex --save hex.sgf", status=2)
    assert (tmp_path / "hex.sgf").read_text() == "old"
    play("hex", "a1", "save", "y")
    assert saved("hex.sgf").moves[0] == (0, 0)


def test_ctrl_c_leaves_the_moves(play, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Opponent, "choose", interrupted)
    assert "The moves were: f5\n" in play("othello", "f5", status=130)


@pytest.mark.parametrize(
    "call",
    [
        "othello --size 9",
        "hex --side red",
        "hex --level 0",
        "hex --load two.txt",
        "hex --save game.ggf",
        "othello --load two.txt --save two.txt",
    ],
)
def test_a_wrong_call_is_one_line(play, tmp_path, call):
    (tmp_path / "two.txt").write_text("f5d6\nd3c5\n")
    assert play(call, status=2).count("\n") == 1


@pytest.mark.parametrize(("size", "columns"), [(8, 80), (8, 20), (30, 80), (64, 400)])
def test_each_piece_is_painted_under_its_column(game, size, columns):
    board = random_position(game.new_board(size), 40, 1)
    lines = paint(board, columns, with_moves=True).plain.splitlines()
    rows = [line for line in lines if re.match(r" *\d", line)]
    painted = [re.findall("[●·+]", row) for row in rows]
    assert [[symbol == "●" for symbol in row] for row in painted] == [
        [board[row, col] is not None for col in range(size)] for row in range(size)
    ]
    assert lines[size > 26].index("a") == re.search("[●·+]", rows[0]).start()


def test_the_beginner_level_can_be_beaten_by_a_greedy_player(game):
    wins = 0
    for seed in range(30):
        board, engine = game.new_board(8), Opponent(game, LEVELS["beginner"], seed)
        storage = bytearray(challenge.MEGABYTE)
        while not board.is_over():
            if board.turn == Side.FIRST:
                _, *move = ask(game, game.entries["greedy"], board, storage)
            else:
                move = engine.choose(board)
            board.push(move)
        wins += board.winner() == Side.FIRST
    assert wins >= 5
