"""Entries in Pascal."""

from pathlib import Path

import pytest

from challenge import arena
from tests.arena.support import STARTERS, needs_pascal, pascal_entry, play


@needs_pascal
def test_the_starter_plays_the_moves_of_the_one_in_c(game):
    in_c, in_pascal = (
        arena.play_game(game.name, "random", STARTERS / f"{game.name}.{suffix}", size=8)
        for suffix in ("c", "pas")
    )
    assert (in_pascal.forfeit, in_pascal.moves) == (None, in_c.moves)


@needs_pascal
def test_a_unit_from_1997_with_a_unit_of_its_own(tmp_path):
    (tmp_path / "Waiting.p").write_text(
        "unit Waiting; {$mode objfpc} interface procedure Wait; implementation\n"
        "procedure Wait; begin while LMGetTicks < 600 do end; end."
    )
    deed = "Wait; Write(TickCount >= 600, ' ', Random(1000000)); Hex := false { © 1997 };"
    path = Path(
        pascal_entry(tmp_path, deed, uses="USES Types, Events, waiting;", name="O'Neil 1.p")
    )
    text = "{ The interface uses nothing. }" + path.read_text().replace("HexEntry", "Hex")
    path.write_bytes(text.replace("\n", "\r").encode("mac_roman"))
    first, again, other = (play(path, seed=seed, tick_rate=1000) for seed in (1, 1, 2))
    assert first.forfeit == "called a legal move illegal"
    assert first.output.startswith("TRUE ")
    assert first.output == again.output != other.output


@needs_pascal
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nearest := boardSize", "nearest := oops", r'(?s)compile.*bot\.p\(27,.*"oops"'),
        ("Hex", "Hexagon", "no function Hex"),
        ("var moveRow, moveCol: LongInt", "var moveRow, moveCol: Integer", "the starter's"),
        ("unit HexEntry", "program HexEntry", "is not a unit"),
    ],
)
def test_what_cannot_play(tmp_path, old, new, message):
    path = Path(pascal_entry(tmp_path))
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(arena.EntryError, match=message):
        play(path)


def test_without_the_compiler_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(arena.EntryError, match="apt install fp-compiler"):
        play(pascal_entry(tmp_path))
