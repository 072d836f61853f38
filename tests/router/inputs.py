"""Allowed sets for the tests and the benchmarks: the ten files, and more of their kinds."""

import csv
import random

from tests.support import shared_file


def baseline():
    """For each of the ten files, what other methods need."""
    with shared_file("data/router/baseline.csv").open(newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def load(name):
    _, bits, *values = shared_file(f"data/router/{name}.txt").read_text().split()
    return [int(value) for value in values], int(bits)


def scattered(bits, density, seed):
    rng = random.Random(seed)
    return [value for value in range(2**bits) if rng.random() < density]


def ranges(bits, count, seed):
    edges = sorted(random.Random(seed).sample(range(2**bits), 2 * count))
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return [value for first, end in pairs for value in range(first, end)]


def all_but(bits, count, seed):
    return sorted(set(range(2**bits)) - set(random.Random(seed).sample(range(2**bits), count)))


def random_cube(rng, bits, literals):
    mask = sum(1 << index for index in rng.sample(range(bits), literals))
    return mask, rng.getrandbits(bits) & mask


def members(mask, value, bits):
    found = [value]
    for index in range(bits):
        if not mask >> index & 1:
            found += [each | 1 << index for each in found]
    return found


def cubes(bits, count, seed, *, denying=0.0, holes=0):
    """What a hidden list of `count` rules allows, less some single values."""
    rng, allowed = random.Random(seed), set()
    for _ in range(count):
        cube = members(*random_cube(rng, bits, rng.randint(5, 9)), bits)
        if rng.random() < denying:
            allowed.difference_update(cube)
        else:
            allowed.update(cube)
    return sorted(allowed - set(rng.sample(sorted(allowed), holes)))


def clustered(bits, count, seed):
    """Runs of 20 to 200 addresses, of which half, nearly all or all are allowed."""
    rng, values = random.Random(seed), []
    while len(values) < count:
        start, density = rng.randrange(2**bits - 200), rng.choice([0.5, 0.95, 0.95, 1])
        run = range(start, start + rng.randint(20, 200))
        values += [value for value in run if rng.random() < density]
    return values[:count]


def cidr_blocks(count, seed):
    """Mostly /24, as in a routing table, and from /16 to /32."""
    rng, blocks = random.Random(seed), []
    for _ in range(count):
        free = 8 if rng.random() < 0.5 else rng.randint(0, 16)
        first = rng.getrandbits(32) >> free << free
        blocks.append(range(first, first + 2**free))
    return blocks
