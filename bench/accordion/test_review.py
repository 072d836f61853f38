"""The searches of the assignment's review beside ours, in probes and in time. Run with -s."""

import statistics
import time

import pytest

from challenge.accordion import METHODS, check
from tests.accordion.tableaus import played

TABLEAUS = 9
LIMIT = 0.1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("cards", [8, 12, 16, 24, 52])
@pytest.mark.benchmark(timer=time.process_time)
def test_review(benchmark, cards, method):
    benchmark.group = f"Accordion, {TABLEAUS} checks of {cards} cards, each cut off at {LIMIT} s"
    tableaus, costs = [played(seed, cards) for seed in range(TABLEAUS)], []

    def run():
        for deck, tableau in tableaus:
            started = time.process_time()
            verdict = check(deck, tableau, method=method, seconds=LIMIT)
            assert verdict.legal is not False
            decided = verdict.fewest is not None
            costs.append((verdict.probes, time.process_time() - started, decided))

    benchmark.pedantic(run)
    probes, seconds, decided = zip(*costs, strict=True)
    figures = {
        "decided": sum(decided),
        "median_probes": statistics.median(probes),
        "median_ms": round(1000 * statistics.median(seconds), 2),
    }
    benchmark.extra_info.update(figures)
    print(f"\n{cards} cards, {method}: {figures}")
