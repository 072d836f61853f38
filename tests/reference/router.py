"""Router Rules in plain, slow, obvious Python."""

from itertools import product


def first_match(rules, address):
    """The index of the rule that decides, or None."""
    matches = (index for index, (mask, value, _) in enumerate(rules) if address & mask == value)
    return next(matches, None)


def decision(rules, address):
    index = first_match(rules, address)
    return None if index is None else bool(rules[index][2])


def wrong_addresses(rules, allowed, bits):
    allowed = set(allowed)
    return [each for each in range(2**bits) if decision(rules, each) != (each in allowed)]


def admitted(rules, allowed):
    deciders = [first_match(rules, address) for address in set(allowed)]
    return [deciders.count(index) for index in range(len(rules))]


def merged_buddies(allowed, bits):
    """A set of (mask, value), from single values, the lowest bit first."""
    cubes = {(2**bits - 1, value) for value in allowed}
    for bit in (1 << index for index in range(bits)):
        for mask, value in list(cubes):
            if not value & bit and (mask, value | bit) in cubes:
                cubes -= {(mask, value), (mask, value | bit)}
                cubes.add((mask & ~bit, value))
    return cubes


def shortest_prefix_list(allowed, bits):
    """The length of the shortest list whose masks are all prefixes."""

    def costs(first, width):
        """The rules needed inside a prefix that inherits deny, and one that inherits allow."""
        if not width:
            return (1, 0) if first in allowed else (0, 1)
        halves = costs(first, width - 1), costs(first + 2 ** (width - 1), width - 1)
        deny, allow = map(sum, zip(*halves, strict=True))
        return min(deny, allow + 1), min(allow, deny + 1)

    return 1 + min(costs(0, bits))


def true_minima(bits, only_prefixes=False):
    """The length of the shortest list for every set, keyed by its truth table.

    A breadth-first search: each step puts one more rule on top of every list so far.
    """
    addresses = range(2**bits)
    cubes = [
        sum(1 << address for address in addresses if address & mask == value)
        for mask, value in product(addresses, repeat=2)
        if not value & ~mask and not (only_prefixes and (mask | mask - 1) % 2**bits != 2**bits - 1)
    ]
    frontier, length = {0, 2 ** len(addresses) - 1}, 1
    minima = {}
    while frontier:
        minima |= dict.fromkeys(frontier, length)
        if len(minima) == 2 ** len(addresses):
            break
        allowing = {table | cube for table in frontier for cube in cubes}
        denying = {table & ~cube for table in frontier for cube in cubes}
        frontier, length = (allowing | denying) - minima.keys(), length + 1
    return minima


def shortest_for_networks(networks, bits):
    """As shortest_prefix_list, for (first, last) pairs in a space too wide to walk."""

    def costs(first, width, spans):
        last = first + 2**width - 1
        spans = [(low, high) for low, high in spans if low <= last and high >= first]
        if not spans:
            return 0, 1
        if any(low <= first and last <= high for low, high in spans):
            return 1, 0
        halves = (costs(start, width - 1, spans) for start in (first, first + 2 ** (width - 1)))
        deny, allow = map(sum, zip(*halves, strict=True))
        return min(deny, allow + 1), min(allow, deny + 1)

    return 1 + min(costs(0, bits, networks))
