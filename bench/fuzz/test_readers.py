"""A reader gives a result or a ValueError of one line, and what it reads can be written back."""

import json
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

import challenge
from bench.fuzz.mutation import at_length, mutants
from challenge import arena, go, othello
from challenge._core.board.sizes import parse_size
from challenge._games import GAMES
from challenge.arena._entries.specs import parse_entries
from challenge.records._formats import NAMES
from challenge.records._outcome import describe
from challenge.records._positions import load_positions
from tests.support import ROOT, SHARED

pytestmark = pytest.mark.match

FILES = [*ROOT.glob("tests/records/[dc]a*/*.*"), *SHARED.glob("data/go/*.sgf")]
RECORDS = [data for path in sorted(FILES) if len(data := path.read_bytes()) < 2000]
POSITIONS = [b'{"size": 3, "v": [[0, 0]], "h": [], "to_move": "H"}\n5 a1 b2', b"4453 2\n12x6 10,4"]
RESULTS = sorted(ROOT.glob("tests/arena/data/format1*/results.json"))


@contextmanager
def refusals(data):
    try:
        yield
    except ValueError as error:
        message = str(error)
    except Exception as error:
        raise AssertionError(f"on {data!r}") from error
    else:
        return
    assert "\n" not in message, data
    assert len(message) < 600, data
    # Python's own complaints name no cause that a user knows.
    for words in ("to unpack", "int()", "integer string", "codec", "substring"):
        assert words not in message, data


@at_length
@given(batch=mutants(RECORDS))
def test_records(tmp_path, batch):
    for data in batch:
        games, errors = [], []
        (tmp_path / "in").write_bytes(data)
        with refusals(data):
            games = list(challenge.records.read(tmp_path / "in", on_error=errors.append))
        for error in errors:
            with refusals(data):
                raise error
        for game in games[:2]:
            assert describe(game.board)
            challenge.save(game, tmp_path / "out.sgf")
            (again,) = challenge.load(tmp_path / "out.sgf")
            assert (again, again.moves) == (game.board, game.board.moves), data


@at_length
@given(batch=mutants(RECORDS), format=st.sampled_from(NAMES))
def test_any_record_in_any_format(tmp_path, batch, format):
    for data in batch:
        (tmp_path / "in").write_bytes(data)
        with refusals(data):
            assert challenge.load(tmp_path / "in", format=format)


@at_length
@given(batch=mutants(POSITIONS), name=st.sampled_from(["hex", "connect4"]))
def test_files_of_positions(tmp_path, batch, name):
    for data in batch:
        (tmp_path / "in").write_bytes(data)
        with refusals(data):
            assert load_positions(str(tmp_path / "in"), GAMES[name])


@at_length
@given(batch=mutants([b"9x7x5", b"c4", b"pass", b"12", b"-----OX--XO----- X;", b"engine:nodes=5"]))
def test_words(batch):
    for data in batch:
        text = data.decode(errors="surrogateescape")
        for read in (parse_size, othello.Board.from_obf):
            with refusals(data):
                assert read(text) is not None
        for game in GAMES.values():
            with refusals(data):
                assert game.notation.parse_move(text, game.board().size) is not None
        with refusals(data):
            assert parse_entries(GAMES["hex"], [text])


@at_length
@given(batch=mutants([go.Board.with_handicap(size, 4).pack() for size in (7, 19)]))
def test_packed_positions(batch):
    for data in batch:
        with refusals(data):
            assert go.Board.unpack(data).pack() == data


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key][:3] if key == "moves" else value[key])


@at_length
@given(path=st.sampled_from(RESULTS), rng=st.randoms(use_true_random=True))
def test_results(tmp_path, path, rng):
    data = json.loads(path.read_text())
    places = [*_places(data["contest"]), *_places(data["games"]), (data, "started")]
    values = [None, True, -1, 0, 3, 2**70, 1e308, "", "go", "\ud800", [], [7, 6], [[0, 0]], [3], {}]
    for holder, key in rng.sample(places, rng.randint(1, 2)):
        holder[key] = rng.choice(values)
    (tmp_path / "in").write_text(json.dumps(data))
    with refusals(data):
        result = arena.load(tmp_path / "in")
        assert result.to_json()["reason"]
        arena.write_report(result, "/dev/null")
        arena.rank_contestants([tmp_path / "in"])
