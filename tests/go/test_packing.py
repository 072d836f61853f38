"""A position as bytes."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from challenge import Side, go
from tests.go.positions import drawn, played, stone_move


def plain_pack(board):
    """The format as the manual gives it."""
    size = board.size
    ko = 0 if board.ko is None else 1 + board.ko[0] * size + board.ko[1]
    number = 1 | size << 3 | board.turn << 8 | ko << 9
    for side in Side:
        for row, col in board.cells(side):
            number |= 1 << 18 + (side * size + row) * size + col
    return number.to_bytes((18 + 2 * size * size + 7) // 8, "little")


@pytest.mark.parametrize("size", range(2, 20))
def test_positions_come_back(size):
    rng, board = random.Random(size), go.Board(size)
    while not board.is_over() and len(board.moves) < 1.3 * size * size:
        board.push(stone_move(board, rng))
        if board.ko or len(board.moves) % size == 0:
            assert board.pack() == plain_pack(board)
            twin = go.Board.unpack(board.pack())
            assert (twin, twin.ko, twin.moves) == (board, board.ko, [])


def test_lengths():
    assert [len(go.Board(size).pack()) for size in (9, 19)] == [23, 93]


def test_format_1_opens_and_keeps_its_ko():
    board = go.Board.unpack(memoryview(bytes.fromhex("210d4809101200")))
    assert board == played(drawn(".XO. XO.O .XO. ...."), "C3")
    assert (1, 1) not in board.legal_moves()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "not a packed"),
        ("a1", "not a packed"),
        ("12000000", "newer release"),
        ("110000", "4 bytes, not 3"),
        ("11" + "00" * 200, "4 bytes, not 201"),
        ("11004400", "damaged"),  # both colours on a point
        ("11000004", "damaged"),  # a bit after the end
        ("110a0000", "damaged"),  # a ko off the board
        ("11020000", "damaged"),  # a ko with no stones round it
    ],
    ids=lambda value: value[:12],
)
def test_other_bytes_are_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        go.Board.unpack(bytes.fromhex(data))


@given(flips=st.lists(st.integers(0, 55), max_size=4))
def test_whatever_unpacks_packs_to_the_same_bytes(flips):
    data = bytearray(played(drawn(".XO. XO.O .XO. ...."), "C3").pack())
    for flip in flips:
        data[flip // 8] ^= 1 << flip % 8
    try:
        board = go.Board.unpack(data)
    except ValueError:
        return
    assert board.pack() == data
    assert sum(board.playouts(3)) == 3
