from xml.etree import ElementTree

import pytest

import challenge
from challenge._cli import main
from tests.records.support import WIPE_OUT, cells, othello_game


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
    for part in (r"PB[Ann ) \\ é]", "PW[Ben]", "RE[W+R]", ";B[fe]"):
        assert part in out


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
        ("f5", ["-o", "record"], "the record itself"),
        ("f5", ["-o", "none/a.sgf"], "none/a.sgf: No such file"),
        ("(;GM[11])", ["--format", "obf"], "cannot hold Hex"),
    ],
)
def test_a_wrong_call_is_one_line(show, text, options, message):
    status, out, error = show(text, *options)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error
