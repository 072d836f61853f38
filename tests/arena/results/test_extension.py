"""A results folder grows by entries, sizes and rounds, and takes resubmitted entries."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from challenge import arena
from challenge._cli import main
from challenge.arena._referee.plan import make_plan
from challenge.arena._results import folder
from challenge.arena._results.extension import extend
from tests.arena.support import c_entry, needs_linux, python_entry

DATA = Path(__file__).parents[1] / "data"
ANN, BOB, CY = "ann=random", "bob=random", "cy=greedy"


def run(out, entries=(ANN, BOB), **options):
    return arena.tournament("hex", entries, out=out, **{"sizes": [8], "jobs": 1} | options)


def play_of(result):
    """All but the games' numbers and times."""
    return sorted((g.round, g.size, g.players, g.seeds, g.moves, g.winner) for g in result.games)


def log_of(out):
    return (out / "games.jsonl").read_text().splitlines()


def files_of(out):
    return {file.name: file.read_bytes() for file in out.iterdir()}


@pytest.mark.parametrize(
    "more",
    [
        {"rounds": 3},
        {"entries": [ANN, BOB, CY]},
        {"entries": [CY, BOB, ANN], "rounds": 3, "sizes": [9, 8]},
        {"entries": [ANN, CY, BOB], "gauntlet": True},
    ],
)
def test_only_the_new_games_are_played_and_the_contest_is_as_if_played_at_once(tmp_path, more):
    terms = {"rounds": 2, "opening_plies": 2, "gauntlet": "gauntlet" in more}
    before, log = run(tmp_path, **terms), log_of(tmp_path)
    seen = []
    after = run(tmp_path, **terms | more, progress=lambda *counts: seen.append(counts))
    fresh = run(None, **terms | more)
    assert play_of(after) == play_of(fresh)
    assert (after.games[:4], after.started) == (before.games, before.started)
    assert (log_of(tmp_path)[:4], len(log_of(tmp_path))) == (log, len(fresh.games))
    assert (seen[0], after.ending) == ((4, len(fresh.games)), "complete")
    elos = [{one.entry: one.elo for one in each.standings} for each in (after, fresh)]
    assert elos[0] == pytest.approx(elos[1])
    for again in (
        arena.load(tmp_path),
        arena.load(tmp_path / "results.json"),
        pickle.loads(pickle.dumps(after)),
        run(tmp_path, **terms | more),
    ):
        assert again.to_json() == after.to_json()


def test_the_format_rises_only_when_the_games_are_numbered_anew(tmp_path):
    def formats():
        files = (tmp_path / name for name in ("contest.json", "results.json"))
        return {json.loads(file.read_text())["format"] for file in files}

    run(tmp_path)
    run(tmp_path, [BOB, ANN], rounds=2)
    assert formats() == {1}
    run(tmp_path, [ANN, BOB, CY], rounds=2)
    assert formats() == {2}


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.booleans(),
    st.lists(st.tuples(*[st.integers(0, 1)] * 3, st.sets(st.sampled_from("abc"))), max_size=5),
)
def test_after_any_history_each_game_counts_once_and_keeps_its_number(gauntlet, steps):
    def terms(entries, sizes, rounds):
        field = [f"{name}=random" for name in "a" + "bcdefgh"[: 1 + entries][::-1]]
        limits = {"time_limit": None, "storage": 2**20, "memory": 2**20}
        schedule = {"sizes": range(8, 9 + sizes), "rounds": 1 + rounds, "gauntlet": gauntlet}
        return make_plan("hex", field, seed=0, openings=[], **limits, **schedule).contest

    def games(contest):
        return sorted((g.round, g.size, g.first, g.second) for g in contest.schedule())

    reach = 0, 0, 0
    contest = terms(*reach)
    for *more, changed in steps:
        reach = tuple(map(sum, zip(reach, more, strict=True)))
        old, replaced = list(contest.schedule()), changed.intersection(contest.names)
        contest = extend(contest, terms(*reach), sorted(replaced))
        contest = contest.from_json(contest.to_json())
        new = list(contest.schedule())
        assert games(contest) == games(terms(*reach))
        assert len(new) == contest.game_count
        assert all(contest.pairing(game.number) == game for game in old + new)
        kept = [game for game in old if replaced.isdisjoint([game.first, game.second])]
        assert new[: len(kept)] == kept == list(filter(contest.counts, old))
        assert all(game.number > old[-1].number for game in new[len(kept) :])


def test_an_unfinished_contest_is_extended_and_finished(tmp_path):
    run(tmp_path, rounds=2)
    (tmp_path / "games.jsonl").write_text(log_of(tmp_path)[2])
    assert play_of(run(tmp_path, [ANN, BOB, CY], rounds=2)) == play_of(
        run(None, [ANN, BOB, CY], rounds=2)
    )


def test_a_resubmission_is_refused_until_it_is_asked_for(tmp_path, capsys):
    before, files = run(tmp_path, [ANN, BOB, CY]), files_of(tmp_path)
    field = [ANN, "bob=greedy", CY, "dee=random"]
    command = ["tournament", "hex", *field, "--sizes", "8", "--out", str(tmp_path)]
    assert main(command) == 2
    assert "bob has changed): use another folder, or give --replace" in capsys.readouterr().err
    assert files_of(tmp_path) == files

    assert main([*command, "--replace"]) == 0
    said, after = capsys.readouterr(), arena.load(tmp_path)
    assert "replacing bob; the results so far are kept as" in said.err
    assert "only the latest games count: bob." in said.out
    assert play_of(after) == play_of(run(None, field))
    assert after.games[:2] == before.games[2:4]
    assert [game.number for game in after.games[2:]] == list(range(7, 17))
    assert (tmp_path / "games.jsonl").read_bytes().startswith(files["games.jsonl"])
    assert arena.load(tmp_path / "replaced-1.json").to_json() == before.to_json()
    assert arena.load(tmp_path / "results.json").to_json() == after.to_json()

    files = files_of(tmp_path)
    assert (main([*command, "--replace"]), main(command)) == (0, 0)
    assert files_of(tmp_path) == files
    run(tmp_path, [ANN, BOB, CY, "dee=random"], replace=True)
    assert arena.load(tmp_path / "replaced-2.json").to_json() == after.to_json()


def test_every_changed_entry_is_named(tmp_path):
    run(tmp_path)
    with pytest.raises(ValueError, match="the entry ann has changed; the entry bob has changed"):
        run(tmp_path, ["ann=greedy", "bob=greedy"])


def test_replacing_needs_a_folder():
    with pytest.raises(ValueError, match="give --out"):
        run(None, replace=True)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """An entry that reads a data file."""
    monkeypatch.chdir(tmp_path)
    Path("book.txt").write_text("old")
    return c_entry(tmp_path, f'if (newGame) fclose(fopen("{tmp_path}/book.txt", "r"));')


def test_a_newcomer_beside_an_entry_does_not_change_it(tmp_path):
    (tmp_path / "helper.py").touch()
    field = [ANN, python_entry(tmp_path, top="import helper")]
    run(tmp_path / "out", field, gauntlet=True)
    assert len(run(tmp_path / "out", [*field, c_entry(tmp_path)], gauntlet=True).games) == 4


@needs_linux
def test_an_entry_whose_data_has_changed_is_replaced(reader):
    field = [reader, ANN, BOB]
    run("out", field)
    Path("book.txt").write_text("new")
    with pytest.raises(ValueError, match=r"\(the entry bot has changed, in [^;]*book\.txt\)"):
        run("out", field)
    after = run("out", field, replace=True)
    assert [game.number for game in after.games] == [5, 6, 7, 8, 9, 10]
    assert run("out", field).games == after.games


@needs_linux
@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_crash_while_replacing_loses_nothing(tmp_path, monkeypatch, reader, writes):
    before = run("out", [reader, ANN, BOB])
    Path("book.txt").write_text("new")
    allowed, write = iter(range(writes)), folder.write_json

    def write_json(path, data):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr("challenge.arena._results.fingerprints.write_json", write_json)
        patch.setattr(folder, "write_json", write_json)
        with pytest.raises(KeyboardInterrupt):
            run("out", [reader, ANN, BOB], replace=True)
    after = run("out", [reader, ANN, BOB], replace=True)
    assert [game.number for game in after.games] == [5, 6, 7, 8, 9, 10]
    assert [arena.load(file).games for file in Path("out").glob("replaced-*")] == [before.games]


def test_an_sprt_goes_on_with_more_rounds_and_starts_anew_with_a_new_entry(tmp_path):
    def match(out, first, **options):
        return run(out, [first, BOB], sprt=arena.Sprt(0, 100), **options)

    assert match(tmp_path, "ann=greedy", rounds=2).ending == "complete"
    for first in ("ann=greedy", ANN):
        kept, fresh = match(tmp_path, first, replace=True), match(None, first)
        assert (play_of(kept), kept.reason) == (play_of(fresh), fresh.reason)
        assert arena.load(tmp_path).reason == fresh.reason
    with pytest.raises(ValueError, match="sizes: 8 there, 8,9 here"):
        match(tmp_path, ANN, sizes=[8, 9])
    with pytest.raises(ValueError, match="the first entry: ann there, bob here"):
        run(tmp_path, [BOB, ANN], sprt=arena.Sprt(0, 100))


def test_an_entry_keeps_its_name_when_a_namesake_joins(tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / name).mkdir()
    ann, bob = (c_entry(tmp_path / name) for name in ("ann", "bob"))
    before = run(tmp_path / "out", [ann, "random"])
    for _ in range(2):
        after = run(tmp_path / "out", [ann, bob, "random"])
        assert (after.entries[0], after.games[:2], len(after.games)) == ("bot", before.games, 6)


def test_an_entry_keeps_its_name_when_it_moves_and_a_namesake_joins(tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / name).mkdir()
    before = run(tmp_path / "out", [c_entry(tmp_path), "random"])
    field = [c_entry(tmp_path / "bob", "cell += 0;"), c_entry(tmp_path / "ann"), "random"]
    after = run(tmp_path / "out", field)
    assert (after.entries, after.games[:2]) == (("bob", "bot", "random"), before.games)


def test_a_broken_resubmission_cannot_be_skipped_and_loses_nothing(tmp_path):
    out = tmp_path / "out"
    run(out, [c_entry(tmp_path), ANN, BOB])
    before = files_of(out)
    with pytest.raises(ValueError, match=r"^bot is already in the contest.*mend it"):
        run(out, [c_entry(tmp_path, "oops;"), ANN, BOB], skip_broken=True, replace=True)
    assert files_of(out) == before


def test_a_class_in_format_1_is_extended_and_takes_a_resubmission(tmp_path, monkeypatch):
    """The fixture is what users have on disk. It must never be made anew."""
    monkeypatch.chdir(shutil.copytree(DATA / "format1-class", tmp_path / "class"))
    out, field = Path("results"), ["ann/bot.c", "bob/bot.c", "random", "greedy"]
    before, log = arena.load(out), log_of(out)
    after = run(out, field)
    assert after.entries == (*before.entries, "greedy")
    assert (after.games[:6], log_of(out)[:6], len(log_of(out))) == (before.games, log, 12)
    shutil.copy("ann/bot.c", "bob/bot.c")
    last = run(out, field, replace=True)
    assert (len(last.games), len(log_of(out))) == (12, 18)
    assert all("bob/bot.c" in game.players for game in last.games[6:])


@pytest.mark.parametrize("name", ["format1", "format1-go", "format1-connect4"])
def test_each_game_in_format_1_is_extended(tmp_path, name):
    out = shutil.copytree(DATA / name, tmp_path / "out")
    before, field = arena.load(out), ["random", CY, "greedy"]
    after = arena.tournament(before.game, field, sizes=before.sizes, rounds=2, out=out)
    assert (after.games[:2], len(after.games), len(log_of(out))) == (before.games, 12, 12)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"entries": ["ann", "zed"]}, "not a part of the next"),
        ({"entries": ["ann", "ann"]}, "not a part of the next"),
        ({"sizes": [10]}, "not a part of the next"),
        ({"rounds": 2}, "not a part of the next"),
        ({"rounds": 0}, "not a part of the next"),
        ({"replaced": ["cy"]}, "not a part of the next"),
        ({"replaced": "ann"}, "expected list"),
        ({"entries": ["ann"] * 3000}, "cannot be extended"),
    ],
)
def test_a_damaged_stage(tmp_path, change, cause):
    run(tmp_path)
    data = run(tmp_path, [ANN, BOB, CY]).to_json()
    data["contest"]["earlier"][0] |= change
    with pytest.raises(ValueError, match=cause):
        arena.TournamentResult.from_json(data)
