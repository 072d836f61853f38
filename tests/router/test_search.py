"""Both methods, against plain references and the true minimum."""

import functools
import pickle
import random
from ipaddress import ip_address, ip_interface, ip_network
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from challenge import MEGABYTE, StorageError, router
from challenge.router import Rule, admitted, mean_scanned, minimize, verify
from tests.reference import router as reference
from tests.router import inputs
from tests.router.planted import planted

QUICK = 2_000_000
METHODS = pytest.mark.parametrize("method", ["best", "buddy"])

true_minima = functools.cache(reference.true_minima)


def small_sets(most_bits=7):
    return st.integers(1, most_bits).flatmap(
        lambda bits: st.tuples(
            st.lists(st.booleans(), min_size=2**bits, max_size=2**bits).map(
                lambda table: [value for value, allow in enumerate(table) if allow]
            ),
            st.just(bits),
        )
    )


@METHODS
def test_the_columns_example(method):
    rules = minimize([0x01, 0x03, 0x41, 0x43], 8, method=method)
    assert rules == [(0xBD, 0x01, True), (0, 0, False)]
    assert pickle.loads(pickle.dumps(rules))[0] == Rule(mask=0xBD, value=1, allow=True)


@METHODS
@pytest.mark.parametrize("bits", [1, 7, 32])
def test_empty_and_full_sets(method, bits):
    assert minimize([], bits, method=method) == [(0, 0, False)]
    assert minimize(range(2**bits), bits, method=method) == [(0, 0, True)]


@pytest.mark.parametrize("bits", [1, 2, 3, 4])
def test_the_true_minimum(bits):
    """Every set of up to 3 bits, and some of each length on 4. A benchmark tries them all."""
    minima, storage = true_minima(bits), bytearray(MEGABYTE)
    assert len(minima) == 2**2**bits
    for length in set(minima.values()):
        tables = sorted(table for table in minima if minima[table] == length)
        for table in tables if bits < 4 else random.Random(0).choices(tables, k=40):
            allowed = [value for value in range(2**bits) if table >> value & 1]
            rules = minimize(allowed, bits, storage=storage)
            assert not reference.wrong_addresses(rules, allowed, bits)
            assert len(rules) == length, allowed


@settings(max_examples=60)
@given(small_sets(), st.sampled_from([1, 100_000, QUICK]))
def test_lists_are_correct_and_beat_the_simple_methods(case, nodes):
    allowed, bits = case
    rules = minimize(allowed, bits, nodes=nodes)
    assert not reference.wrong_addresses(rules, allowed, bits)
    assert rules[-1].mask == 0
    assert all(mask >> bits == value & ~mask == 0 for mask, value, _ in rules)
    assert len(rules) <= reference.shortest_prefix_list(set(allowed), bits)
    assert len(rules) <= len(minimize(allowed, bits, method="buddy"))


@settings(max_examples=60)
@given(small_sets())
def test_buddies_merge_as_in_the_reference(case):
    allowed, bits = case
    rules = minimize(allowed, bits, method="buddy")
    cubes = {(mask, value) for mask, value, allow in rules if allow}
    assert cubes == reference.merged_buddies(allowed, bits)
    assert not any(
        (mask, value ^ 1 << index) in cubes for mask, value in cubes for index in range(bits)
    )
    counts = reference.admitted(rules, allowed)
    assert counts == sorted(counts, reverse=True)


@pytest.mark.parametrize("bits", [20, 32])
def test_the_chunk_size_changes_no_rule(bits):
    """On 20 bits these storages give chunks of 2 and 1; on 32, of 8 and 4."""
    allowed = inputs.clustered(bits, 1500, seed=1)
    small, large = (
        minimize(allowed, bits, method="buddy", storage=bytearray(size * MEGABYTE))
        for size in (1, 8)
    )
    assert small == large
    assert {rule[:2] for rule in small[:-1]} == reference.merged_buddies(allowed, bits)


def test_studers_groups():
    assert router.buddy_group(0b1101_1001_0001_0111, 4) == int("3213", 5)
    assert router.buddy_group(2**32 - 1, 1) == 2**32 - 1
    assert router.buddy_group(2**32 - 1, 8) == int("8888", 9)
    with pytest.raises(ValueError, match="chunk must be"):
        router.buddy_group(1, 3)


def test_annealing_reaches_the_minimum_too():
    """An idle fifth bit, the highest, changes no minimum but rules out the exact search."""
    minima = true_minima(4)
    for table in random.Random(1).sample(sorted(minima), 40):
        allowed = [value for value in range(32) if table >> value % 16 & 1]
        assert len(minimize(allowed, 5)) == minima[table], allowed


def test_a_hidden_list_is_found_again():
    allowed = inputs.cubes(13, 12, seed=3, denying=0.3, holes=5)
    assert len(minimize(allowed, 13, nodes=50 * QUICK)) <= 12 + 5 + 1


def test_a_pattern_in_the_high_bits_is_not_cut_up():
    allowed = [value for value in range(0, 2**18, 2) if value != 77_776]
    assert len(minimize(allowed, 18)) == 3


@pytest.mark.parametrize(
    ("kind", "complement"), [("one_hole", False), ("holes_of_all_sizes", True)]
)
def test_a_pattern_that_spans_the_set_is_found(kind, complement):
    allowed, hidden = planted(kind, 5, complement=complement)
    rules = minimize(allowed, 32)
    assert len(rules) <= 1.1 * len(hidden)
    assert_decides_alike(rules, hidden, allowed)


def test_layered_wildcards_come_within_a_rule_each_and_a_tenth_together():
    """The default effort stops early here: seeds 0 and 4 get 10 rules for 9."""
    found = hidden_in_all = 0
    for seed in range(5):
        allowed, hidden = planted("wildcards", seed)
        rules = minimize(allowed, 32)
        assert len(rules) <= len(hidden) + 1
        assert_decides_alike(rules, hidden, allowed)
        found, hidden_in_all = found + len(rules), hidden_in_all + len(hidden)
    assert found <= 1.1 * hidden_in_all


def assert_decides_alike(rules, hidden, allowed):
    rng = random.Random(0)
    for run in rng.sample(allowed, 200):
        for address in run[0], run[0] ^ 1 << rng.randrange(32):
            assert reference.decision(rules, address) == reference.decision(hidden, address)


@pytest.mark.parametrize("seconds", [1e-6, 0.01, 0.02, 0.04, 0.08])
def test_a_list_is_correct_wherever_time_runs_out(seconds):
    values = inputs.clustered(32, 35_000, seed=2)
    assert verify(minimize(values, 32, seconds=seconds), values, 32)


@pytest.mark.parametrize("complement", [False, True])
def test_many_windows(complement):
    values = set(inputs.clustered(32, 35_000, seed=2))
    edges = [-1, *sorted(values), 2**32]
    gaps = [range(low + 1, high) for low, high in pairwise(edges)]
    rules = minimize(gaps if complement else values, 32, nodes=10 * QUICK)
    assert rules[-1] == (0, 0, complement)
    assert len(rules) < 0.8 * len(minimize(values, 32, method="buddy"))
    rng = random.Random(0)
    for value in rng.sample(sorted(values), 100):
        for address in (value + 1, value ^ 1 << rng.randrange(32)):
            assert reference.decision(rules, address) == ((address in values) != complement)


@METHODS
def test_blocks_are_not_expanded(method):
    allowed = [ip_address("192.168.0.1"), ip_network("10.0.0.0/8"), range(2**31, 2**31 + 2**30)]
    rules = minimize(allowed, 32, method=method)
    assert admitted(rules, allowed, 32) == [2**30, 2**24, 1, 0]
    assert minimize(ip_network("128.0.0.0/1"), 32, method=method)[0] == (2**31, 2**31, True)


def test_the_rules_that_admit_most_come_first_across_windows():
    large = range(200 << 24, 201 << 24)
    hole = large[12345]
    allowed = [*inputs.clustered(30, 30_000, seed=3), range(large[0], hole), large[12346:]]
    rules = minimize(allowed, 32, nodes=QUICK)
    assert admitted(rules, allowed, 32)[:2] == [0, 2**24 - 1]


@pytest.mark.parametrize("seed", range(4))
def test_no_exchange_of_neighbours_shortens_the_scan(seed):
    allowed = inputs.scattered(8, 0.25 + seed / 8, seed)
    rules = minimize(allowed, 8, nodes=QUICK)
    mean, tried = mean_scanned(rules, allowed, 8), 0
    for index in range(len(rules) - 2):
        other = [*rules[:index], rules[index + 1], rules[index], *rules[index + 2 :]]
        if verify(other, allowed, 8):
            tried += 1
            assert mean_scanned(other, allowed, 8) >= mean
    assert tried


def test_results_repeat_whatever_the_order_and_the_storage_held():
    allowed = inputs.scattered(7, 0.5, seed=1)
    rules = minimize(allowed, 7)
    shuffled = random.Random(0).sample(allowed * 2, 2 * len(allowed))
    dirty = bytearray(random.Random(0).randbytes(MEGABYTE + 3))
    assert minimize(iter(shuffled), 7, storage=memoryview(dirty)[3:]) == rules
    assert minimize(allowed, 7, seed=1) != rules


def test_more_effort_gives_fewer_rules():
    allowed = inputs.scattered(9, 0.5, seed=1)
    lengths = [len(minimize(allowed, 9, nodes=nodes)) for nodes in (1, QUICK, 50 * QUICK)]
    assert lengths[0] > lengths[1] > lengths[2]
    assert len(minimize(allowed, 9, seconds=0.05)) < lengths[0]


@METHODS
def test_short_storage_is_an_error_and_never_a_wrong_list(method):
    rng, outcomes = random.Random(0), set()
    for count in (2_000, 24_000, 140_000):
        allowed = [rng.getrandbits(32) for _ in range(count)]
        try:
            rules = minimize(allowed, 32, method=method, nodes=1, storage=bytearray(MEGABYTE))
        except StorageError as error:
            outcomes.add(str(error))
        else:
            outcomes.add(bool(verify(rules, allowed, 32)))
    assert outcomes == {True, "a storage of 1048576 bytes is too small for these values"}


@pytest.mark.parametrize(
    ("allowed", "bits", "options", "error", "message"),
    [
        ([256], 8, {}, ValueError, "256 does not fit in 8 bits"),
        ([3, -1], 32, {}, ValueError, "-1 does not fit"),
        ([10**5000], 32, {}, ValueError, "a number of 16610 bits"),
        ([range(250, 257)], 8, {}, ValueError, "256 does not fit"),
        ([1], 0, {}, ValueError, "bits must be from 1 to 32"),
        ([1], 33, {}, ValueError, "bits must be from 1 to 32"),
        ([1.0], 8, {}, TypeError, "not float"),
        ([ip_network("::/0")], 32, {}, TypeError, "not IPv6Network"),
        ([ip_interface("10.0.0.0/8")], 32, {}, TypeError, "ambiguous"),
        (range(0, 2**32, 2), 32, {}, ValueError, "more than 16,777,216"),
        ("12", 8, {}, TypeError, "router.parse"),
        ([1], 8, {"method": "fast"}, ValueError, "method must be"),
        ([1], 8, {"seconds": 0}, ValueError, "seconds must be above 0"),
        ([1], 8, {"storage": bytes(MEGABYTE)}, TypeError, "read-only"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments(allowed, bits, options, error, message):
    with pytest.raises(error, match=message):
        minimize(allowed, bits, **options)


def test_ranges_with_a_step():
    assert minimize(range(254, -1, -2), 8) == [(1, 0, True), (0, 0, False)]
    assert minimize([range(7, -1, -1), range(9, 9)], 8) == [(0xF8, 0, True), (0, 0, False)]
