"""Sets that repeat a pattern over a whole network, against the lists that they were made from."""

import pytest

from bench.router.test_score import timed
from challenge.router import minimize
from tests.router.planted import KINDS, planted


@pytest.mark.match
@pytest.mark.parametrize("kind", KINDS)
def test_within_a_tenth_of_the_planted_list(kind):
    """Even seeds are the complements: block lists."""
    lengths = []
    for seed in range(11, 15):
        allowed, hidden = planted(kind, seed, complement=seed % 2 == 0)
        rules, seconds = timed(minimize, allowed, 32)
        lengths.append((len(rules), len(hidden)))
        print(f"\n{kind}: {len(rules)} rules for {len(hidden)} planted, in {seconds:.1f} s", end="")
    assert all(found <= 1.1 * hidden for found, hidden in lengths)
