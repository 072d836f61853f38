import json
import pickle
import shutil
from pathlib import Path

import pytest

from challenge import Side, arena
from tests.arena.support import c_entry, courses

FORMAT_1 = Path(__file__).parents[1] / "data" / "format1"


def run(out, entries=("random", "greedy"), **options):
    return arena.tournament("hex", entries, out=out, **{"sizes": [8], "rounds": 2} | options)


def test_the_folder_holds_the_result_and_a_second_run_plays_nothing(tmp_path):
    out = tmp_path / "new" / "folder"
    result = run(out).to_json()
    log = (out / "games.jsonl").read_bytes()
    assert arena.load(out).to_json() == arena.load(out / "results.json").to_json() == result
    assert run(out, jobs=1).to_json() == result
    assert (out / "games.jsonl").read_bytes() == log


@pytest.mark.parametrize(
    ("tear", "kept"),
    [
        (lambda log: log[:-1], 4),
        (lambda log: log[:-2], 3),
        (lambda log: log[:-200], 3),
        (lambda log: log[:-200] + b"\0" * 500, 3),
        (lambda log: log + b"\0" * 500, 4),
        (lambda log: log[: log.rindex(b'"output":"')] + b'"output":"{1}', 3),
        (lambda log: log[:10], 0),
        (lambda log: log.split(b"\n", 1)[1][:-1], 3),
    ],
)
def test_a_torn_write_loses_no_finished_game(tmp_path, tear, kept):
    whole = run(tmp_path)
    log = tmp_path / "games.jsonl"
    log.write_bytes(tear(log.read_bytes()))
    torn = arena.load(tmp_path)
    assert (len(torn.games), torn.ending) == (kept, "complete" if kept == 4 else "unfinished")
    resumed = run(tmp_path)
    assert courses(resumed) == courses(whole)
    assert set(torn.games) <= set(resumed.games)
    assert len([json.loads(line) for line in log.read_bytes().splitlines()]) == 4


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'{"size"', b"oops", "line 1: this is not a game"),
        (b'"size":8', b'"size":9', r"line 1: game \d is not the one in the schedule"),
        (b'"size":8', b'"size":"8"', "line 1: expected int"),
        (b'"scores"', b'"points"', "line 1: the key 'scores' is missing"),
        (b'"number":', b'"number":9', r"line 1: the schedule has no game 9\d"),
    ],
)
def test_other_damage_is_named_and_left_alone(tmp_path, old, new, cause):
    run(tmp_path)
    log = tmp_path / "games.jsonl"
    damaged = log.read_bytes().replace(old, new, 1)
    log.write_bytes(damaged)
    with pytest.raises(ValueError, match=cause):
        run(tmp_path)
    assert log.read_bytes() == damaged


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed: 0 there, 1 here"),
        ({"sizes": [9]}, "sizes"),
        ({"time_limit": 5}, "time_limit"),
        ({"rounds": 1}, "rounds: 2 there, 1 here"),
        ({"entries": ["random", "engine"]}, "entries: greedy there, but not here"),
        ({"entries": ["random", "ann=greedy"]}, "entries: greedy there, but not here"),
        ({"entries": ["random", "greedy=engine:nodes=5"]}, "the entry greedy has changed"),
    ],
)
def test_a_different_contest_is_refused(tmp_path, change, cause):
    run(tmp_path)
    with pytest.raises(ValueError, match=f"different contest .{cause}"):
        run(tmp_path, **change)


def test_a_whole_last_line_is_never_dropped(tmp_path):
    run(tmp_path)
    log = tmp_path / "games.jsonl"
    log.write_bytes(log.read_bytes()[:-2] + b",}\n")
    with pytest.raises(ValueError, match="line 4: this is not a game"):
        arena.load(tmp_path)


def test_a_moved_entry_is_the_same_but_a_changed_header_is_not(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "bot.h").write_text("")
    first = run(tmp_path / "out", ["random", c_entry(tmp_path / "old", top='#include "bot.h"')])
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert run(tmp_path / "out", ["random", moved / "bot.c"]).games == first.games
    (moved / "bot.h").write_text("int changed;")
    with pytest.raises(ValueError, match="the entry bot has changed"):
        run(tmp_path / "out", ["random", moved / "bot.c"])


def test_a_second_run_in_the_same_process_is_refused(tmp_path):
    with pytest.raises(ValueError, match="in use"):
        run(tmp_path, progress=lambda played, total: run(tmp_path))
    assert run(tmp_path).ending == "complete"


def test_someone_elses_files_are_not_overwritten(tmp_path):
    (tmp_path / "results.json").write_text("mine")
    with pytest.raises(ValueError, match="use another folder"):
        run(tmp_path)
    assert (tmp_path / "results.json").read_text() == "mine"


def test_another_kind_of_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"bot\.c: neither a results folder nor JSON"):
        arena.load(c_entry(tmp_path))


def test_a_newer_format_is_named(tmp_path):
    run(tmp_path)
    contest = tmp_path / "contest.json"
    contest.write_text(contest.read_text().replace('"format": 1', '"format": 3'))
    with pytest.raises(ValueError, match="format 3 is from a newer release"):
        arena.load(tmp_path)


def test_format_1_opens_whole():
    stored = json.loads((FORMAT_1 / "results.json").read_text())
    for result in (
        arena.load(FORMAT_1),
        arena.load(FORMAT_1 / "results.json"),
        pickle.loads((FORMAT_1.parent / "format1.pickle").read_bytes()),
    ):
        assert (result.game, result.entries) == ("hex", ("random", "greedy"))
        assert result.games[0].winner == Side.SECOND
        for old, new in zip(stored["games"], result.to_json()["games"], strict=True):
            assert old.items() <= new.items()
    ranking = arena.rank_contestants([FORMAT_1])
    assert [(one.name, one.points) for one in ranking] == [("greedy", 20), ("random", 12)]


def test_a_contest_in_format_1_goes_on(tmp_path):
    out = shutil.copytree(FORMAT_1, tmp_path / "out")
    log = out / "games.jsonl"
    log.write_text(log.read_text().splitlines()[0])
    result = run(out, rounds=1)
    assert [game.seeds for game in result.games] == [g.seeds for g in arena.load(FORMAT_1).games]


@pytest.mark.parametrize("name", ["go", "connect4"])
def test_the_later_games_in_format_1_open_and_go_on(tmp_path, name):
    """The fixtures are what users have on disk. They must never be made anew."""
    out = shutil.copytree(FORMAT_1.with_name(f"format1-{name}"), tmp_path / "out")
    stored, whole = json.loads((out / "results.json").read_text()), arena.load(out)
    for old, new in zip(stored["games"], whole.to_json()["games"], strict=True):
        assert old.items() <= new.items()
    (out / "games.jsonl").write_text((out / "games.jsonl").read_text().splitlines()[0])
    result = arena.tournament(name, ["random", "greedy"], sizes=whole.sizes, out=out)
    assert (result.games[0], result.ending) == (whole.games[0], "complete")
    assert [one.points for one in arena.rank_contestants([out])] == [20, 10]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"game": "chess"}, "this release has no game 'chess'"),
        ({"sizes": [[8, 8]]}, "not written in full"),
        ({"sizes": [10**9]}, "size must be from 2 to 64"),
        ({"sizes": [8] * 10**6}, "at most 1,000,000 games"),
        ({"entries": [{"name": "a", "spec": "", "digest": ""}] * 1001}, "at most 1,000 entries"),
    ],
)
def test_impossible_terms_in_a_file(terms, cause):
    data = json.loads((FORMAT_1 / "results.json").read_text())
    data["contest"] |= terms
    with pytest.raises(ValueError, match=cause):
        arena.TournamentResult.from_json(data)


def test_deep_nesting_is_refused(tmp_path):
    (tmp_path / "deep.json").write_text("[" * 10**6)
    with pytest.raises(ValueError, match="while decoding a JSON"):
        arena.load(tmp_path / "deep.json")


@pytest.mark.parametrize("value", [[], [1], 3, [1e308, 1e308]])
def test_a_damaged_pair_is_named(value):
    data = json.loads((FORMAT_1 / "results.json").read_text())
    data["games"][0]["scores"] = value
    with pytest.raises(ValueError, match="scores must be a pair of numbers"):
        arena.TournamentResult.from_json(data)
