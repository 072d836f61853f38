"""The integer kernel, in each build, against plain NumPy."""

import math
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from challenge import MEGABYTE
from tests.network.probes import BUILDS, probe_of
from tests.reference.resnet import (
    VALUE_ONE,
    Layer,
    evaluate,
    payload_of,
    random_network,
    random_payload,
)

GUARD = 256  # bytes on each side of the scratch


@pytest.fixture(scope="module", params=BUILDS)
def probe(request):
    return probe_of(request.param)


def random_planes(count, rows, cols, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (count, rows, cols), np.uint8)


def guarded(probe, payload, planes, shift=0):
    """Evaluates with the payload and a dirty scratch at odd addresses, and checks round that."""
    size, start = probe.scratch_bytes(payload, *planes.shape[1:]), GUARD + shift
    memory = np.full(start + size + GUARD, 0xEE, np.uint8)
    moved = memoryview(bytes(shift) + payload)[shift:]
    logits, value = probe.evaluate(moved, planes, memory[start : start + size])
    assert set(memory[:start]) == set(memory[start + size :]) == {0xEE}
    return logits.tolist(), value


def check(probe, network, planes, shift=0):
    logits, value = evaluate(network, planes)
    assert guarded(probe, payload_of(network), planes, shift) == (logits.tolist(), value)
    return logits


@settings(max_examples=60)
@given(
    shape=st.tuples(st.integers(1, 20), st.sampled_from([16, 32, 48]), st.integers(0, 3)),
    hexagonal=st.booleans(),
    board=st.tuples(st.integers(1, 12), st.integers(1, 12)),
    seed=st.integers(0, 999),
)
def test_any_small_network_and_board(probe, shape, hexagonal, board, seed):
    planes = random_planes(shape[0], *board, seed)
    check(probe, random_network(*shape, hexagonal, seed), planes, seed % 64)


@pytest.mark.parametrize("hexagonal", [False, True])
@pytest.mark.parametrize(
    ("shape", "board"),
    [
        ((3, 16, 1), (64, 64)),
        ((3, 32, 1), (1, 64)),
        ((3, 32, 1), (64, 1)),
        ((63, 16, 1), (7, 9)),
        ((5, 128, 1), (6, 7)),
        ((2, 16, 64), (5, 5)),
    ],
)
def test_the_limits(probe, shape, board, hexagonal):
    logits = check(probe, random_network(*shape, hexagonal), random_planes(shape[0], *board))
    assert len(set(logits)) > 10


@pytest.mark.parametrize("head", [-32768, 1, 32767])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("bias", [2**29, -(2**29)])
def test_the_largest_sums_that_are_sound_are_exact(probe, bias, sign, head):
    """The stem makes every activation 127, and then every lane is at its bound."""
    network = random_network(1, 128, 1)
    network.layers[0].weights[:], network.layers[0].biases[:] = 0, 2**29
    lane = sign * np.array([[127, 0, 0, 0, 4, 0, 0, 0, 0], [127, 0, 0, 0, 0, 0, 0, 0, 0]])
    full = Layer(np.full(128, bias), np.full(128, 511), np.tile(lane, (128, 64, 1)))
    network.layers[1:] = full, full
    for units in network.policy, network.hidden, network.outputs:
        units[:] = head
    check(probe, network, random_planes(1, 4, 4))


def test_any_byte_but_zero_in_a_plane_counts_as_one(probe):
    payload, planes = random_payload(2), random_planes(2, 5, 6)
    assert guarded(probe, payload, planes * 200) == guarded(probe, payload, planes)


def test_a_hexagonal_cell_sees_its_six_neighbours(probe):
    payload, planes = random_payload(1, blocks=0, hexagonal=True), np.zeros((1, 5, 7), np.uint8)
    before = probe.evaluate(payload, planes)[0]
    planes[0, 2, 3] = 1
    changed = np.flatnonzero((probe.evaluate(payload, planes)[0] != before)[:-1])
    expected = [(1, 3), (1, 4), (2, 2), (2, 3), (2, 4), (3, 2), (3, 3)]
    assert [divmod(cell, 7) for cell in changed] == expected


def test_tanh_is_within_one_step(probe):
    for argument in [*range(-90_000, 90_000, 7), 2**40, -(2**40)]:
        assert abs(probe.tanh(argument) - VALUE_ONE * math.tanh(argument / 8192)) <= 1


def test_only_a_whole_payload_is_sound(probe):
    payload = random_payload(3)
    assert [size for size in range(len(payload)) if probe.is_sound(payload[:size])] == []
    assert probe.is_sound(payload)
    assert not probe.is_sound(payload + b"\0")


@pytest.mark.parametrize("field", range(4))
@pytest.mark.parametrize("number", [0, 17, 64, 144, 2**31, 2**32 - 1])
def test_a_wrong_shape_is_not_sound(probe, field, number):
    payload = bytearray(random_payload(3, hexagonal=True))
    struct.pack_into("<I", payload, 4 * field, number)
    assert not probe.is_sound(payload)


@pytest.mark.parametrize("shape", [(0, 16, 1), (64, 16, 1), (1, 144, 1), (1, 16, 65)])
def test_a_network_past_a_limit_is_not_sound(probe, shape):
    assert not probe.is_sound(random_payload(*shape))


@pytest.mark.parametrize("layer", range(3))
@pytest.mark.parametrize(
    ("part", "sound", "unsound"),
    [
        ("biases", 2**29, 2**29 + 1),
        ("biases", -(2**29), -(2**29) - 1),
        ("scales", 511, 512),
        ("scales", 0, -1),
        ("weights", [127, 127, 4, -128], [127, 127, 5, -128]),
        ("weights", [-128, -128, -2, 127], [-128, -128, -3, 127]),
    ],
)
def test_each_bound_of_a_layer(probe, layer, part, sound, unsound):
    network = random_network(3, 32, 1)
    numbers = getattr(network.layers[layer], part)
    if part == "weights":
        numbers[-1, -2:] = 0
    where = (-1, [-2, -1, -2, -1], [0, 8, 8, 0]) if part == "weights" else -1
    numbers[where] = sound
    check(probe, network, random_planes(3, 4, 5))
    numbers[where] = unsound
    assert not probe.is_sound(payload_of(network))


def test_damaged_payloads_are_refused_or_give_one_answer():
    random, planes, accepted = np.random.default_rng(0), random_planes(3, 5, 4), 0
    original = np.frombuffer(random_payload(3), np.uint8)
    for _ in range(300):
        payload = original.copy()
        payload[random.integers(len(payload), size=12)] = random.integers(256, size=12)
        if probe_of("portable").is_sound(payload):
            first, *others = (guarded(probe_of(each), bytes(payload), planes) for each in BUILDS)
            assert others == [first] * len(others)
            accepted += 1
    assert 30 < accepted < 270


def test_the_scratch_leaves_most_of_the_megabyte(probe):
    """The widest network there is on the usual sizes, and a deep one on the largest board."""
    assert probe.scratch_bytes(random_payload(63, 128), 19, 19) < MEGABYTE // 9
    assert probe.scratch_bytes(random_payload(5, 48, 6), 64, 64) < MEGABYTE // 2
