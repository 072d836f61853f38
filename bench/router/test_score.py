"""The 1996 score, rules + 2 x seconds, beside Espresso."""

import time

import pytest

from challenge.router import mean_scanned, minimize
from tests.reference.router import true_minima
from tests.router import inputs

OTHER_INPUTS = {
    "rand8_p50": lambda seed: (inputs.scattered(8, 0.5, seed), 8),
    "rand10_p25": lambda seed: (inputs.scattered(10, 0.25, seed), 10),
    "rand10_p75": lambda seed: (inputs.scattered(10, 0.75, seed), 10),
    "rand12_p50": lambda seed: (inputs.scattered(12, 0.5, seed), 12),
    "ranges14": lambda seed: (inputs.ranges(14, 20, seed), 14),
    "allbut12": lambda seed: (inputs.all_but(12, 25, seed), 12),
    "cubes16_holes": lambda seed: (inputs.cubes(16, 20, seed, holes=30), 16),
    "cubes16_layers": lambda seed: (inputs.cubes(16, 50, seed, denying=0.35), 16),
    "cluster24": lambda seed: (inputs.clustered(24, 1500, seed), 24),
    "cluster32": lambda seed: (inputs.clustered(32, 2100, seed), 32),
}


def timed(function, *arguments, **options):
    started = time.process_time()
    return function(*arguments, **options), time.process_time() - started


def espresso(allowed, bits):
    """The rules, with a catch-all, for the set or its complement, whichever needs fewer.

    On wide inputs the complement takes Espresso from several seconds to minutes, and is left out.
    """
    module = pytest.importorskip("pyeda.boolalg.espresso")
    module.set_config(
        single_expand=False,
        remove_essential=True,
        force_irredundant=True,
        unwrap_onset=True,
        recompute_onset=False,
        use_super_gasp=False,
    )
    sets = [allowed] if bits > 16 else [allowed, set(range(2**bits)) - set(allowed)]
    lengths, seconds = [], 0
    for values in sets:
        cover = [(tuple(1 + (each >> bit & 1) for bit in range(bits)), (1,)) for each in values]
        cubes, spent = timed(module.espresso, bits, 1, cover, intype=module.FTYPE)
        lengths.append(len(cubes) + 1)
        seconds += spent
    return min(lengths), seconds


def compare(cases):
    """Prints a table. Returns our rules and Espresso's for each input, and our total score."""
    print("\n| Input | Best | Seconds | Mean scan | Buddy | Mean scan | Espresso | Seconds |")
    lengths, score = {}, 0
    for name, (allowed, bits) in cases.items():
        rules, seconds = timed(minimize, allowed, bits)
        merged = minimize(allowed, bits, method="buddy")
        peer, peer_seconds = espresso(allowed, bits)
        scans = [mean_scanned(each, allowed, bits) for each in (rules, merged)]
        print(
            f"| {name} | {len(rules)} | {seconds:.2f} | {scans[0]:.1f} | {len(merged)} "
            f"| {scans[1]:.1f} | {peer} | {peer_seconds:.2f} |"
        )
        lengths[name] = len(rules), peer
        score += len(rules) + 2 * seconds
    ours, theirs = map(sum, zip(*lengths.values(), strict=True))
    print(f"{ours} rules and a score of {score:.0f}, against Espresso's {theirs} rules")
    return lengths, score


@pytest.mark.benchmark(group="Router Rules, the ten inputs", timer=time.process_time)
def test_the_ten_inputs(benchmark):
    baseline = inputs.baseline()
    lengths, score = benchmark.pedantic(compare, ({name: inputs.load(name) for name in baseline},))
    benchmark.extra_info.update(score=score, rules_and_espresso=lengths)
    for name, (ours, theirs) in lengths.items():
        assert ours <= min(theirs, int(baseline[name]["espresso_complement"] or theirs))
    assert score <= 1500


@pytest.mark.match
@pytest.mark.parametrize("seed", [1, 2])
def test_other_inputs_of_these_kinds(seed):
    lengths, _ = compare({name: make(seed) for name, make in OTHER_INPUTS.items()})
    assert all(ours <= theirs for ours, theirs in lengths.values())


@pytest.mark.match
def test_rules_against_seconds():
    cases = [inputs.load(name) for name in inputs.baseline()]
    for seconds in (0.001, 0.01, 0.1, 1):
        total = sum(len(minimize(*case, seconds=seconds)) for case in cases)
        print(f"\n{seconds} s for each input: {total} rules", end="")


@pytest.mark.match
def test_every_set_of_four_bits_gets_its_true_minimum():
    storage = bytearray(2**20)
    for table, length in true_minima(4).items():
        allowed = [value for value in range(16) if table >> value & 1]
        assert len(minimize(allowed, 4, storage=storage)) == length
