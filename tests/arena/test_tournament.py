import json
import pickle
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

from challenge import PASS, Side, arena
from challenge._games import GAMES
from challenge.othello import Board
from tests.arena.support import STARTERS, courses
from tests.support import new_storage, play_on

FIELD = ["random", "greedy", "quick=engine:nodes=5"]


def test_each_pair_meets_on_each_size_with_both_colours(game):
    result = arena.tournament(game.name, FIELD, sizes=[8, 10], rounds=2)
    met = Counter((played.size, *played.players) for played in result.games)
    assert len(met) == 12
    assert set(met.values()) == {2}
    assert result.ending == "complete"
    for played in result.games:
        board = game.new_board(played.size)
        for move in played.moves:
            board.push(move)
        assert board.is_over()
        assert (played.winner, played.forfeit) == (board.winner(), None)
        assert min(played.seconds) > 0


def test_othello_is_scored_by_the_1997_formula_and_keeps_passes():
    result = arena.tournament("othello", ["random", "greedy"], sizes=[8], rounds=10)
    assert any(PASS in played.moves for played in result.games)
    for played in result.games:
        board = Board()
        for move in played.moves:
            board.push(move)
        black, white = board.discs()
        assert played.scores == (
            (black - white - played.seconds[0] / 30) / 64,
            (white - black - played.seconds[1] / 30) / 64,
        )


def test_hex_is_scored_by_the_1997_formula():
    played = arena.play_game("hex", "random", "greedy", size=9)
    assert played.scores[played.winner] == 10 - played.seconds[played.winner] / 9
    assert played.scores[played.winner.opponent] == 0


@pytest.mark.parametrize(("name", "size", "columns"), [("go", 5, 5), ("connect4", "9x7x5", 9)])
def test_the_later_games_are_scored_as_hex_is(name, size, columns):
    played = arena.play_game(name, "random", "greedy", size=size)
    assert played.scores[played.winner] == 10 - played.seconds[played.winner] / columns
    assert played.scores[played.winner.opponent] == 0


def test_a_draw_is_worth_half():
    result = arena.tournament("connect4", ["random", "greedy"], sizes=[(3, 2)])
    played = result.games[0]
    assert (played.winner, result.tally("random", size=(3, 2)).draws) == (None, 2)
    assert played.scores == tuple((10 - seconds / 3) / 2 for seconds in played.seconds)


def test_standings_and_crosstable_add_up_the_games(game):
    result = arena.tournament(game.name, FIELD, sizes=[8, 10])
    scores = [standing.score for standing in result.standings]
    assert scores == sorted(scores, reverse=True)
    for standing in result.standings:
        played = [
            (g, g.players.index(standing.entry))
            for g in result.games
            if standing.entry in g.players
        ]
        assert standing.games == len(played) == 8
        assert standing.score == pytest.approx(sum(g.scores[side] for g, side in played))
        assert standing.seconds == pytest.approx(sum(g.seconds[side] for g, side in played))
        assert standing.wins == sum(g.winner == side for g, side in played)
        assert result.tally(standing.entry, size=10).games == 4
    table = result.crosstable()
    assert table["random"]["quick"] == result.tally("random", against="quick")
    assert table["random"]["quick"].wins == table["quick"]["random"].losses
    assert "random" not in table["random"]


def test_a_game_can_be_replayed_from_its_seeds(game):
    played = arena.play_game(game.name, "engine:nodes=9", "random", size=8, seed=5)
    storages = new_storage(nodes=9, seed=played.seeds[0]), new_storage(seed=played.seeds[1])
    entries = game.entries["engine"], game.entries["random"]
    assert tuple(play_on(game, game.new_board(8), entries, storages).moves) == played.moves


def test_games_follow_from_the_seed_and_not_from_the_jobs():
    def games(**options):
        return courses(arena.tournament("hex", FIELD, sizes=[8], rounds=3, **options))

    assert games(seed=1, jobs=1) == games(seed=1, jobs=5) != games(seed=2, jobs=1)


@pytest.mark.parametrize(
    "make", [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, get_context("spawn"))]
)
def test_any_executor_plays_the_same_games_and_stays_open(make):
    field = ["random", STARTERS / "hex.c"]
    with make() as executor:
        result = arena.tournament("hex", field, sizes=[8], executor=executor)
        assert executor.submit(abs, -1).result() == 1
    assert courses(result) == courses(arena.tournament("hex", field, sizes=[8]))


def test_an_entry_is_not_charged_for_other_threads(monkeypatch):
    entries = GAMES["hex"].entries

    def napping(*arguments):
        time.sleep(0.005)
        return entries["random"](*arguments)

    def busy(*arguments):
        start = time.thread_time()
        while time.thread_time() - start < 0.003:
            pass
        return entries["random"](*arguments)

    monkeypatch.setitem(entries, "greedy", napping)
    monkeypatch.setitem(entries, "engine", busy)
    result = arena.tournament("hex", ["greedy", "engine"], sizes=[8], rounds=2, jobs=4)
    assert result.tally("engine").seconds >= 0.003 * sum(len(g.moves) // 2 for g in result.games)
    assert result.tally("greedy").seconds < result.tally("engine").seconds / 5


def test_a_search_is_stopped_at_the_time_limit(game, monkeypatch):
    monkeypatch.setitem(game.entries, "engine", lambda *_: game.new_board(8).playouts(2**48))
    result = arena.tournament(game.name, ["engine", "random"], sizes=[8], time_limit=0.05)
    assert [played.winner for played in result.games] == [Side.SECOND, Side.FIRST]
    assert all("ran out of time" in played.forfeit for played in result.games)
    assert result.tally("engine").seconds > 0.1


def test_a_gauntlet_has_only_the_first_entrys_games():
    result = arena.tournament("hex", FIELD, sizes=[8], gauntlet=True)
    assert len(result.games) == 4
    assert all("random" in played.players for played in result.games)
    assert "gauntlet is complete" in result.reason


def test_both_colours_start_from_the_same_random_opening(game):
    result = arena.tournament(game.name, FIELD[1:], sizes=[8], rounds=3, opening_plies=5)
    assert not any(played.forfeit for played in result.games)
    openings = [played.moves[: played.opening_plies] for played in result.games]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 3
    assert {len(opening) for opening in openings} == {5}


def test_given_openings_take_turns():
    openings = [[(0, 0)], [(7, 7), (3, 3)]]
    result = arena.tournament("hex", FIELD[:2], sizes=[8], rounds=3, openings=openings)
    assert not any(played.forfeit for played in result.games)
    starts = [list(played.moves[: played.opening_plies]) for played in result.games[::2]]
    assert starts == [*openings, openings[0]]


def test_a_long_opening_leaves_a_move_to_play(game):
    result = arena.tournament(game.name, FIELD[:2], sizes=[8], opening_plies=1000)
    assert all(len(played.moves) > played.opening_plies for played in result.games)


def test_progress_is_reported_from_start_to_end():
    calls = []
    arena.tournament("hex", FIELD, sizes=[8], progress=lambda *counts: calls.append(counts))
    assert (calls[0], calls[-1]) == ((0, 6), (6, 6))


def test_results_survive_json_and_pickle(game):
    result = arena.tournament(game.name, FIELD, sizes=[8])
    data = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert data == result.to_json()
    for copy in (arena.TournamentResult.from_json(data), pickle.loads(pickle.dumps(result))):
        assert (copy.games, copy.standings) == (result.games, result.standings)


def test_unlabelled_entries_get_distinct_names():
    starters = [STARTERS / "hex.c", STARTERS / "hex.py"]
    field = ["random", "random", "random-2=greedy", *starters]
    result = arena.tournament("hex", field, sizes=[8], gauntlet=True)
    assert result.entries == ("random", "random-3", "random-2", "hex.c", "hex.py")


@pytest.mark.parametrize(
    ("entries", "options", "cause"),
    [
        (["random"], {}, "at least two entries"),
        (["a=random", "a=greedy"], {}, "two entries are named a"),
        (["random", "gredy"], {}, "'gredy' is not an entry"),
        (["random", "engine:nodes=0"], {}, "above 0"),
        (["random", "engine:seconds=nan"], {}, "above 0"),
        (["random", "greedy:nodes=5"], {}, "only the engine"),
        (["random", "missing.c"], {}, "missing.c: No such file"),
        (["random", "c32:bot.py"], {}, "not a C or C"),
        (["random", "gtp:"], {}, "needs the command"),
        (["random", "gtp:'open"], {}, "no closing quotation"),
        (["random", "gtp:no-such-engine"], {}, "no-such-engine is not found"),
        (["random", STARTERS / "hex.c"], {"opening_plies": 2}, "cannot start from an opening"),
        (FIELD, {"sizes": [65]}, "not 65"),
        (FIELD, {"sizes": []}, "at least one size"),
        (FIELD, {"rounds": 0}, "rounds must be at least 1"),
        (FIELD, {"jobs": 0}, "jobs must be at least 1"),
        (FIELD, {"time_limit": float("nan")}, "time limit"),
        (FIELD, {"storage": 2**21}, "Hex has no storageSize"),
        (FIELD, {"sprt": arena.Sprt(0, 10)}, "two entries, not 3"),
        (FIELD, {"openings": [[(0, 0), (0, 0)]]}, "opening 1, on size 8"),
    ],
)
def test_wrong_terms_are_refused_with_the_cause(entries, options, cause):
    with pytest.raises(ValueError, match=cause):
        arena.tournament("hex", entries, **options)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"entries": ["random", print]}, "wrap a function in arena.Agent"),
        ({"sizes": 8}, "list of sizes"),
        ({"sprt": (0, 20)}, "arena.Sprt"),
        ({"time_limit": "3"}, "number of seconds"),
    ],
)
def test_terms_of_the_wrong_type_are_refused_with_the_cause(terms, cause):
    with pytest.raises(TypeError, match=cause):
        arena.tournament("hex", **terms)
