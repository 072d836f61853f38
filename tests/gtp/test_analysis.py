"""The patterns here are what Sabaki, Lizzie, GoGui and HexGui need of the answers."""

import re
import subprocess
import sys

import pytest

from challenge import Side, hex
from tests.gtp.support import Controller
from tests.support import ROOT

_PV = r"order \d+ pv( \S+)+?"
LZ = rf"(info move \S+ visits \d+ winrate \d+ prior \d+ lcb \d+ {_PV} ?)+"


def infos(line):
    """Each move's keys and values."""
    found = []
    for part in line.partition(" ownership ")[0].split("info ")[1:]:
        head, _, pv = part.partition(" pv ")
        words = head.split()
        found.append(dict(zip(words[::2], words[1::2], strict=True)) | {"pv": pv.split()})
    return found


def test_a_stream_has_its_id_first_and_ends_at_the_next_command(game):
    ask = Controller(game.name, 6)
    head, info, gap, following = ask("7 lz-analyze b 10\n8 name").split("\n")
    assert (head, gap, following, ask.board.moves) == ("=7", "", "=8 challenge", [])
    assert re.fullmatch(LZ, info)
    for order, each in enumerate(infos(info)):
        assert (each["order"], each["pv"][0]) == (str(order), each["move"])
        assert 0 <= int(each["lcb"]) <= int(each["winrate"]) <= 10_000
        assert each["move"] in ask("all_legal_moves").split()


@pytest.mark.parametrize(("colour", "sign"), [("b", 1), ("w", -1)])
def test_katas_numbers_are_for_the_side_to_move(colour, sign):
    ask = Controller("go", 7)
    for line in ("komi 0", "set_free_handicap B6 C5 D6 E5 F6 D4 B4 F4"):
        ask(line)
    info = ask(f"kata-analyze {colour} interval 5 maxmoves 2 ownership true").split("\n")[1]
    best, *others = infos(info)
    assert len(others) < 2
    assert sign * (float(best["winrate"]) - 0.5) > 0
    assert sign * float(best["scoreLead"]) == sign * float(best["scoreMean"]) > 0
    owners = [sign * float(each) for each in info.partition(" ownership ")[2].split()]
    assert len(owners) == 49
    assert sum(owners[:21]) > max(sum(owners[28:]), 0)


def test_moves_are_allowed_and_avoided():
    ask = Controller("hex", 3)
    ask.play("a1 b1 a2 b2")
    assert infos(ask("lz-analyze 1"))[0]["move"] == "a3"
    assert "a3" not in [each["move"] for each in infos(ask("lz-analyze 1 avoid b a3,pass 1"))]
    assert [each["move"] for each in infos(ask("lz-analyze allow b c3 1"))] == ["c3"]
    assert infos(ask("lz-analyze avoid w a3 1"))[0]["move"] == "a3"


@pytest.mark.parametrize(
    "words", ["x", "b 1 2", "interval", "ownership true", "avoid b z9 1", "allow b a1", "nan"]
)
def test_wrong_arguments_start_no_stream(words):
    assert Controller("hex", 5)(f"lz-analyze {words}").startswith("? syntax error")


def test_genmove_analyze_plays_as_genmove_does(game):
    plain, told = Controller(game.name, 4), Controller(game.name, 4)
    for _ in range(8):
        colour = "bw"[plain.board.turn]
        head, *lines, last = told(f"lz-genmove_analyze {colour} 10").split("\n")
        assert (head, last) == ("=", f"play {plain(f'genmove {colour}')[2:]}")
        assert all(re.fullmatch(LZ, line) for line in lines)
        assert lines or plain.board.is_over()
    assert told.board == plain.board


def test_over_pipes_a_stream_goes_on_until_any_line_comes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    command = [sys.executable, "-m", "challenge", "gtp", "go", "--size=9", "--gtp-name=KataGo"]
    with subprocess.Popen(command, **pipes) as server:

        def send(text):
            print(text, file=server.stdin, flush=True)

        def response():
            return list(iter(server.stdout.readline, "\n"))

        for ending in ("", "2 name"):
            send("1 kata-analyze 1")
            assert server.stdout.readline() == "=1\n"
            visits = [int(infos(server.stdout.readline())[0]["visits"]) for _ in range(3)]
            assert visits[0] < visits[-1]
            send(ending)
            assert all(line.startswith("info ") for line in response())
        assert response() == ["=2 KataGo\n"]
        send("lz-analyze 1\n3 name")  # in one write
        response()
        assert response() == ["=3 KataGo\n"]
        send("lz-analyze 1")
        server.stdin.close()
        assert server.wait() == 0


def test_every_analyze_command_gives_what_its_type_needs(game):
    ask = Controller(game.name, 4)
    ask("genmove b")
    cell = r"[A-Za-z]\d"
    patterns = {
        "pspairs": rf"( {cell} \d+)+",
        "var": rf"( {cell}| pass)+",
        "plist": rf"(\s{cell})*",
        "dboard": r" (\n(-?[01]\.\d\d ?){4}){4}",
        "param": r" \n\[bool] allow_swap 0",
        "string": r"(?s:.+)",
    }
    menu = ask("gogui-analyze_commands")
    assert menu == ask("hexgui-analyze_commands")
    for entry in menu[2:].split("\n"):
        kind, _, command = entry.split("/")
        answer = ask(command.replace("%m", "white"))
        if answer != "? cannot score":
            assert re.fullmatch(f"={patterns[kind]}", answer), command


def test_hexguis_solve_button():
    ask = Controller("hex", 4)
    ask.play("a1")
    assert (ask("dfpn-solve-state white"), ask("dfpn-solve-state black")) == ("= white", "= black")
    drawing, response = ask.raw(b"gogui-gfx-analyze white\n# interrupt\n").split("\n\n", 1)
    assert (drawing.startswith("gogui-gfx: kata info move "), response) == (True, "= \n\n")


@pytest.mark.parametrize(("reply", "black"), [("b", []), ("w", [(1, 3)])])
def test_the_engine_swaps_once(reply, black):
    """After the swap White moves again in MoHex's games, and Black in HexGui's."""
    ask = Controller("hex", 5)
    ask.play("d2")
    assert "swap-pieces" not in ask("all_legal_moves")
    assert (ask("param_game allow_swap 1"), ask("all_legal_moves")[-11:]) == ("=", "swap-pieces")
    assert (ask("genmove w"), ask.board.cells(Side.SECOND)) == ("= swap-pieces", [(3, 1)])
    move = hex.parse_move(ask(f"genmove {reply}")[2:])
    assert move != hex.SWAP
    assert ask.board.cells(Side.FIRST) == (black or [move])
    assert (ask("undo"), ask("undo"), ask("reg_genmove w")) == ("=", "=", "= swap-pieces")


def test_no_swap_follows_a_swap_of_sides():
    ask = Controller("hex", 5, swap=True)
    ask.play("c3 swap-sides")
    assert ask("genmove w") != "= swap-pieces"
    assert (ask("clear_board"), ask("play b c3"), ask("genmove w")) == ("=", "=", "= swap-pieces")


def test_a_pass_does_not_bring_dead_stones_to_life():
    """Black's stone on g1 is dead. Counted as it stands, it would cost White's whole side."""
    ask = Controller("go", 7)
    ask("komi 0.5")
    ask.play(" ".join(f"c{row} d{row}" for row in range(1, 8)) + " g1 pass")
    assert ask("final_score") == "= W+7.5"
    assert not any(each["winrate"] == "10000" for each in infos(ask("lz-analyze b 1")))
    assert "win" not in ask("challenge-lines")
