"""The searches for legality, the review's searches and the count, against full enumeration."""

import functools
import itertools
import math
import random
import re
from pathlib import Path

import pytest

from challenge import MEGABYTE
from challenge._core.builds.on_demand import compiled
from challenge.accordion import METHODS, check, count_games, deal, solve
from challenge.accordion._api.notation import faces_of, format_tableau
from challenge.accordion._api.replay import Replay
from tests.accordion.tableaus import (
    BOTH_GAMES,
    REVIEW_DECK,
    altered,
    cases,
    close_deck,
    played,
)
from tests.reference import accordion as reference

BOTTOM = 128  # as in tableau.pxd


@functools.cache
def searches():
    """Not a fixture, as a benchmark uses it too. Optimised, for the millions of probes."""
    module = compiled(Path(__file__).with_name("searches.pyx"))
    return module.search, bytearray(16 * MEGABYTE)


def prove(
    deck, tableau, usual=False, storage=None, limit=0, best_first=True, horizon=None, style=None
):
    """One search alone, forwards if it has a style: whether it is legal, or None; the probes."""
    search, roomy = searches()
    cards = deck.split()
    target = bytes(
        cards.index(card) | (0 if height else BOTTOM)
        for pile in tableau
        for height, card in enumerate(reversed(re.findall("..", pile)))
    )
    options = horizon or len(cards), limit, best_first, style, storage or roomy
    legal, line, probes = search(faces_of(cards), usual, target, *options)
    if legal and not horizon:
        assert format_tableau(Replay(cards, usual).follow_line(line).piles) == list(tableau)
    return legal, probes


def prover_of(deck, usual, **options):
    storage = None if "style" in options else bytearray(MEGABYTE)
    return lambda tableau: prove(deck, tableau, usual, storage, **options)[0]


@BOTH_GAMES
@pytest.mark.parametrize("options", [{}, {"style": 0}], ids=["backward", "forward"])
@pytest.mark.parametrize("seed", range(2))
def test_every_arrangement_of_five_cards(seed, usual, options):
    deck = close_deck(random.Random(seed), 5)
    is_legal, found = prover_of(deck, usual, **options), set()
    for order in itertools.permutations(deck.split()):
        for cuts in itertools.product(["", " "], repeat=4):
            tableau = tuple("".join(map(str.__add__, order, [*cuts, ""])).split())
            if is_legal(tableau):
                found.add(tableau)
    assert found == reference.legal_tableaus(deck, usual)


def agree_with_enumeration(seed, cards, usual, sample):
    """Returns how many tableaus were legal, and how many not."""
    rng = random.Random(seed)
    deck = close_deck(rng, cards) if seed % 2 else deal(seed, cards=cards)
    legal = reference.legal_tableaus(deck, usual)
    chosen = rng.sample(sorted(legal), min(sample, len(legal)))
    tableaus = {*chosen, *(altered(tableau, rng) for tableau in chosen)}
    for options in ({}, {"best_first": False}, {"style": seed % 3}):
        is_legal = prover_of(deck, usual, **options)
        assert all(is_legal(tableau) is (tableau in legal) for tableau in tableaus)
    storage = bytearray(MEGABYTE)
    for number, tableau in enumerate(chosen):
        horizon, best_first = 1 + number // 2 % cards, number % 2
        assert prove(deck, tableau, usual, storage, best_first=best_first, horizon=horizon)[0]
    best = tuple(solve(deck, usual=usual).tableau)
    assert best in legal
    assert len(best) == min(map(len, legal))
    return len(tableaus & legal), len(tableaus - legal)


@BOTH_GAMES
@pytest.mark.parametrize("cards", [7, 8, 9, 10])
def test_random_decks_against_enumeration(cards, usual):
    counts = [agree_with_enumeration(seed, cards, usual, 150) for seed in range(8)]
    assert min(map(sum, zip(*counts, strict=True))) > 20


def test_each_remedy_saves_probes():
    deck, tableau = "ac ad ah as 2c 2d 2h", ["ac", "asad", "2c2h2dah"]
    probes = {method: check(deck, tableau, method=method).probes for method in METHODS}
    assert probes["all-games"] > 905_187 > probes["no-duplicates"] > probes["both"]
    assert probes["all-games"] > probes["smallest-first"] > probes["compatible"] > probes["both"]


def test_the_counts_of_the_review():
    counts = [count_games(REVIEW_DECK.split()[:cards]) for cards in range(4, 9)]
    assert counts == [79, 356, 5_764, 905_187, 1_177_337_353]


@BOTH_GAMES
def test_counts_against_the_reference(usual):
    for seed in range(10):
        deck = close_deck(random.Random(seed), 7)
        assert count_games(deck, usual=usual) == reference.count_games(deck, usual)


def test_a_count_beyond_64_bits():
    # The only moves are within the 13 pairs, and each may come at any time after its deal.
    deck = (
        "qd ts8s ah 3c9c 4d 7h6h 2s kdtd 5h 7c4c ad qhqs tc 7d6d 9s 2h4h jd 5sas qc 9d3d "
        "4s jc5c 9h 6sks 5d th8h ac 2d js 6c 8d jh 2c 3s kh 8c 7s 3h kc"
    )
    assert count_games(deck) == math.prod(14 + 4 * later for later in range(13)) > 2**64


@BOTH_GAMES
def test_full_decks_from_random_play(usual):
    for seed in range(10):
        deck, tableau = played(seed, usual=usual)
        assert prove(deck, tableau, usual)[0]
        assert prove(deck, tableau, usual, style=seed % 2)[0]
        assert all(prove(deck, tableau, usual, horizon=horizon)[0] for horizon in (5, 10, 15))


def test_piles_that_wait_their_turn_make_a_proof_short():
    deck, tableau = played(105)
    assert prove(deck, altered(tableau, random.Random(105)), limit=100_000)[0] is False


def test_a_horizon_shows_a_fault_that_the_rest_of_the_deck_hides():
    deck = (
        "9h js td 8s ts ks qd 6s 4c th ad 9s 9d qh 9c 5h kd 6c 2h 5c 7d jc 3c 6d ah 4h "
        "7h 2d kh 3d qs 5d jh 5s kc 8h 4d 2s 6h 4s tc 8d ac jd 7s 7c 3h qc as 3s 2c 8c"
    )
    tableau = [
        "th9h",
        "3sas3h6h4s2s4d5sqs5d3d2d4h8hjhkh7hah7sactckc8c3cjc"
        "2hqc2c5c6c8s9c5hqh7d6d8djdkd9d9sad7c4cqd6ststdksjs",
    ]
    assert prove(deck, tableau, limit=100_000)[0] is None
    verdict = check(deck, tableau, method="backward")
    assert verdict.legal is False
    assert verdict.probes < 40_000


def test_a_full_storage_changes_no_verdict():
    deck = (
        "7d qd qc 2c 4s 6h 3d 3s ks qs qh ad 6c kh kd ac jc 3c 4d 8s 9s 6s 7s 7h 2s 5c "
        "6d td jd kc 2h 4h 8h 2d 5d 4c 7c as 5h tc 9d js 8d ah 5s 9c 3h jh 9h ts th 8c"
    )
    tableau = [
        "8c9c8d9dkdkhadks3s3d4s2cqcqd7d",
        "ts9hjh3hahthtc4d7cjc3cac6c5sjsas2s9s5h5d2d4cjdtd6d4h8h2hkc5c7h7s6s8sqhqs6h",
    ]
    roomy, probes = prove(deck, tableau)
    tight, more = prove(deck, tableau, storage=bytearray(MEGABYTE))
    assert roomy is tight is False
    assert more > probes


def test_a_forward_search_that_runs_out_of_room_claims_nothing():
    deck, tableau = next(
        (case["deck"], case["tableau"])
        for case in cases("full-deck.jsonl")
        if prove(case["deck"], case["tableau"], limit=60_000, style=0)[0] is None
    )
    assert prove(deck, tableau, storage=bytearray(MEGABYTE), style=0)[0] is None
