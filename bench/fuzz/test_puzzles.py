"""The two puzzles give a right answer or a clear refusal, whatever their files and storage hold."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.fuzz.mutation import HOSTILE, at_length, damage, mutants
from challenge import MEGABYTE, RouterRules, StorageError, accordion, configure, router
from challenge._cli import main
from tests.accordion.tableaus import played
from tests.support import overwritten

pytestmark = pytest.mark.match

LISTINGS = [
    b"Office networks\nbits 8\n1\n0x03 # a comment\n0b1000001\n10-20\n0xC0/2\n",
    b"10.0.0.0/9\n10.128.0.0 - 10.255.255.254\n192.168.1.7\n172.16.0.0/255.240.0.0\n",
]
TABLEAUS = [
    b"A title\nac ad 2d\nadac\n2d\n",
    b"ac ad 2d 10d KD\n2dadac\nkdtd\nmoves: ad>>ac 2d>>ad kd>td\n",
]
QUICKLY = ["--time-limit", "0.05", "--storage", "1M"]
COMMANDS = {
    "router": (["router", "--seconds", "0.001"], LISTINGS),
    "check": (["accordion", "check", *QUICKLY], TABLEAUS),
    "solve": (["accordion", "solve", *QUICKLY], TABLEAUS),
}


@pytest.mark.parametrize("name", COMMANDS)
@at_length
@given(data=st.data())
def test_files(tmp_path, capsys, name, data):
    command, samples = COMMANDS[name]
    for content in data.draw(mutants(samples))[:3]:
        (tmp_path / "in").write_bytes(content)
        status = main([*command, str(tmp_path / "in")])
        errors = capsys.readouterr().err
        assert status in (0, 1, 2, 3), content
        if status == 2:
            assert errors.count("\n") == 1, content
            assert len(errors) < 600, content


@at_length
@given(rng=st.randoms(use_true_random=True))
def test_router_rules(rng):
    bits = rng.choice([1, 4, 5, 8, 13, 32])
    values = [rng.getrandbits(bits) for _ in range(rng.choice([0, 1, 5, 60]))]
    storage = memoryview(bytearray(MEGABYTE + 8))[rng.randrange(8) :][:MEGABYTE]
    configure(storage, nodes=10_000)
    RouterRules(values, len(values), bits, 1000, storage, MEGABYTE)
    damage(storage, rng.choice([0, 64]), rng)
    with suppress(StorageError):
        configure(storage, nodes=10_000)
        rules = RouterRules(values, len(values), bits, 1000, storage, MEGABYTE)
        assert router.verify(rules, values, bits)

    for _ in range(5):
        arguments = [[*values, rng.choice([0, *HOSTILE])], len(values) + 1, bits, 1000]
        arguments += [storage, MEGABYTE]
        arguments[rng.randrange(len(arguments))] = rng.choice(HOSTILE)
        with suppress(ValueError, TypeError):
            assert RouterRules(*arguments)[-1].mask == 0


@at_length
@given(rng=st.randoms(use_true_random=True))
def test_accordion_needs_no_clean_storage(rng):
    deck = accordion.deal(rng.getrandbits(32), cards=rng.randint(1, 9))
    storage = memoryview(bytearray(MEGABYTE + 8))[rng.randrange(8) :][:MEGABYTE]
    options = {"usual": rng.random() < 0.3, "storage": storage}
    tableau, games = (
        accordion.solve(deck, **options).tableau,
        accordion.count_games(deck, **options),
    )
    for method in accordion.METHODS if len(deck.split()) <= 6 else ["best"]:
        damage(storage, 64, rng)
        assert accordion.check(deck, tableau, method=method, **options).winning
    damage(storage, 64, rng)
    assert accordion.count_games(deck, **options) == games
    assert accordion.solve(deck, **options).tableau == tableau


@at_length
@given(rng=st.randoms(use_true_random=True))
def test_a_thread_that_writes_during_an_accordion_search(rng):
    """The answer may be wrong or refused, but there is one."""
    deck, tableau = played(rng.getrandbits(16))
    options = {"seconds": 0.005, "storage": bytearray(MEGABYTE)}
    with overwritten(lambda: damage(options["storage"], 0, rng)):
        with suppress(TimeoutError, ValueError, IndexError):
            assert accordion.check(deck, tableau, method="backward", **options).reason
        with suppress(TimeoutError, ValueError, IndexError):
            assert accordion.solve(deck, usual=rng.random() < 0.5, **options).tableau
