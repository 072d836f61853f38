"""Sets that repeat a pattern over a whole network, each made from a short list of rules.

That planted list bounds the shortest one from above. A maker leaves out the catch-all.
"""

import random
from itertools import pairwise

from tests.router.inputs import members

ALL = 2**32 - 1


def prefix(rng, network, length, inside=8):
    """The mask and value of a random prefix within a network."""
    mask = ALL << 32 - length & ALL
    return mask, (network | rng.getrandbits(32 - inside)) & mask


def holes(rng, network, count, lengths=(24,), inside=8):
    return [(*prefix(rng, network, rng.choice(lengths), inside), False) for _ in range(count)]


def host(rng, network, inside=8):
    """One host in every /24."""
    return ALL << 32 - inside & ALL | 0xFF, network | rng.randrange(1, 255), True


def one_hole(rng, network):
    return [*holes(rng, network, 1), host(rng, network)]


def many_holes(rng, network):
    return [*holes(rng, network, 40), host(rng, network)]


def holes_of_all_sizes(rng, network):
    return [*holes(rng, network, 12, range(13, 25)), host(rng, network)]


def three_hosts(rng, network):
    return [*holes(rng, network, 10), *(host(rng, network) for _ in range(3))]


def two_networks(rng, network):
    other = network ^ 0xA6100000
    return [
        *holes(rng, network, 5),
        *holes(rng, other, 5, inside=12),
        host(rng, network),
        host(rng, other, inside=12),
    ]


def with_strays(rng, network):
    """Blocks and hosts that have nothing to do with the pattern, in its network and elsewhere."""
    inside = [(*prefix(rng, network, rng.randint(18, 32)), True) for _ in range(15)]
    outside = [(*prefix(rng, 0, rng.randint(12, 32), inside=0), True) for _ in range(15)]
    return [*inside, *outside, *holes(rng, network, 5), host(rng, network)]


def one_vlan_of_each_site(rng, network):
    """10.SITE.VLAN.0/24, and a gateway in every other VLAN, less some sites."""
    vlan = (0xFF00FF00, network | rng.randrange(256) << 8, True)
    return [*holes(rng, network, 6, (16,)), vlan, host(rng, network)]


def wildcards(rng, network):
    """Layers of rules with literals anywhere."""
    rules = []
    for index in range(8):
        mask = 0xFF000000 | sum(1 << place for place in rng.sample(range(6, 24), 5 - index // 4))
        rules.append((mask, (network | rng.getrandbits(24)) & mask, index % 3 != 0))
    return rules


KINDS = {
    make.__name__: make
    for make in (
        one_hole,
        many_holes,
        holes_of_all_sizes,
        three_hosts,
        two_networks,
        with_strays,
        one_vlan_of_each_site,
        wildcards,
    )
}


def planted(kind, seed, *, complement=False):
    """The allowed ranges, and the planted list."""
    rng = random.Random(seed)
    rules = [*KINDS[kind](rng, rng.randrange(1, 224) << 24), (0, 0, False)]
    rules = [(mask, value, allow != complement) for mask, value, allow in rules]
    changes = {0: [], 2**32: []}
    for rank, (mask, value, _) in enumerate(rules):
        size = mask & -mask or 2**32
        for first in members(mask | size - 1, value, 32):
            for edge in first, first + size:
                changes.setdefault(edge, []).append(rank)
    edges, matching, allowed = sorted(changes), set(), []
    for first, end in pairwise(edges):
        for rank in changes[first]:
            matching ^= {rank}
        if rules[min(matching)][2]:
            allowed.append(range(first, end))
    return allowed, rules
