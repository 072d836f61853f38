import random

import pytest

import challenge
from challenge.records import _limits, _text
from challenge.records._sgf import syntax
from tests.records.support import CASES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(;SZ[2]" + ";AB[aa];W[]" * 10_009 + ")", "at most 10,000 moves"),
        ("(;SZ[2]AB" + "[aa:bb]" * 10_009 + ")", "at most 10,000 moves"),
        ("(;GM[Othello]TY[8]" + "B[PA]" * 40_000 + ";)", "at most 10,000 moves"),
        ("f5" * 20_000, "at most 10,000 moves"),
        ("4" * 20_000, "at most 10,000 moves"),
        ("9 " + "pass " * 20_000 + "swap", "at most 10,000 moves"),
        ("hexworld.org/board/#9," + ":p" * 20_000, "at most 10,000 moves"),
        ('[Event "?"]\n' + "f5 d6\n" * 9 + "c3 " * 20_000, "at most 10,000 moves"),
        ('{"position":{"moves":[' + '{"m":"-"},' * 20_000 + "{}]}}", "at most 10,000 moves"),
        ("1024x1024x4 1\n" * 300, "over 250,000,000 cells"),
    ],
    ids=[
        "SGF",
        "rectangles",
        "GGF",
        "transcript",
        "columns",
        "Hex",
        "link",
        "PGN",
        "Quest",
        "boards",
    ],
)
def test_too_much_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize("case", sorted(CASES.glob("*")), ids=lambda path: path.name)
@pytest.mark.parametrize(("module", "limit"), [(_limits, "MAX_GAMES"), (_text, "MAX_BYTES")])
def test_no_format_skips_past_a_limit(monkeypatch, case, module, limit):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(ValueError, match="split it first"):
        challenge.load(case, on_error=print)


def test_a_long_game_of_go_reads_back(tmp_path):
    board, rng = challenge.go.Board(19), random.Random(1)
    for _ in range(20_000):
        while board[point := divmod(rng.randrange(361), 19)] is not None:
            pass
        board._force(point)
    challenge.save(board, tmp_path / "long.sgf")
    (again,) = challenge.load(tmp_path / "long.sgf")
    assert (again, again.moves) == (board, board.moves)


@pytest.mark.parametrize(
    ("module", "limit", "count"),
    [
        (_limits, "MAX_GAMES", 2),
        (_limits, "MAX_BOARD_CELLS", 200),
        (_limits, "MAX_SET_UP_CELLS", 5),
        (syntax, "MAX_MARKS", 10),
        (_text, "MAX_BYTES", 100),
    ],
)
def test_what_would_not_load_is_not_saved(tmp_path, monkeypatch, module, limit, count):
    monkeypatch.setattr(module, limit, count)
    with pytest.raises(ValueError, match=r"games\.sgf: .*(over|larger than)"):
        challenge.save([challenge.go.Board.with_handicap(9, 2)] * 3, tmp_path / "games.sgf")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("module", "limit", "count"),
    [(_limits, "MAX_GAMES", 3), (_limits, "MAX_SET_UP_CELLS", 12), (syntax, "MAX_MARKS", 3)],
)
def test_the_limits_of_a_file_are_exact(read, monkeypatch, module, limit, count):
    monkeypatch.setattr(module, limit, count)
    assert len(read("(;AB[aa:bb])" * 3)) == 3
    monkeypatch.setattr(module, limit, count - 1)
    with pytest.raises(ValueError, match=f"over {count - 1} "):
        read("(;AB[aa:bb])" * 3)
