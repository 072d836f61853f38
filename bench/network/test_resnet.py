"""The network kernel's share of the processor's peak rate for 8-bit multiply-adds. Run with -s.

The peak is the fastest of peak.h's loops, which take turns with the kernel. The kernel's time is
that of a whole evaluation, heads included. Its work is only the convolutions' products of a real
input with a real weight: a tap that falls off the board, and all padding, count for nothing.
"""

import statistics
import time
from pathlib import Path

import numpy as np
import pytest

import challenge
from bench.timing import side_by_side
from challenge._core.builds.on_demand import compiled
from tests.network.probes import BUILDS, probe_of
from tests.reference.resnet import HEXAGONAL, SQUARE, random_payload

PLANES = 3
WORK = 4 * 10**8  # multiply-adds in one timing
CASES = [  # rows, cols, hexagonal, channels, blocks
    (6, 7, False, 16, 2),
    (6, 7, False, 32, 4),
    (8, 8, False, 32, 4),
    (8, 8, False, 64, 3),
    (9, 9, False, 48, 6),
    (19, 19, False, 48, 6),
    (11, 11, True, 16, 4),
    (11, 11, True, 32, 6),
    (11, 11, True, 48, 7),
    (19, 19, True, 64, 4),
    (64, 64, False, 32, 13),
]


def useful_multiply_adds(rows, cols, hexagonal, channels, blocks):
    taps = HEXAGONAL if hexagonal else SQUARE
    pairs_of_cells = sum((rows - abs(down)) * (cols - abs(right)) for down, right in taps)
    return pairs_of_cells * channels * (PLANES + 2 * blocks * channels)


def evaluations(build, rows, cols, hexagonal, channels, blocks):
    payload = random_payload(PLANES, channels, blocks, hexagonal)
    planes = np.random.default_rng(0).integers(0, 2, (PLANES, rows, cols), np.uint8)
    probe = probe_of(build)
    return lambda times: probe.evaluate(payload, planes, times=times)


def rate(work, items, multiply_adds):
    started = time.process_time()
    work(items)
    return items * multiply_adds / (time.process_time() - started)


@pytest.mark.skipif(challenge.KERNEL != "avx2", reason="the peak is that of AVX2")
def test_share_of_the_peak():
    peak = compiled(Path(__file__).with_name("peak.pyx"))
    peaks = {name: [] for name in peak.LOOPS}
    print("\nBoard, channels x blocks: an evaluation, multiply-adds a second, share of the peak")
    for case in CASES:
        work, useful = evaluations("avx2", *case), useful_multiply_adds(*case)
        rates, shares = [], []
        for _ in range(9):
            for name, loop in peak.LOOPS.items():
                peaks[name].append(rate(loop, WORK // peak.ROUND, peak.ROUND))
            rates.append(rate(work, WORK // useful + 1, useful))
            shares.append(rates[-1] / max(each[-1] for each in peaks.values()))
        rows, cols, hexagonal, channels, blocks = case
        name = f"{rows}x{cols} {'hexagonal' if hexagonal else 'square'}, {channels} x {blocks}"
        ours, share = statistics.median(rates), statistics.median(shares)
        print(f"  {name:32}{useful / ours * 1e6:10,.0f} µs{ours / 1e9:8.1f} G{share:8.0%}")
    for name, rates in peaks.items():
        print(f"  {name:45}{statistics.median(rates) / 1e9:8.1f} G")


@pytest.mark.parametrize(("size", "hexagonal", "blocks"), [(11, True, 4), (19, False, 6)])
def test_the_builds(size, hexagonal, blocks):
    case = size, size, hexagonal, 32, blocks
    sides = {build: (evaluations(build, *case), 100) for build in BUILDS}
    side_by_side(f"An evaluation of {size}x{size} by 32 channels and {blocks} blocks", sides)
