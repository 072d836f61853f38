"""The engine takes its weights from the request, whatever their bytes."""

import random
import struct
from pathlib import Path

import pytest

from challenge import hex
from challenge._core.binding.board import search
from challenge._core.network.weights import Architecture, pack, unpack
from tests.support import random_position

SHIPPED = (Path(hex.__file__).parent / "_eval" / "network.weights").read_bytes()
CANDIDATES = unpack(SHIPPED).payload[:133_378]
OWN_STONE, PLANES, CHANNELS, HIDDEN = 0, 15, 16, 32


def as_file(payload):
    return pack("hex", Architecture.HEX_CANDIDATES, payload)


def cascade(*, below_own=0, shift=0, heads=None, planes=PLANES):
    """A residual network without blocks. It adds to the logit of the cell below each of the
    mover's stones, as the mover sees the board, and to the value's."""
    stem = bytearray(16 * 7 * CHANNELS)
    stem[OWN_STONE] = 64  # the first tap is the cell above
    bank = struct.pack("<32i", *[0] * 16, *[256] * 16) + stem
    weights = [below_own, *[0] * CHANNELS, *[0] * HIDDEN * (2 * CHANNELS + 1)]
    weights += [*[0] * HIDDEN, shift, *[0] * (HIDDEN + 1)]
    packed = struct.pack(f"<{len(weights)}h", *(round(4096 * each) for each in weights))
    resnet = struct.pack("<4I", planes, CHANNELS, 0, 1) + bank + (heads or bytes)(packed)
    return pack("hex", Architecture.HEX_CASCADE, CANDIDATES + resnet)


def test_the_weights_decide_the_values():
    board = random_position(hex.Board(11), 8, seed=0)
    own, same, zero = (
        search(board, nodes=300, weights=weights)
        for weights in (None, SHIPPED, as_file(bytes(len(CANDIDATES))))
    )
    assert own.root_moves == same.root_moves
    assert zero.value == 0 != own.value


@pytest.mark.parametrize(("turn", "below"), [(hex.VERTICAL, (2, 1)), (hex.HORIZONTAL, (1, 2))])
def test_the_residual_network_can_choose_a_move_that_is_no_candidate(turn, below):
    stones = [[(1, 1)], [(11, 11)]]
    board = hex.Board.from_cells(13, *(stones[::-1] if turn else stones), turn)
    alone, corrected = (
        {each.move: each.visits for each in search(board, nodes=400, weights=weights).root_moves}
        for weights in (as_file(CANDIDATES), cascade(below_own=7.9))
    )
    assert below not in alone
    assert next(iter(corrected)) == below


def test_the_residual_networks_value_reaches_the_root():
    """It calls every position won for its mover, so a move that was tried once seems lost."""
    board = random_position(hex.Board(11), 6, seed=1)
    plain, shifted = (
        [
            each.value
            for each in search(board, nodes=150, weights=weights).root_moves
            if each.visits == 1
        ]
        for weights in (cascade(), cascade(shift=7.9))
    )
    assert max(shifted) < -0.9 < max(plain)


@pytest.mark.parametrize(("size", "nodes"), [(11, 30), (33, 3000)])
def test_a_short_search_or_a_large_board_does_without_the_residual_network(size, nodes):
    board = random_position(hex.Board(size), 4, seed=0)
    alone, with_it = (
        search(board, nodes=nodes, weights=weights).root_moves
        for weights in (as_file(CANDIDATES), cascade(below_own=7.9, shift=4))
    )
    assert alone == with_it


@pytest.mark.parametrize("nodes", range(200, 240, 7))
def test_its_evaluations_count_against_the_nodes(nodes):
    board = random_position(hex.Board(11), 4, seed=0)
    assert search(board, nodes=nodes, weights=cascade(), explore=True).nodes <= nodes


@pytest.mark.parametrize(
    "weights", [cascade(planes=14), cascade(heads=lambda packed: packed[:-2])], ids=["14", "short"]
)
def test_an_unsound_residual_network_is_refused(weights):
    with pytest.raises(ValueError, match="that the kernel can run"):
        search(hex.Board(), nodes=1, weights=weights)


@pytest.mark.parametrize(
    "weights",
    [
        as_file(b"\xff\x7f" * (len(CANDIDATES) // 2)),
        as_file(b"\x00\x80" * (len(CANDIDATES) // 2)),
        as_file(random.Random(0).randbytes(len(CANDIDATES))),
        cascade(heads=lambda packed: b"\xff\x7f" * (len(packed) // 2)),
        cascade(heads=lambda packed: b"\x00\x80" * (len(packed) // 2)),
        cascade(heads=lambda packed: random.Random(0).randbytes(len(packed))),
    ],
    ids=["highest", "lowest", "random", "highest heads", "lowest heads", "random heads"],
)
@pytest.mark.parametrize(("size", "plies"), [(2, 1), (7, 3), (19, 10), (32, 10)])
def test_any_weights_give_a_legal_move(weights, size, plies):
    board = random_position(hex.Board(size), plies, seed=0)
    result = search(board, nodes=800, weights=weights)
    assert result.move in board.legal_moves()
    assert -1 <= (result.value or 0) <= 1
