"""All entries are checked before play, and what they print can be kept."""

import json

import pytest

from challenge import MEGABYTE, arena
from challenge._cli import main
from tests.arena.support import c_entry, courses, python_entry


@pytest.fixture
def broken(tmp_path):
    return {
        "lost": str(tmp_path / "lost.py"),
        "typo": c_entry(tmp_path, "oops;", name="typo.c"),
        "needy": python_entry(tmp_path, top="import no_such_module", name="needy.py"),
        "notes": "notes.txt",
        "gtp:no-such-engine": "gtp:no-such-engine",
    }


def test_all_failures_are_listed_together(broken):
    with pytest.raises(arena.EntryError, match="5 of the 7 entries cannot play") as raised:
        arena.tournament("hex", ["random", *broken.values(), "greedy"])
    assert list(raised.value.failures) == list(broken)
    causes = "No such file", "oops", "no_such_module", "is not an entry", "is not found"
    for cause, reason in zip(causes, raised.value.failures.values(), strict=True):
        assert cause in reason
        assert reason in str(raised.value)


def test_the_others_may_go_on(broken, capsys):
    line = ["tournament", "hex", "random", *broken.values(), "greedy", "--skip-broken", "--json"]
    assert main(line[:-2]) == 2
    assert capsys.readouterr().err.endswith("(With --skip-broken, the other 2 play.)\n")
    assert main(line) == 0
    out, errors = capsys.readouterr()
    result = arena.TournamentResult.from_json(json.loads(out))
    assert courses(result) == courses(arena.tournament("hex", ["random", "greedy"]))
    assert all(f"challenge: {name} is left out" in errors for name in broken)


@pytest.mark.parametrize("others", [["random"], ["random", "greedy"]])
def test_not_alone_nor_without_a_gauntlets_first(others):
    with pytest.raises(arena.EntryError, match=r"lost\.py"):
        arena.tournament("hex", ["lost.py", *others], gauntlet=len(others) > 1, skip_broken=True)


def test_what_entries_print_is_kept_for_every_game(tmp_path):
    talker = c_entry(tmp_path, 'printf("%0999ld\\n", cell);')
    flood = c_entry(tmp_path, 'printf("%02000000d.", 0); return 0;', name="flood.c")
    field = [talker, "random", flood]
    result = arena.tournament("hex", field, sizes=[8], out=tmp_path / "out", keep_output=True)
    kept = {path.name: path.read_text() for path in (tmp_path / "out" / "output").iterdir()}
    for number, side in [(1, "first"), (2, "second")]:
        moves = result.games[number - 1].moves[number - 1 :: 2]
        assert [divmod(int(line), 8) for line in kept[f"{number}-{side}.txt"].split()] == [*moves]
    assert "1-second.txt" not in kept
    assert (len(kept["3-second.txt"]), len(result.games[2].output)) == (MEGABYTE, 4096)
    with pytest.raises(ValueError, match="--out"):
        arena.tournament("hex", keep_output=True)
