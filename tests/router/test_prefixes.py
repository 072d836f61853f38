"""The shortest list of prefixes and its check, against brute force and plain references."""

import random
from ipaddress import IPv6Address, collapse_addresses, ip_network, summarize_address_range

import pytest

from challenge.router import shortest_prefixes, to_cidr, to_nftables, verify
from challenge.router._api.prefixes import counted_prefixes
from tests.reference import router as reference


@pytest.mark.parametrize("bits", [1, 2, 3, 4])
def test_no_ordered_list_of_prefixes_is_shorter(bits):
    """The minima come from trying every list, so they do not rest on ORTC's argument."""
    minima = reference.true_minima(bits, only_prefixes=True)
    assert len(minima) == 2**2**bits
    for table in sorted(minima)[:: 1 if bits < 4 else 23]:
        allowed = [value for value in range(2**bits) if table >> value & 1]
        rules, counts = counted_prefixes(allowed, bits)
        assert not reference.wrong_addresses(rules, allowed, bits)
        assert (len(rules), rules[-1].mask) == (minima[table], 0)
        assert list(counts) == reference.admitted(rules, allowed)


def random_spans(rng, bits):
    """They crowd round a few points, among them the ends of the space and of a 64-bit word."""
    top, spans = 2**bits - 1, []
    centres = [0, top, 2**64 & top, rng.getrandbits(bits), rng.getrandbits(bits) >> 8 << 8]
    for _ in range(rng.randrange(6)):
        free = rng.choice([0, 1, 3, 63, 64, 65, rng.randrange(bits)]) % bits
        first = (rng.choice(centres) >> free) + rng.randint(-3, 3) << free
        spans.append((first, first + (rng.randint(1, 5) << free) - rng.choice([1, 1, 1, 0])))
    for first, last in spans[: rng.randrange(3)]:
        hole = rng.randint(first, last)
        spans.remove((first, last))
        spans += (first, hole - 1), (hole + 1, last)
    return [(first, min(last, top)) for first, last in spans if 0 <= first <= min(last, top)]


@pytest.mark.parametrize("bits", [9, 32, 64, 65, 128])
def test_wide_sets(bits):
    rng = random.Random(bits)
    for _ in range(60):
        spans = random_spans(rng, bits)
        rules = shortest_prefixes([range(first, last + 1) for first, last in spans], bits)
        assert len(rules) == reference.shortest_for_networks(spans, bits)
        # Neither the set nor the list changes between two of these.
        ends = [*spans, *((value, value | 2**bits - 1 - mask) for mask, value, _ in rules)]
        for address in {each % 2**bits for first, last in ends for each in (first, last + 1)}:
            expected = any(first <= address <= last for first, last in spans)
            assert reference.decision(rules, address) == expected


@pytest.mark.parametrize("shift", [0, 61, 122])
def test_the_check_against_trying_every_address(shift):
    """Lists of 6 bits in any order, moved up within 128. What lies above them is denied."""
    rng, verdicts = random.Random(shift), set()
    for _ in range(150):
        masks = [63 << rng.randrange(7) & 63 for _ in range(rng.randrange(9))]
        rules = [(mask, rng.getrandbits(6) & mask, rng.random() < 0.5) for mask in masks]
        rules.append((0, 0, rng.random() < 0.5))
        allowed = {value for value in range(64) if reference.decision(rules, value)}
        if rng.random() < 0.3:
            allowed ^= {rng.randrange(64)}
        elif rng.random() < 0.5:
            del rules[rng.randrange(len(rules))]
        wide = [
            ((mask - 64 << shift) % 2**128, value << shift, allow) for mask, value, allow in rules
        ]
        wide += [(0, 0, False)] * (shift < 122)
        rules += [(0, 0, False)] * (shift < 122)
        found = verify(wide, [range(each << shift, each + 1 << shift) for each in allowed], 128)
        wrong = [each << shift for each in reference.wrong_addresses(rules, allowed, 6)]
        assert found.counterexample in (wrong or [None])
        verdicts.add(bool(found))
    assert verdicts == {False, True}


def test_cidr_blocks_are_those_of_ipaddress():
    rng = random.Random(0)
    for _ in range(30):
        spans = random_spans(rng, 128)
        pieces = (summarize_address_range(*map(IPv6Address, span)) for span in spans)
        expected = collapse_addresses(each for piece in pieces for each in piece)
        text = to_cidr([], [range(first, last + 1) for first, last in spans])
        assert list(map(ip_network, text.split())) == list(expected)


def test_bad_arguments():
    with pytest.raises(TypeError, match="not IPv4Network"):
        shortest_prefixes([ip_network("10.0.0.0/8")], 128)
    with pytest.raises(ValueError, match="does not fit in 128 bits"):
        shortest_prefixes([2**128], 128)
    with pytest.raises(ValueError, match="from 1 to 128"):
        shortest_prefixes([], 129)
    with pytest.raises(ValueError, match="must be a prefix"):
        verify([(1, 1, True)], [], 128)
    with pytest.raises(ValueError, match="must be a prefix"):
        to_nftables([], 32, rules6=[(1, 1, True)])
