import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from challenge import PASS, Side, hex
from challenge._cli import main
from tests.gtp.support import Controller
from tests.records.support import WIPE_OUT, WITH_PASS, cells, othello_game
from tests.support import GRHINO, ROOT, needs_grhino


def test_framing():
    sent = b"\n# note\n7\tprotocol_version # two\r\nna\x01me\n8 \xff\n9\nundo 1\nquit\nname\n"
    assert Controller("hex").raw(sent) == (
        "=7 2\n\n= challenge\n\n?8 unknown command\n\n?9 unknown command\n\n"
        "? syntax error: wrong number of arguments\n\n= \n\n"
    )


def test_the_required_commands_are_known(game):
    ask = Controller(game.name)
    required = "protocol_version name version known_command list_commands quit boardsize "
    required += "clear_board komi play genmove"
    assert set(required.split()) <= set(ask("list_commands").split())
    assert (ask("known_command undo"), ask("known_command x")) == ("= true", "= false")


def test_a_whole_game_and_back(game):
    ask, board = Controller(game.name), game.new_board(6)
    assert ask("boardsize 6 6") == "="
    if game.territory:  # so that the game is played out, and the board alone tells the winner
        ask("kgs-rules tromp-taylor")
    assert (ask("final_score") == "? cannot score") == (game.territory is None)
    while not board.is_over():
        colour = ("Black", "W")[board.turn]
        advice = ask(f"reg_genmove {colour}")
        assert ask.board == board
        assert game.notation.parse_move(advice[2:], board.size) in board.legal_moves()
        board.push(game.notation.parse_move(ask(f"genmove {colour}")[2:], board.size))
    assert ask("showboard") == f"= \n{board}"
    assert ask("final_score")[2] == {Side.FIRST: "B", Side.SECOND: "W", None: "0"}[board.winner()]
    while board.moves:
        board.pop()
        assert (ask("undo"), ask.board) == ("=", board)
    assert ask("undo") == "? cannot undo"


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("boardsize 1025", "unacceptable size"),
        ("boardsize 8 10", "unacceptable size"),
        ("boardsize x", "syntax error"),
        ("play b z99", "illegal move"),
        ("play w f5", "illegal move"),
        ("play w pass", "illegal move"),
        ("play red a1", "syntax error"),
        ("play w 55", "syntax error"),
        ("komi nan", "syntax error"),
        ("time_settings 1e99 0 0", "syntax error"),
        ("kgs-time_settings fischer 1 1", "syntax error"),
        ("set_game Amazons", "unsupported game"),
        ("loadsgf -", "cannot load file: -: No such file"),
        ("savesgf no/such/folder", "cannot open file: no/such/folder: No such file"),
    ],
)
@pytest.mark.parametrize("name", ["othello", "hex"])
def test_a_failure_changes_nothing(name, line, answer):
    ask = Controller(name)
    ask.play("f5")
    assert ask(line).startswith(f"? {answer}")
    assert ask.board.moves == cells("f5")


@pytest.mark.parametrize("written", ["PASS", "-"])
def test_othello_passes_may_be_sent_or_left_out(written):
    ask = Controller("othello")
    ask.play(WITH_PASS.replace("pass", written))
    assert ask.board.moves == cells(WITH_PASS)
    ask("undo")
    assert len(ask.board.moves) == (8 if written == "-" else 9)


def test_othello_genmove_at_a_pass_and_at_the_end():
    ask = Controller("othello")
    ask.play(WITH_PASS.partition("pass")[0])
    assert (ask("reg_genmove b"), ask("genmove w")[0]) == ("= pass", "=")
    assert ask.board.moves[-2] == PASS
    ask("clear_board")
    assert ask("genmove w").startswith("?")
    ask.play(WIPE_OUT)
    assert (ask("genmove w"), ask("play b pass")) == ("= pass", "=")
    assert ask("final_score") == "= B+13"
    assert (ask("undo"), ask("undo"), ask.board.is_over()) == ("=", "=", True)


def test_hex_stones_in_any_order():
    ask = Controller("hex", 3)
    for cell in ("a1", "b1", "c1"):
        ask(f"play white {cell}")
    assert (ask("final_score"), ask("genmove b")) == ("= W+", "= resign")
    ask("undo")
    assert ask.board.cells(Side.SECOND) == cells("a1 b1")
    assert (ask("play b resign"), ask("final_score")) == ("=", "= W+R")


@pytest.mark.parametrize(
    ("swap", "reply", "black", "white"),
    [
        ("swap-pieces", "b", "b2", "a3"),
        ("swap-sides", "w", "c1", "b2"),
        ("swap-pieces", "w", "c1", "b2"),
    ],
)
def test_hex_swaps(swap, reply, black, white):
    ask = Controller("hex")
    ask.play(f"c1 {swap}")
    ask(f"play {reply} b2")
    assert [ask.board.cells(side) for side in Side] == [cells(black), cells(white)]
    assert ask("play w swap-pieces") == "? illegal move"
    assert (ask("undo"), ask("undo"), ask.board.moves) == ("=", "=", cells("c1"))


def test_column_i():
    plain, go = Controller("hex", 30), Controller("hex", 9, skip_i=True)
    plain.play("I1 ad30")
    go.play("J1")
    assert (plain.board.moves, go.board.moves) == ([(0, 8), (29, 29)], [(0, 8)])
    assert (go("play w i2"), go("boardsize 26")) == ("? illegal move", "? unacceptable size")
    assert go("all_legal_moves").endswith("h9 j9")


def test_goguis_board_agrees_with_its_coordinates():
    ask = Controller("othello", 4)
    ask.play("b1")
    assert ask("gogui-rules_board") == "= . . . .\n. X O .\n. X X .\n. X . ."
    assert ask("gogui-rules_legal_moves") == "= A1 C1 A3"
    assert ask("gogui-rules_side_to_move") == "= white"


@pytest.mark.parametrize("name", ["othello", "hex", "go"])
def test_gogui_finds_just_the_legal_moves(name):
    """As its GenericBoard.isLegalMove does, with the names that its GoPoint has."""
    ask = Controller(name, 10, skip_i=True)
    listed = ask("gogui-rules_legal_moves")
    for point in (f"{col}{row}" for col in "ABCDEFGHJK" for row in range(1, 11)):
        is_legal = ask(f"play b {point}") == "="
        ask("undo")
        assert bool(re.search(rf"\b{point}\b", listed)) == is_legal


def test_gogui_finds_a_forced_pass():
    ask = Controller("othello")
    ask.play(WITH_PASS.partition("pass")[0])
    assert ask("gogui-rules_legal_moves") == "= pass"


def test_hex_stones_after_a_win():
    """HexGui sends a set-up position in reading order, and lets people play on."""
    ask = Controller("hex", 3)
    for stone in ("w a1", "w b1", "w c1", "b a2", "w b2", "b c3"):
        assert ask(f"play {stone}") == "="
    assert [ask.board.cells(side) for side in Side] == [cells("a2 c3"), cells("a1 b1 c1 b2")]
    assert [ask(f"play w {cell}") for cell in ("a2", "pass", "d1")] == ["? illegal move"] * 3
    assert (ask("final_score"), ask("gogui-rules_legal_moves")) == ("= W+", "=")
    assert [ask("undo") for _ in range(4)] == ["="] * 4
    assert (ask.board.cells(Side.SECOND), ask.board.is_over()) == (cells("a1 b1"), False)


def test_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ask = Controller("othello")
    ask.play("f5 d6 c3")
    assert (ask("savesgf a.sgf"), ask("loadsgf a.sgf 3")) == ("=", "= black")
    assert (ask("undo"), ask.board) == ("=", othello_game("f5"))
    other = Controller("hex")
    assert other("loadsgf a.sgf") == "? cannot load file: a.sgf: the game is not Hex"
    assert other.board == hex.Board()


@pytest.mark.parametrize("more", ["C[a note]", "PB[Ada]", "(;W[a1])(;W[a2])", ")(;GM[11]SZ[9]"])
def test_savesgf_loses_nothing_that_loadsgf_read(tmp_path, monkeypatch, more):
    monkeypatch.chdir(tmp_path)
    ask, path, text = Controller("hex"), tmp_path / "a.sgf", f"(;GM[11]SZ[9];B[c2]{more})"
    path.write_text(text)
    assert ask("loadsgf a.sgf")[0] == "="
    assert ask(f"savesgf {path}").startswith(f"? cannot open file: {path} has names")
    assert path.read_text() == text
    for line in ("savesgf b.sgf", "loadsgf b.sgf", "play b e5", "savesgf b.sgf", "savesgf b.sgf"):
        assert ask(line)[0] == "="


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(;GM[11]SZ[9];B[c2];W[c2])", "move 2 (c2) is illegal"),
        ("(;GM[11]SZ[30];B[c2])", "the size can be at most 25"),
        ("", "no game"),
    ],
)
def test_an_error_names_the_file_and_the_cell(tmp_path, text, cause):
    path = tmp_path / "a.sgf"
    path.write_text(text)
    answer = Controller("hex", skip_i=True)(f"loadsgf {path}")
    assert answer.startswith(f"? cannot load file: {path}: ")
    assert cause in answer


@settings(max_examples=40)
@given(st.data())
def test_any_commands_get_one_answer_each(game, data):
    ask = Controller(game.name, 4)
    names = sorted(set(ask.server.commands) - {"quit", "loadsgf", "savesgf"})
    names += ["play b", "play w", "undo", "genmove"] * 5
    words = "b w 0 1 4 -1 a1 b1 pass resign swap swap-sides byoyomi é"
    word = st.sampled_from(words.split())
    line = st.builds(lambda *words: " ".join(words), st.sampled_from(names), word | st.just(""))
    timed = st.builds("time_settings {} {} {}".format, word, word, word)
    for each in data.draw(st.lists(line | timed, max_size=30)):
        assert re.fullmatch(r"[=?]( .*)?(\n.+)*\n\n", ask.raw(each.encode()))


@pytest.mark.parametrize("option", ["--nodes=0", "--seconds=nan", "--size=99", "--level=best"])
def test_a_wrong_option(option, capsys):
    assert main(["gtp", "hex", option]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def exchange(process, line):
    print(line, file=process.stdin, flush=True)
    answer = "".join(iter(process.stdout.readline, "\n"))
    assert answer.startswith("="), (line, answer)
    return answer[1:].strip().lower()


@needs_grhino
def test_a_game_with_grhino_over_pipes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    command = [sys.executable, "-m", "challenge", "gtp", "othello", "--nodes", "50"]
    with (
        subprocess.Popen(command, **pipes) as ours,
        subprocess.Popen([GRHINO, "-l", "1"], **pipes) as rhino,
    ):
        players = ours, rhino
        for player in players:
            exchange(player, "boardsize 8")
            exchange(player, "clear_board")
        while legal := exchange(ours, "all_legal_moves"):
            turn = exchange(ours, "gogui-rules_side_to_move")
            if legal == "pass":
                exchange(ours, f"play {turn} pass")
                continue
            mover, other = players if turn == "black" else players[::-1]
            exchange(other, f"play {turn} {exchange(mover, f'genmove {turn}')}")
        assert exchange(ours, "final_score")[0] == exchange(rhino, "final_score")[0]
        exchange(rhino, "quit")
    assert ours.returncode == 0


def test_an_overlong_line_gets_one_answer():
    sent = b"5 name " + b"x" * 200_000 + b"\nname #" + b"x" * 200_000 + b"\n"
    assert Controller("hex").raw(sent) == (
        "?5 syntax error: a command has at most 65536 bytes\n\n= challenge\n\n"
    )


def test_connect_four():
    ask = Controller("connect4")
    assert (ask("boardsize 9 7 5"), ask.board.size) == ("=", (9, 7, 5))
    assert (ask("boardsize 65 6"), ask("boardsize 4 2 3")) == ("? unacceptable size", "=")
    ask.play("1 1 2")
    assert [ask(f"play {each}") for each in ("w 1", "w 5", "b 3")] == ["? illegal move"] * 3
    assert ask("play w a1").startswith("? syntax error")
    assert ask("gogui-rules_board") == "= O . . .\nX X . ."
    assert (ask("all_legal_moves"), ask("genmove w")) == ("= 2 3 4", "= 3")
