"""Inputs that are nearly right, which get further into a reader than noise does."""

import random

from hypothesis import settings
from hypothesis import strategies as st

from challenge import MEGABYTE

at_length = settings(settings.get_profile("fuzz"))

NOISE = random.Random(0).randbytes(MEGABYTE)
EDGES = [-(2**63), -2, -1, 0, 1, 2, 7, 8, 19, 20, 63, 64, 65, 255, 4096, 2**31, 2**32 + 8, 2**70]
HOSTILE = [*EDGES, None, 1.5, "8", b"", [], MEGABYTE - 1, MEGABYTE + 1]

_WORDS = r"""
    ( ) ; [ ] \ : , # { } " - + . x 0 1 9 19 64 -1 1e999 NaN null true [] {} tt pass swap resign
    AB[aa:ss] AW[ AE[ PL[W] HA[9] KM[ SZ[ GM[1] GM[2] GM[11] GM[connect4] CN[ ;B[] ;W[ BO[ TY[
    /8 /33 .. 0x 0b 255.0.0.0 4294967296 bits // moves: > >> 10 ac ♠
    CA[utf-16] CA[idna] CA[hex] 7x6x4 8x8 1024x1 ٣ ² İ ×
"""
_PIECES = [
    *_WORDS.encode().split(),
    *(b" ", b"\n", b"\r", b"\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\x83\\", b"9" * 5000),
    *("\u2028".encode(), "\x85".encode(), "\N{KELVIN SIGN}".encode(), "\u017f".encode()),
]


def _mutate(data, others, rng):
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 0, 1, 1, 2, 5, 40])
        other = rng.choice(others)
        borrowed = other[rng.randint(0, len(other)) :][: rng.choice([3, 12, 60])]
        repeated = data[start:end] * rng.choice([0, 2, 50])
        new = rng.choice(
            [rng.choice(_PIECES), rng.choice(_PIECES), rng.randbytes(1), borrowed, repeated]
        )
        data = data[:start] + new + data[end:]
    return data


def mutants(samples):
    """Lists of changed samples. A case is so quick that hypothesis would take most of the time."""

    def batch(rng):
        return [_mutate(rng.choice(samples), samples, rng) for _ in range(10)]

    return st.randoms(use_true_random=True).map(batch)


def damage(storage, start, rng):
    """Mostly near the start, where the counts and the indices lie."""
    for _ in range(rng.choice([1, 4, 300])):
        place = start + int((MEGABYTE - start - 1) * rng.random() ** rng.choice([1, 4, 12]))
        length = min(rng.choice([1, 1, 2, 8, 2000]), MEGABYTE - place)
        source = rng.choice([NOISE, storage])
        moved = bytes(source[rng.randrange(start, place + 1) :][:length])
        storage[place : place + length] = rng.choice([moved, bytes(length), b"\xff" * length])
