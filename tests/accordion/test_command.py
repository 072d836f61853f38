"""`challenge accordion`, and the text that it and the library read."""

import io
import json
import sys

import pytest

from challenge import IllegalMoveError
from challenge._cli import main
from challenge.accordion import check, deal, solve
from tests.accordion.tableaus import cases


@pytest.fixture
def run(monkeypatch, capsys):
    def run(words, text=""):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return main(["accordion", *words.split()]), *capsys.readouterr()

    return run


def test_the_six_tests_of_the_assignment(run):
    for text, cause in (("", "empty"), ("what is this?\n", "unknown card 'wh'")):
        status, out, error = run("check", text)
        assert (status, out) == (2, "")
        assert cause in error
    assert run("check", "ac 2d 3h\nac\n2d\n3h\n") == (0, "", "")
    assert run("check", "ac ad ah as\nasahadac\n") == (0, "", "")
    status, out, error = run("check", "ac ad 2d\nadac\n2d\n")
    assert (status, out, error) == (1, "ac ad 2d\n2dadac\n", "")
    assert run("check", out) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("ac ax 2c\nac", 2, "line 1, card 2: unknown card 'ax'"),
        ("ac ad a\nac", 2, "line 1, card 3: unknown card 'a'"),
        ("ac ad AC\nac", 2, "line 1, card 3: repeated card ac, first at line 1, card 1"),
        ("ac ad\n\nac\nad ac", 2, "line 4, card 2: repeated card ac, first at line 3, card 1"),
        ("ac ad\nac\nkd", 2, "line 3, card 1: unknown card kd, which is not in the deck"),
        ("ac ad 2c\nadac", 2, "missing from the tableau: 2c (card 3 of the deck)"),
        ("ac ad", 2, "no piles"),
        ("ac ad\nadac\nmoves: ad", 2, "line 3: 'ad' is not a move"),
        ("ac ad\nadac\nmoves: ac>ad", 2, "move 1, ac>ad: ad is not 1 or 2 places to the left"),
        ("ac ad\nac\nad\nad>ac", 2, "the moves lead to another tableau: adac"),
        ("ac 2d\n2d\nac", 1, "2d, at the bottom of pile 1, was dealt after ac"),
        ("ac ad\nacad", 1, "cards never move right"),
        ("ac 2d\n2dac", 1, "no play reaches"),
        pytest.param("ac " * 400_000, 2, "larger than 1 MB", id="large"),
    ],
)
def test_errors_name_the_cause(run, text, status, cause):
    found, out, error = run("check", text)
    assert (found, out, error.count("\n")) == (status, "", 1)
    assert cause in error


@pytest.mark.parametrize(
    "data",
    [
        b"TC 10d\t2 d\r\n 1 0 D  tc \r\n\r\n2D",
        b"Third game\n# from Tuesday\n\ntctd2d\rtdtc # a pile\r2d\r",
        "10♣, 10♦, 2♦\n10♦ 10♣\n2♦\n".encode("utf-16"),
        "tc td 2d\ntdtc\n2d\n".encode("utf-8-sig"),
        b',,\n"tc","td","2d"\n,,\n"td","tc",\n"2d",,\n',
    ],
)
def test_files_as_people_save_them(run, tmp_path, data):
    (tmp_path / "game.txt").write_bytes(data)
    clean = run("check", "tc td 2d\ntdtc\n2d\n")
    assert clean[0] == 1
    assert run(f"check {tmp_path / 'game.txt'}") == run("check", data) == clean


@pytest.mark.parametrize("option", ["", "--usual"])
def test_deal_solve_check(run, option):
    deck = run("deal --seed 2")[1]
    status, solved, _ = run(f"solve {option}", deck)
    assert status == 0
    assert run(f"check --probes {option}", solved) == (0, "", "challenge: 0 probes\n")
    assert run(f"check {option}", solved.split("moves:")[0]) == (0, "", "")


def test_deals_never_change():
    assert deal(1, cards=6) == "ad th 8d tc ah 7d"
    assert len(set(deal(1).split())) == 52
    assert len({deal(1), deal(-1), deal(2), deal(), deal()}) == 5
    with pytest.raises(ValueError, match="1 to 52"):
        deal(cards=53)


def test_json_and_counts(run):
    assert run("count", "ac ad ah as") == (0, "79\n", "")
    assert json.loads(run("count --json", "ac ad ah as")[1])["games"] == 79
    solved = json.loads(run("solve --json --storage 1M", "ac ad")[1])
    assert (solved["format"], solved["tableau"], solved["proved"]) == (1, ["adac"], True)
    verdict = json.loads(run("check --json --method both", "ac ad\nac\nad")[1])
    assert (verdict["legal"], verdict["winning"], verdict["smaller"]) == (True, False, ["adac"])


def test_undecided(run):
    case = cases("full-deck.jsonl")[7]
    text = "\n".join([case["deck"], *case["tableau"]])
    for action in ("check", "count"):
        assert run(f"{action} --seconds 0.000001", text)[:2] == (3, "")
    status, out, error = run("solve --seconds 0.001", deal(28, cards=14))
    assert (status, "from 1 to 2" in error, "moves:" in out) == (3, True, True)


def test_a_deck_on_two_lines_is_not_cut_short(run):
    assert run("solve", "ac ad\nah as\n")[0] == 2


@pytest.mark.parametrize(
    ("moves", "usual", "cause"),
    [
        ("2d>ac", False, "not 1 or 2 places"),
        ("ah>ac", True, "not 1 or 3 places"),
        ("2d>ah", False, "neither rank nor suit"),
        ("ah>ad ad>ac", False, "ad is not on top"),
        ("ah>ad ah>ac", True, "only whole piles"),
    ],
)
def test_false_proofs(moves, usual, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        check("ac ad ah 2d", ["2dahadac"], moves=moves, usual=usual)


def test_bad_arguments():
    assert check(["ac", "ad"], "ad ac\n").winning
    with pytest.raises(TypeError, match="deck must be a string"):
        solve(None)
    with pytest.raises(ValueError, match="pile 2: empty"):
        check("ac", ["ac", ""])
    with pytest.raises(ValueError, match="method must be"):
        check("ac", ["ac"], method="guess")
    with pytest.raises(ValueError, match="seconds must be above 0"):
        check("ac", ["ac"], seconds=0)
