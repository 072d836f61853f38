"""Files of the kinds that users bring: each gives its position."""

import json
import re
from functools import partial

import pytest

import challenge
from challenge import Side
from challenge._games import GAMES
from challenge.records._positions import load_positions
from tests.records.support import CASES

EXPECTED = json.loads((CASES / "expected.json").read_text())


def facts(board):
    found = {side.name.lower(): [list(cell) for cell in sorted(board.cells(side))] for side in Side}
    return found | {
        "shape": list(board.shape),
        "turn": board.turn.name.lower(),
        "komi": getattr(board, "komi", None),
        "winner": getattr(board.winner(), "name", "").lower(),
    }


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
@pytest.mark.parametrize("reader", ["load", "solve"])
def test_a_record_is_right_unless_no_board_can_hold_it(case, reader):
    path, game = str(CASES / case["file"]), GAMES[case["game"]]
    read = challenge.load if reader == "load" else partial(load_positions, game=game)
    if case.get("may_refuse") in ("komi", "anti", "square"):
        with pytest.raises(ValueError, match=f"^{re.escape(path)}: .*{case['may_refuse']}"):
            read(path)
        return
    boards = read(path)
    assert [type(board) for board in boards] == [game.board] * len(case["games"])
    for board, expected in zip(boards, case["games"], strict=True):
        assert {name: facts(board)[name] for name in expected} == expected
