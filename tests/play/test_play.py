import io
import re
from pathlib import Path

import pytest

import challenge
from challenge import Side
from challenge._cli import main
from challenge._opponent import Opponent
from challenge._play.painting import paint
from tests.go.positions import HOPELESS, drawn
from tests.records.support import WIPE_OUT, WITH_PASS, cells
from tests.support import ask, moves_near, name_of, random_position, size_of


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


@pytest.mark.parametrize("name", ["othello", "hex"])
def test_a_typo_asks_again(play, name):
    typos = "f55", "[bold]x[/b]", "", "pass", "level 9", "undo", "save no/such/folder"
    out = play(f"{name} --save game.sgf", *typos, "F 5", "f5")
    assert out.count("Sorry") == 7
    assert "'[bold]x[/b]' is neither a move" in out
    assert "f5 is illegal: the cell is taken" in out
    assert (saved().moves[0], len(saved().moves)) == ((4, 5), 2)


def test_a_whole_game(play, game):
    everywhere = [*(name_of(game, move, 4) for move in moves_near(game, range(4))), "pass"] * 20
    out = play(f"{game.name} --size 4 --side second --level 1 --save game.sgf", *everywhere)
    assert saved().is_over()
    assert str(saved()) in out
    has_won = (
        challenge.go.final_score(saved()) < 0 if game.territory else saved().winner() == Side.SECOND
    )
    assert ("You win!" in out) == has_won


def test_undo_hint_and_save(play, game):
    board = game.new_board(6)
    first, second = (name_of(game, move, 6) for move in board.legal_moves()[:2])
    lines = first, "undo", "hint", second, "save game.sgf", "quit", "undo", "save"
    out = play(f"{game.name} --size 6", *lines)
    hint = game.notation.parse_move(re.search(r"Hint: (\w+)", out)[1], board.size)
    assert hint in board.legal_moves()
    assert (saved().moves[0], len(saved().moves)) == (board.legal_moves()[1], 2)
    assert "The moves were" not in out


def test_redo_brings_back_each_undo_until_another_move(play):
    start = "hex --size 5 --level 1 --save game.sgf"
    play(start, "a1", "a5")
    whole = saved().moves
    assert len(whole) == 4
    for lines, plies, refusals in [
        ("undo undo redo", 2, 0),
        ("undo undo redo level_5 redo redo", 4, 1),
        ("undo undo a1 redo", 2, 1),
    ]:
        Path("game.sgf").unlink()
        out = play(start, "a1", "a5", *(line.replace("_", " ") for line in lines.split()))
        assert (saved().moves, out.count("Sorry")) == (whole[:plies], refusals)


def test_redo_resigns_again(play):
    assert play("hex --size 5", "resign", "undo", "redo").count("You resigned.") == 2


def test_a_hint_has_the_value(play):
    assert re.search(r"Hint: \w+ \(a proved loss; score -8\)", play("othello --size 4", "hint"))
    assert re.search(r"Hint: \d \(value [-+]0.\d\d, so a \d+% chance\)", play("connect4", "hint"))


def test_passes_are_played_and_undone_with_the_move(play, tmp_path):
    (tmp_path / "start.txt").write_text(WITH_PASS.partition(" c1")[0])
    out = play("othello --load start.txt --save game.sgf", "c1", "save passed.sgf", "undo")
    assert "The engine has no move" in out
    assert saved("passed.sgf").moves == cells(WITH_PASS)[:9]
    assert saved().moves == cells(WITH_PASS)[:7]


def test_go_with_a_handicap_and_a_pass_taken_back(play):
    out = play("go --size 9 --handicap 3 --save game.sgf", "help", "pass", "undo", "I3", "J1")
    assert "two in a row end the game" in out
    assert "no column I" in out
    assert saved().root() == challenge.go.Board.with_handicap(9, 3, 0.5 + 3)
    assert "RU[Chinese]KM[0.5]HA[3]" in Path("game.sgf").read_text().replace("\n", "")
    assert (saved().moves[1], len(saved().moves)) == ((8, 8), 3)


def test_connect_four_by_its_colours(play):
    out = play("connect4 --size 9x7x5 --side yellow --save game.txt", "10", "9")
    assert "You are Yellow." in out
    assert "columns are 1 to 9" in out
    assert (saved("game.txt").size, saved("game.txt").moves[1]) == ((9, 7, 5), 8)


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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("game.sgf", "(;GM[2];B[f5]C[the usual])"),
        ("game.sgf", "(;GM[2](;B[f5])(;B[d3]))"),
        ("game.sgf", "(;GM[2]PB[Ann];B[f5])"),
        ("game.sgf", "(;GM[2]DT[2025-01-01]PB[Player];B[f5])"),
        ("game.sgf", "(;GM[2]RE[B+R];B[f5])"),
        ("game.sgf", "(;GM[2];B[f5];AB[a1];W[d6])"),
        ("game.sgf", "From Ann\n(;GM[2];B[f5])"),
        ("game.ggf", "(;GM[Othello]TY[8]B[f5//1.5];)"),
        ("game.txt", "f5d6 # the usual"),
        ("game.txt", "(;GM[2]PB[Player];B[f5])"),
        ("game.obf", "-----OX--XO----- X; b1:+2;"),
        ("game.obf", "f5d6c3d3"),
        ("game.sgf", "(;GM[2];B[f5];W[d6];PL[W])"),
        ("game.sgf", "(;GM[2]CN[5];B[f5])"),
    ],
)
def test_nothing_in_a_loaded_file_is_lost(play, name, text):
    Path(name).write_text(text)
    Path(f"link{name}").symlink_to(name)
    for path in (name, f"link{name}"):
        assert f"{path}: it has names" in play(f"othello --load {name} --save {path}", status=2)
    assert "would be lost" in play(f"othello --load {name}", f"save {name}", "y")
    assert Path(name).read_text() == text


@pytest.mark.parametrize(
    "nodes", ["RU[Japanese]HA[2]KM[0.5];B[cg];B[gc];W[ee]", ";B[ee];W[cc];PL[W]", "HA[1];B[ee]"]
)
def test_a_handicap_and_a_turn_are_not_lost(play, nodes):
    Path("game.sgf").write_text(text := f"(;GM[1]SZ[9]{nodes})")
    assert "would be lost" in play("go --load game.sgf --save game.sgf", status=2)
    assert Path("game.sgf").read_text() == text


def test_a_handicap_that_is_set_up_goes_on_in_its_file(play):
    Path("game.sgf").write_text("(;SZ[9]RU[Japanese]HA[2]KM[0.5]AB[cg][gc];W[ee])")
    play("go --load game.sgf --save game.sgf")
    assert "RU[Japanese]KM[0.5]HA[2]" in Path("game.sgf").read_text().replace("\n", "")


@pytest.mark.parametrize("name", ["game.sgf", "game.ggf", "game.txt", "game.obf"])
def test_a_saved_game_goes_on_in_its_file(play, name):
    play(f"othello --save {name}", "f5")
    move = challenge.othello.format_move(saved(name).legal_moves()[0])
    play(f"othello --load {name} --save {name} --level 1", move)
    assert sum(saved(name).discs()) == 8


def test_a_result_stays_until_the_game_goes_on(play):
    play("hex --size 5 --save game.sgf", "a1", "resign")
    before = Path("game.sgf").read_text()
    play("hex --load game.sgf --save game.sgf")
    assert Path("game.sgf").read_text() == before
    play("hex --load game.sgf --save game.sgf", "undo")
    assert "RE[" not in Path("game.sgf").read_text()


def test_dead_stones_do_not_decide_the_winner(play):
    walls = "AB[ca:cg][ab][bb][af][bf][fd]AW[da:dg][eb:gb][ef:gf]"
    Path("start.sgf").write_text(f"(;SZ[7]KM[0.5]{walls};B[];W[])")
    out = play("go --load start.sgf --side white --save game.sgf")
    assert "White wins: Black 21, White 28.5. You win!" in out
    assert "RE[W+7.5]" in Path("game.sgf").read_text()


def test_the_engine_resigns_a_hopeless_game_of_go(play):
    challenge.save([drawn(HOPELESS)], "start.sgf")
    assert "The engine resigns. You win!" in play("go --load start.sgf --side white --save a.sgf")
    assert "RE[W+R]" in Path("a.sgf").read_text()
    assert "resigns" not in play("go --load start.sgf --side white --no-resign")


def test_a_hint_does_not_count_dead_stones_as_alive(play):
    walls = "AB[ca:cg][ab][bb][af][bf][fd]AW[da:dg][eb:gb][ef:gf]"
    Path("a.sgf").write_text(f"(;SZ[7]KM[-3.5]{walls};W[])")
    out = play("go --load a.sgf --side black", "hint")
    assert "Hint:" in out
    assert "proved" not in out


def test_errors_name_the_file(play):
    Path("big.txt").write_text("65x6 1")
    assert "big.txt: the engine plays up to" in play("connect4 --load big.txt", status=2)
    assert "Sorry: a.svg: a record's suffix" in play("hex", "save a.svg")


def test_another_file_is_replaced_only_on_request(play, tmp_path):
    (tmp_path / "hex.sgf").write_text("old")
    play("hex", "a1", "save", "n")
    assert "exists" in play("hex --save hex.sgf", status=2)
    assert (tmp_path / "hex.sgf").read_text() == "old"
    play("hex", "a1", "save", "y")
    assert saved("hex.sgf").moves[0] == (0, 0)


def test_ctrl_c_leaves_the_moves(play, monkeypatch):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(Opponent, "choose", interrupted)
    assert "The moves were: f5\n" in play("othello", "f5", status=130)


@pytest.mark.parametrize(
    "call",
    [
        "othello --size 9",
        "hex --side red",
        "hex --komi 1",
        "go --handicap 10",
        "go --komi nan",
        "go --size 9x7",
        "connect4 --size 65x6",
        "hex --level 0",
        "hex --load two.txt",
        "hex --save game.ggf",
        "hex --save game.html",
        "othello --load two.txt --save two.txt",
    ],
)
def test_a_wrong_call_is_one_line(play, tmp_path, call):
    (tmp_path / "two.txt").write_text("f5d6\nd3c5\n")
    assert play(call, status=2).count("\n") == 1


@pytest.mark.parametrize(("size", "columns"), [(8, 80), (8, 20), (30, 80), (64, 400)])
def test_each_piece_is_painted_under_its_column(game, size, columns):
    board = random_position(game.new_board(size_of(game, size)), 40, 1)
    size = board.shape[0]
    lines = paint(board, columns, with_moves=True).plain.splitlines()
    rows = [line for line in lines if re.search("[●·+]", line)]
    painted = [re.findall("[●·+]", row) for row in rows]
    assert [[symbol == "●" for symbol in row] for row in painted] == [
        [board[row, col] is not None for col in range(size)] for row in range(size)
    ]
    heading = lines[len(game.notation.column_name(size - 1)) - 1]
    assert heading.index(game.notation.column_name(0)) == re.search("[●·+]", rows[0]).start()


def test_the_beginner_level_can_be_beaten_by_a_greedy_player(game):
    wins = 0
    for seed in range(30):
        board, engine = game.new_board(8), Opponent(game, game.levels["beginner"], seed)
        storage = bytearray(challenge.MEGABYTE)
        while not board.is_over():
            if board.turn == Side.FIRST:
                move = game.move_from(ask(game, game.entries["greedy"], board, storage)[1:])
            else:
                move = engine.choose(board)
            board.push(move)
        wins += board.winner() == Side.FIRST
    assert wins >= 5


def test_the_engine_swaps_and_the_game_goes_on_from_its_file(play):
    out = play("hex --size 7 --swap --level hard --save game.sgf", "d3", "swap", "help")
    assert "The engine swaps: your stone is now its own, on c4." in out
    assert "swap is illegal: only the second move can be a swap" in out
    assert saved().moves == [(2, 3), challenge.hex.SWAP]
    play("hex --load game.sgf --save game.sgf", "undo")
    assert saved() == challenge.hex.Board(7, swap=True)


def test_the_person_swaps(play):
    out = play("hex --size 4 --swap --side second --save game.sgf", "hint", "Swap")
    assert "You may type swap" in out
    assert (saved().moves[1], len(saved().moves)) == (challenge.hex.SWAP, 3)
    assert "no swap rule" in play("hex --size 4 --side second", "swap")
    assert "only for Hex" in play("othello --swap", status=2)
