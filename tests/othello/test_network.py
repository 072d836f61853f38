"""The network for 8 x 8 against plain arithmetic, in each build."""

import random
from pathlib import Path

import numpy as np
import pytest

from challenge.othello import Board, best_move
from tests.network.probes import BUILDS, probe_of
from tests.othello.positions import LAYER, as_file, playable, shipped_weights
from tests.support import random_position

SHIPPED = shipped_weights(8)


def plain_value(payload, entries, empties):
    codes = np.array([list(payload[3 * entry : 3 * entry + 4]) for entry in entries])
    layer = np.frombuffer(payload[LAYER], np.int8).reshape(len(entries), 32, 4)
    biases, weights = np.frombuffer(payload[LAYER.stop :], np.int16).reshape(-1, 32, 2)[empties].T
    units = (np.einsum("tb,tub->u", codes, layer) + biases).astype(np.int16).astype(int)
    units[3:] = units[3:].clip(0)
    return np.clip(int((units @ weights).astype(np.int32) / 1024), -63 * 64, 63 * 64)


@pytest.mark.parametrize("build", BUILDS)
def test_every_build_gives_the_plain_value(build):
    probe, seen = probe_of(build, Path(__file__).with_name("network_probe.pyx")), set()
    noise = playable(8, random.Random(0).randbytes(len(SHIPPED)))
    for payload in SHIPPED, noise[: LAYER.stop] + SHIPPED[LAYER.stop :], noise:
        for plies in range(0, 58, 3):
            board = random_position(Board(), plies, seed=plies)
            sides = (sum(1 << 8 * row + col for row, col in board.cells(side)) for side in (0, 1))
            value, entries = probe.evaluate(payload, *sides)
            assert value == plain_value(payload, entries, 64 - sum(board.discs()))
            seen.add(value)
    assert len(seen) > 20


@pytest.mark.parametrize("weight", [65, -65])
def test_a_weight_that_could_saturate_is_refused(weight):
    payload = bytearray(SHIPPED)
    payload[LAYER.stop - 1] = weight % 256
    with pytest.raises(ValueError, match="beyond 64"):
        best_move(Board(), nodes=1, weights=as_file(8, bytes(payload)))
