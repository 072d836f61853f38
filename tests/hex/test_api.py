"""Files of positions, the score and the picture."""

import json

import pytest

from challenge import Side, hex
from challenge._games import GAMES
from challenge.hex._api.notation import read_positions
from tests.hex.positions import column_example
from tests.support import ROOT

FIELDS = {"size": 9, "v": [[4, 4]], "h": [[5, 3]], "to_move": "V"}
EXPECTED = hex.Board.from_cells(9, [(4, 4)], [(5, 3)])


@pytest.mark.parametrize(
    "text",
    [
        "9 e5 d6",
        "\ufeff  9\tE5,D6  # a comment\r\n",
        "9x9: e5d6",
        json.dumps(FIELDS | {"winning": []}),
        "// a comment\n" + json.dumps(FIELDS | {"size": 9.0}),
        json.dumps([FIELDS], indent=2),
    ],
)
def test_ways_to_write_a_position(text):
    assert [board for _, board in read_positions(text)] == [EXPECTED]


def test_lines_are_numbered():
    text = f"# two\n\n3\n{json.dumps(FIELDS)}\n\n9 e5 d6\n"
    assert list(read_positions(text)) == [(3, hex.Board(3)), (4, EXPECTED), (6, EXPECTED)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("e5 d6", "a size and moves"),
        ("65", "from 2 to 64"),
        ("9 e5 e5", "e5 is illegal: the cell is taken"),
        ("9 j1", "off the 9x9 board"),
        ("9x8 a1", "a size and moves"),
        ("9 e5 swap", "not a move"),
        ('{"size": 9', "Expecting ',' delimiter"),
        ('{"size": ' + "[" * 100_000, "while decoding a JSON"),
        (json.dumps(FIELDS | {"size": 777}).replace("777", "9" * 5000), "whole number"),
        ('{"size": 9}', 'no "v"'),
        (json.dumps(FIELDS | {"moves": ["a1"]}), "the key 'moves'"),
        (json.dumps(FIELDS | {"Turn": "H"}), "the key 'turn'"),
        (json.dumps(FIELDS | {"size": "9"}), "whole number"),
        (json.dumps(FIELDS | {"to_move": 0}), '"V" or "H"'),
        (json.dumps(FIELDS | {"h": [[1]]}), "pairs"),
        (json.dumps(FIELDS | {"h": [[4, 4]]}), "twice"),
        (json.dumps(FIELDS | {"h": [[9, 0]]}), "off the 9x9 board"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_line_and_cause(text, cause):
    with pytest.raises(ValueError, match=f"line 2: .*{cause}"):
        list(read_positions("2\n" + text))


def test_the_score_worked_by_hand():
    assert hex.score(True, 2.2, 11) == pytest.approx(9.8)
    assert hex.score(True, 704, 64) == -1
    assert hex.score(False, 2.2, 11) == 0
    won = hex.Board.from_cells(8, [], [(3, col) for col in range(8)])
    assert GAMES["hex"].scores(won, (1, 4), None) == (0, 9.5)
    assert GAMES["hex"].scores(hex.Board(8), (2, 4), Side.SECOND) == (9.75, 0)


def test_the_manual_shows_the_picture_that_the_board_draws():
    assert (ROOT / "docs" / "hex-bridges.svg").read_text() == column_example()._repr_svg_()
