"""Solving and checking full decks. Run with -s for the figures; `-m match` has the full sets."""

import random
import statistics
import time

import pytest

from bench.accordion.players import PLAYERS, answer
from challenge.accordion import UnprovedError, check, count_games, deal, solve
from tests.accordion.tableaus import REVIEW_DECK, altered, cases
from tests.accordion.test_search import agree_with_enumeration, prove

LIMIT = 2
ROOMY = bytearray(32 << 20)


def sizes(short, full):
    return pytest.mark.parametrize("count", [short, pytest.param(full, marks=pytest.mark.match)])


def measure(benchmark, name, work, items):
    """`work` returns None for an item that it leaves undecided."""
    seconds, results = [], []

    def run():
        for item in items:
            started = time.process_time()
            results.append(work(*item))
            seconds.append(time.process_time() - started)

    benchmark.pedantic(run)
    figures = {
        "decided": f"{len(results) - results.count(None)} of {len(results)}",
        "median_ms": round(1000 * statistics.median(seconds), 2),
        "worst_ms": round(1000 * max(seconds), 1),
    }
    benchmark.extra_info.update(figures)
    print(f"\n{name}: {figures}")
    return results


def decided_share(results):
    return 1 - results.count(None) / len(results)


def fewest_piles(deck, usual=False):
    try:
        return len(solve(deck, usual=usual, seconds=LIMIT).tableau)
    except UnprovedError:
        return None


def legality(deck, tableau):
    return check(deck, tableau, seconds=LIMIT).legal


def legality_unrecognised(deck, tableau):
    """By the searches alone, each with the probes of the last round that `check` ends in time."""
    for style in (1, 0, 2, None):
        if (legal := prove(deck, tableau, storage=ROOMY, limit=2**18, style=style)[0]) is not None:
            return legal
    return None


def known(piles):
    """The decks whose known tableau has "one" pile, or "several"."""
    return [
        (case["deck"], case["tableau"])
        for case in cases("full-deck.jsonl")
        if piles == ("one" if len(case["tableau"]) == 1 else "several")
    ]


def solved(count):
    return [(deck, solve(deck).tableau) for deck in map(deal, range(count))]


@pytest.mark.benchmark(group="Accordion, solving", timer=time.process_time)
class TestSolve:
    def test_full_decks(self, benchmark):
        found = measure(benchmark, "solve", fewest_piles, [(deal(seed),) for seed in range(1000)])
        print("fewest piles:", set(found))
        assert None not in found
        assert benchmark.extra_info["median_ms"] < 5

    @sizes(10, 50)
    def test_the_usual_game(self, benchmark, count):
        measure(benchmark, "usual", fewest_piles, [(deal(seed), True) for seed in range(count)])

    @sizes(10, 100)
    def test_part_decks(self, benchmark, count):
        decks = [(deal(seed, cards=cards),) for seed in range(count) for cards in range(10, 31, 2)]
        found = measure(benchmark, "solve 10 to 30 cards", fewest_piles, decks)
        print(f"{len(found) - found.count(None) - found.count(1)} proved to leave several piles")


@pytest.mark.benchmark(group="Accordion, checking", timer=time.process_time)
class TestCheck:
    @pytest.mark.parametrize("piles", ["several", pytest.param("one", marks=pytest.mark.match)])
    def test_known_tableaus(self, benchmark, piles):
        assert False not in measure(benchmark, f"known, {piles}", legality, known(piles))

    @sizes(40, 300)
    @pytest.mark.parametrize("player", PLAYERS)
    def test_other_players(self, benchmark, player, count):
        answers = [answer(player, seed) for seed in range(count)]
        verdicts = measure(benchmark, player, legality, answers)
        assert False not in verdicts
        assert decided_share(verdicts) >= 0.85

    @sizes(40, 300)
    @pytest.mark.parametrize("player", PLAYERS)
    def test_one_card_moved(self, benchmark, player, count):
        rng = random.Random(0)
        answers = [answer(player, seed) for seed in range(count)]
        tableaus = [(deck, altered(piles, rng)) for deck, piles in answers]
        found = measure(benchmark, f"{player}, one card moved", legality, tableaus)
        print(f"{found.count(True)} legal, {found.count(False)} illegal")

    @sizes(20, 100)
    def test_what_solve_gave(self, benchmark, count):
        """What the checker would make of its own output, if it did not recognise it."""
        assert False not in measure(benchmark, "solved", legality_unrecognised, solved(count))


@pytest.mark.benchmark(group="Accordion, the review's five counts", timer=time.process_time)
def test_counts(benchmark):
    decks = [REVIEW_DECK.split()[:cards] for cards in range(4, 9)]
    assert benchmark.pedantic(lambda: list(map(count_games, decks)), rounds=5)[-1] == 1_177_337_353


@pytest.mark.match
@pytest.mark.parametrize("usual", [False, True])
def test_small_decks_against_enumeration(usual):
    counts = [agree_with_enumeration(seed, 5 + seed // 2 % 6, usual, 2000) for seed in range(240)]
    legal, illegal = map(sum, zip(*counts, strict=True))
    print(f"\n240 decks: {legal:,} legal and {illegal:,} illegal tableaus agree")
