"""Weights files: their header, what is said of a bad one, and playing one in the arena."""

import hashlib
import json
import pickle
import re
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from challenge import MEGABYTE, arena, hex, othello
from challenge._core.binding.board import search
from challenge._core.builds.compiler import embed_weights
from challenge._core.network.weights import Architecture, pack, unpack
from challenge._games import GAMES
from challenge.arena._entries.specs import parse_entries
from tests.network.handmade import resnet_file, resnet_payload
from tests.othello.positions import playable
from tests.support import ROOT, random_position

HEX, PATTERNS, FRONTIER = (
    ROOT / "challenge" / game / "_eval" / f"{name}.weights"
    for game, name in [("hex", "network"), ("othello", "patterns"), ("othello", "frontier")]
)
SHIPPED = [("hex", 9, HEX), ("othello", 8, PATTERNS), ("othello", 10, FRONTIER)]
CANDIDATES_BYTES = 133_378
BLANK = resnet_file("hex")


def reversed_payload(path):
    game, architecture, payload = unpack(path.read_bytes())
    if architecture == Architecture.HEX_CASCADE:  # its candidate network alone may be any bytes
        architecture, payload = Architecture.HEX_CANDIDATES, payload[:CANDIDATES_BYTES]
    size = 8 if architecture == Architecture.OTHELLO_PATTERNS else None
    return pack(game, architecture, playable(size, payload[::-1]))


def test_the_header_is_as_documented():
    fields = b"PC97WGTS" + struct.pack("<HHI", 1, 5, 3) + b"go".ljust(16, b"\0")
    data = fields + hashlib.sha256(fields + b"abc").digest() + b"abc"
    assert pack("go", Architecture.RESNET, b"abc") == data
    assert unpack(data) == ("go", Architecture.RESNET, b"abc")


@given(st.binary(max_size=40), st.integers(min_value=0), st.integers(1, 255))
def test_any_changed_byte_and_any_cut_is_noticed(payload, place, change):
    data = bytearray(pack("hex", Architecture.RESNET, payload))
    place %= len(data)
    with pytest.raises(ValueError, match="file"):
        unpack(bytes(data[:place]))
    data[place] ^= change
    with pytest.raises(ValueError, match="file"):
        unpack(bytes(data))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (unpack(BLANK).payload, "not a weights file"),
        (BLANK[:-1], "cut short"),
        (BLANK + b"\n", "damaged"),
        (BLANK[:8] + b"\2" + BLANK[9:], "newer release"),
        (resnet_file("go"), "for go, not hex"),
        (pack("hex", Architecture.OTHELLO_PATTERNS, b""), "HEX_CASCADE or RESNET, not OTH"),
        (pack("hex", Architecture.HEX_CANDIDATES, b"12"), "not a candidate network"),
        (pack("hex", Architecture.RESNET, unpack(BLANK).payload[:-2]), "not a RESNET"),
        (pack("hex", Architecture.RESNET, resnet_payload(2)), "takes 2 planes, but hex has 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(data, message, tmp_path):
    path = tmp_path / "bad.weights"
    path.write_bytes(data)
    with pytest.raises(ValueError, match=f"^{re.escape(str(path))}: .*{message}"):
        hex.best_move(hex.Board(), weights=path)
    with pytest.raises(ValueError, match=f"^weights: .*{message}"):
        hex.best_move(hex.Board(), weights=data)
    with pytest.raises(arena.EntryError, match=f"^{re.escape(str(path))}: .*{message}"):
        arena.play_game("hex", "random", f"engine:weights={path}")


def test_what_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        hex.best_move(hex.Board(), weights=tmp_path / "missing")
    with pytest.raises(arena.EntryError, match="missing: No such file"):
        arena.play_game("hex", "random", f"engine:weights={tmp_path / 'missing'}")
    with pytest.raises(TypeError, match="a path or a file's bytes, not int"):
        hex.best_move(hex.Board(), weights=0)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(1 << 32)
    with pytest.raises(ValueError, match="huge: this is too large"):
        hex.best_move(hex.Board(), weights=tmp_path / "huge")


def test_weights_for_another_size_are_refused_before_any_game():
    with pytest.raises(ValueError, match=r"frontier\.weights: othello on 8x8 .* not OTHELLO_CONT"):
        othello.best_move(othello.Board(8), weights=FRONTIER)
    with pytest.raises(arena.EntryError, match=r"patterns\.weights: othello on 10x10"):
        arena.tournament(
            "othello", ["random", f"engine:weights={PATTERNS}"], sizes=[8, 10], progress=pytest.fail
        )


def test_activations_must_fit_the_storage():
    board, wide = hex.Board(64), resnet_file("hex", channels=128)
    with pytest.raises(ValueError, match="on 64x64 this network needs a storage of") as error:
        hex.best_move(board, nodes=2, weights=wide)
    least = int(re.search(r"of ([\d,]+)", str(error.value))[1].replace(",", ""))
    assert hex.best_move(board, nodes=2, weights=wide, storage=bytearray(least))


def test_a_build_refuses_a_shipped_file_of_another_architecture(tmp_path):
    for name in ("_core", "accordion", "go", "othello"):
        (tmp_path / name).symlink_to(ROOT / "challenge" / name)
    (tmp_path / "hex" / "_eval").mkdir(parents=True)
    (tmp_path / "hex" / "_eval" / "network.weights").write_bytes(BLANK)
    with pytest.raises(ValueError, match="must hold HEX_CASCADE, not RESNET"):
        embed_weights(tmp_path, tmp_path / "include")


@pytest.mark.parametrize(("name", "size", "path"), SHIPPED)
def test_a_shipped_file_plays_as_the_engine_does(name, size, path, tmp_path):
    other = tmp_path / "other.weights"
    other.write_bytes(reversed_payload(path))
    own, same, different = (
        arena.play_game(name, f"x=engine:nodes=60{option}", "greedy", size=size).moves
        for option in ("", f",weights={path}", f",weights={other}")
    )
    assert own == same != different


@pytest.mark.parametrize(
    ("name", "size", "files"),
    [(name, size, [None, reversed_payload(path)]) for name, size, path in SHIPPED]
    + [(name, 8, [None, resnet_file(name), resnet_file(name, value=1)]) for name in GAMES],
    ids=lambda value: "" if isinstance(value, list) else None,
)
def test_no_cached_value_reaches_a_search_with_other_weights(name, size, files):
    board, storage = random_position(GAMES[name].new_board(size), 8, seed=0), bytearray(MEGABYTE)
    for weights in [*files, *files]:
        used = search(board, nodes=400, weights=weights, storage=storage)
        fresh = search(board, nodes=400, weights=weights)
        assert (used.root_moves, used.line) == (fresh.root_moves, fresh.line)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("effort", ["nodes=20", "seconds=0.05"])
def test_a_resnet_plays_whole_games_in_the_arena(name, effort, tmp_path):
    path = tmp_path / "a, b=c.weights"
    path.write_bytes(resnet_file(name))
    entries = [f"net=engine:weights={path},{effort}", "random"]
    result = arena.tournament(name, entries, sizes=[8], opening_plies=3)
    assert [game.forfeit for game in result.games] == [None, None]


def test_a_blank_network_beats_random_play_at_its_default_effort(tmp_path):
    path = tmp_path / "blank.weights"
    path.write_bytes(resnet_file("connect4"))
    result = arena.tournament("connect4", [f"net=engine:weights={path}", "random"], rounds=2)
    assert {(game.first, game.second)[game.winner] for game in result.games} == {"net"}


def test_the_content_is_the_entry(tmp_path):
    def parsed(spec):
        [(entrant, entry)] = parse_entries(GAMES["hex"], [spec]).items()
        return entrant.digest, entry

    first, second = tmp_path / "first", tmp_path / "second"
    first.write_bytes(BLANK)
    second.write_bytes(BLANK)
    digest, entry = parsed(f"engine:weights={first}")
    assert parsed(f"engine:weights={second}")[0] == digest
    first.write_bytes(resnet_file("hex", value=1))
    assert parsed(f"engine:weights={first}")[0] != digest
    assert pickle.loads(pickle.dumps(entry)).weights.data == BLANK
    plain = hashlib.sha256(json.dumps(["engine", 5, None]).encode()).hexdigest()
    assert parsed("engine:nodes=5")[0] == plain


def test_a_contest_does_not_go_on_with_other_weights(tmp_path):
    path = tmp_path / "net.weights"
    entries = [f"net=engine:nodes=2,weights={path}", "random"]
    path.write_bytes(BLANK)
    arena.tournament("hex", entries, sizes=[8], out=tmp_path / "out")
    path.write_bytes(resnet_file("hex", value=1))
    with pytest.raises(ValueError, match="the entry net has changed"):
        arena.tournament("hex", entries, sizes=[8], out=tmp_path / "out")


def test_the_weights_travel_to_dask_workers(tmp_path):
    distributed = pytest.importorskip("distributed")
    path = tmp_path / "net.weights"
    path.write_bytes(BLANK)
    entries = [f"net=engine:nodes=5,weights={path}", "random"]
    here = arena.tournament("hex", entries, sizes=[8])
    with distributed.LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        there = arena.tournament(
            "hex",
            entries,
            sizes=[8],
            scheduler=cluster.scheduler_address,
            progress=lambda *_: path.unlink(missing_ok=True),
        )
    assert [game.moves for game in there.games] == [game.moves for game in here.games]
