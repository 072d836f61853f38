import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import challenge
from challenge._cli import main
from tests.records.support import WIPE_OUT, cells, othello_game
from tests.support import ROOT


@pytest.fixture
def show(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def show(text, *options):
        (tmp_path / "record").write_text(text)
        return main(["show", "record", *options]), *capsys.readouterr()

    return show


def test_text(show):
    status, out, _ = show(f"{WIPE_OUT}\nf5")
    assert status == 0
    assert f"{othello_game(WIPE_OUT)}\nBlack wins: Black 13, White 0.\n" in out
    assert f"Game 2 of 2: Othello 8x8, after move 1 of 1\n{othello_game('f5')}" in out


def test_any_move_before_an_illegal_one(show):
    _, out, _ = show("d3a1\nf5d6a1", "--game", "2", "--move", "2")
    assert str(othello_game("f5 d6")) in out


def test_a_swap_counts_as_a_move(show):
    _, out, _ = show("(;GM[11]SZ[3];B[c1];W[swap-pieces];B[b2])", "--move", "2")
    assert str(challenge.hex.Board.from_cells(3, [], cells("a3"))) in out


def test_svg(show):
    _, out, _ = show("f5d6", "--svg")
    discs_and_last_move = ElementTree.fromstring(out).findall(".//{*}circle")
    assert len(discs_and_last_move) == 6 + 1


def test_converting_keeps_names_and_result(show, tmp_path):
    show(r"(;GM[2]PB[Ann \] \\ é]PW[Ben]RE[W+Resign];B[fe])", "-o", "game.ggf")
    _, out, _ = show((tmp_path / "game.ggf").read_text(), "--format", "sgf")
    for part in (r"PB[Ann ) \\ é]", "PW[Ben]", "RE[W+R]", ";B[f5]"):
        assert part in out


def test_the_input_is_not_replaced_through_standard_input(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_text("(;C[mine];B[aa])")
    with path.open() as file:
        call = [sys.executable, "-m", "challenge", "show", "-", "-o", path]
        done = subprocess.run(call, stdin=file, capture_output=True, cwd=ROOT)
    assert (done.returncode, path.read_text()) == (2, "(;C[mine];B[aa])")


@pytest.mark.parametrize("swap", ["swap-sides", "swap-pieces"], ids=["HexGui", "older HexGui"])
def test_after_a_swap_of_sides_the_names_go_with_the_colours(show, swap):
    """Ben takes over Ann's black stone, and wins with it."""
    record = f"(;GM[11]SZ[2]PB[Ann]PW[Ben];B[a1];W[{swap}];W[b1];B[a2])"
    assert "PB[Ben]PW[Ann]RE[B+]" in show(record, "--format", "sgf")[1]
    assert "Ben against Ann" in show(record)[1]
    assert "Ann against Ben" in show(record, "--move", "1")[1]


@pytest.mark.parametrize(
    "record",
    [
        "(;GM[11]SZ[5]PB[Ann]PW[Ben];B[c1];W[swap-pieces];B[b2];W[resign])",
        "(;EV[hex.ch.1]SZ[5]PB[Ann]PW[Ben]RE[B];W[ca];B[swap];W[bb];B[resign])",
    ],
    ids=["HexGui", "Little Golem"],
)
def test_a_swap_of_pieces_is_written_as_one(show, record):
    """PlayHex reads only moves, which must alternate from Black."""
    text = show(record, "--format", "sgf")[1].replace("\n", "")
    assert re.search(r"PB\[Ann]PW\[Ben]RE\[B\+R?];B\[c1];W\[swap-pieces];B\[b2]\)$", text)


def test_a_finished_game_may_have_been_lost_on_time(show):
    moves = "".join(f";{'BW'[ply % 2]}[{name}]" for ply, name in enumerate(WIPE_OUT.split()))
    assert show(f"(;GM[2]RE[W+T]{moves})")[1].endswith("White wins. Recorded result: W+T.\n")


def test_a_name_cannot_steer_the_terminal(show):
    _, out, _ = show("(;GM[11]PB[a\x1b[2Jb];B[a1];W[resign])")
    assert "a [2Jb against ?" in out
    assert "Recorded result: B+R." in out


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("f5a1", [], "move 2 (a1) is illegal"),
        ("f5", ["--game", "2"], "--game must be from 1 to 1"),
        ("f5", ["--move", "-1"], "--move must be from 0 to 1"),
        ("f5\nd3", ["--svg"], "choose it with --game"),
        ("f5", ["-o", "record"], "record is an input"),
        ("f5", ["-o", "a.new"], "a.new: the suffix must be one of .svg, .sgf"),
        ("f5", ["-o", "a.pdf"], "a.pdf: cannot write .pdf; use .svg, .sgf"),
        ("f5", ["--format", "text", "-o", "a.html"], "a.html: .html is for --format html"),
        ("f5", ["--svg", "-o", "a.PNG"], "a.PNG: cannot write .png"),
        ("f5", ["--format", "svg", "-o", "a.sgf"], "a.sgf: .sgf is for --format sgf, not svg"),
        ("(;GM[11])", ["-o", "a.txt"], "a.txt: the transcript format cannot hold Hex"),
        ("f5", ["--move", "2"], "for game 1 of record"),
        ("f5", ["-o", "none/a.sgf"], "none/a.sgf: No such file"),
        ("(;GM[11])", ["--format", "obf"], "cannot hold Hex"),
    ],
)
def test_a_wrong_call_is_one_line(show, text, options, message):
    status, out, error = show(text, *options)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


@pytest.mark.parametrize(
    ("format", "name"), [("text", "a.txt"), ("sgf", "a.new"), ("svg", "a.svg")]
)
def test_a_suffix_that_does_not_contradict_the_format(show, tmp_path, format, name):
    assert show("f5", "--format", format, "-o", name)[0] == 0
    assert (tmp_path / name).read_text() == show("f5", "--format", format)[1]
