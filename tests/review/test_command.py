"""`challenge review` in the terminal and as JSON."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import challenge
from challenge import PASS, othello
from challenge._cli import main
from challenge._games import GAMES
from challenge._review.course import Course
from challenge._review.reviewer import review
from challenge.records._header import NO_HEADER
from tests.records.support import CASES, WITH_PASS
from tests.review.support import DEAD_STONE, OPEN_ROW, SET_UP_LATER, random_game, sgf_of
from tests.support import ROOT, random_position

READABLE = [
    case["file"]
    for case in json.loads((CASES / "expected.json").read_text("utf-8"))
    if "may_refuse" not in case
]
ONE_OF_EACH = {Path(name).suffix: name for name in READABLE}
HEX_CASES = [name for name in READABLE if name.startswith("hex")]


def as_json(moves):
    return json.loads(json.dumps(moves))


def test_there_is_an_object_for_each_move(rows, game):
    board = random_game(game.name, 14)
    found = rows(sgf_of(board))
    assert [row["move"] for row in found] == as_json(board.moves)
    replayed = board.root()
    for ply, (row, move) in enumerate(zip(found, board.moves, strict=True), 1):
        assert (row["format"], row["game"], row["number"], row["ply"]) == (1, game.name, 1, ply)
        assert row["turn"] == replayed.turn.name.lower()
        assert row["best"] == row["line"][0] in as_json(replayed.legal_moves())
        assert -1 <= row["value"] <= row["best_value"] <= 1
        if row["best"] == row["move"]:
            assert (row["value"], row["score"]) == (row["best_value"], row["best_score"])
        replayed.push(move)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "plies"), [("othello", 24), ("connect4", 6), ("hex", 7)])
def test_endgames_agree_with_the_solver(rows, name, plies, seed):
    game, whole = GAMES[name], random_game(name, seed=seed)
    board = whole.root()
    for move in whole.moves[: min(plies, len(whole.moves) - 3)]:
        board.push(move)
    board = board.from_cells(board.size, *map(board.cells, challenge.Side), board.turn)
    ending = board.copy()
    for move in whole.moves[min(plies, len(whole.moves) - 3) :]:
        ending.push(move)
    for row, move in zip(rows(sgf_of(ending), "--nodes", 300_000), ending.moves, strict=True):
        best = game.solve(board).score
        board.push(move)
        played = -game.solve(board).score
        signs = [(score > 0) - (score < 0) for score in (played, best)]
        assert [row["value"], row["best_value"]] == signs
        assert row["exact"]
        if name != "hex":
            assert (row["score"], row["best_score"]) == (played, best)
        assert (row["grade"] == "blunder") == (signs[0] < signs[1])


def test_the_terminal_has_each_sides_worst_moves(run):
    title, red, yellow = run(OPEN_ROW, "--nodes", 2000).split("\n\n")
    assert title == "Connect Four 7x6x4, Ann against Ben"
    assert red.startswith("Red, Ann: ")
    number, played, value, *_, better = yellow.splitlines()[2].split()[:6]
    assert (number, played, value) == ("4", "4", "loss")
    assert better in ("2", "5")


def test_the_number_of_threads_changes_nothing(rows, game):
    text = sgf_of(random_game(game.name, 12))
    assert rows(text, "--jobs", 1) == rows(text, "--jobs", 5)


def test_a_limit_in_seconds(rows):
    assert len(rows("f5d6c3", "--seconds", 0.002)) == 3


def test_the_default_effort(capsys):
    assert main(["review", "(;GM[2]SZ[4];B[a2])", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["exact"]


def test_a_pass_that_is_not_written_is_a_ply(rows):
    found = rows(WITH_PASS.replace("pass ", ""))
    assert [(row["ply"], row["grade"]) for row in found if row["move"] == [*PASS]] == [(9, None)]
    assert len(found) == 10


def test_passing_with_dead_stones_on_the_board_is_no_blunder(rows):
    black, white = rows(DEAD_STONE, "--nodes", 500)
    assert black["value"] > 0.5 > -0.5 > white["value"]
    assert "blunder" not in (black["grade"], white["grade"])


def test_moves_before_a_set_up_are_reviewed_too(rows):
    found = [(row["ply"], row["turn"], row["move"]) for row in rows(SET_UP_LATER)]
    assert [move for *_, move in found if move != [*PASS]] == [
        [0, 0],
        [1, 1],
        [2, 2],
        [3, 3],
        [1, 0],
    ]
    assert [ply for ply, *_ in found] == [*range(1, len(found) + 1)]


def test_moves_after_the_end_have_no_best(rows):
    found = rows("(;GM[11]SZ[2];B[a1];W[b1];B[a2];W[b2])")
    assert [(row["value"], row["best"]) for row in found[2:]] == [(1, [1, 0]), (-1, None)]


# Hex's records bend the rules most. Of the others, one for each suffix.
@pytest.mark.parametrize("name", sorted({*ONE_OF_EACH.values(), *HEX_CASES}))
def test_what_loads_is_reviewed_and_annotated(name, rows):
    boards = challenge.load(CASES / name)
    found = rows((CASES / name).read_bytes(), "--nodes", 1, "--game", 1, "-o", "out.sgf")
    assert len(found) >= len(boards[0].moves)
    assert challenge.load("out.sgf") == boards[:1]


def test_several_games(run, rows):
    text = "(;GM[2];B[f5])(;GM[11]SZ[3];B[b2];W[a1])(;GM[2];B[a1])"
    assert "game 3: move 1 (a1) is illegal" in run(text, status=2)
    found = rows(text, "--skip-bad")
    assert [(row["game"], row["number"]) for row in found] == [("othello", 1), *[("hex", 2)] * 2]
    assert run(text, "--game", 2).startswith("Game 2 of 3: Hex 3x3\n")


def test_names_cannot_steer_the_terminal(run):
    assert "\x1b" not in run("(;GM[2]PB[\x1b[2J];B[f5])")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--nodes", 0], "--nodes must be above 0"),
        (["--seconds", "inf"], "--seconds must be above 0"),
        (["--jobs", 0], "--jobs must be above 0"),
        (["--game", 2], "--game must be from 1 to 1"),
        (["-o", "a.png"], "a review is written as .html or .sgf"),
        (["-o", "no/a.sgf"], "there is no folder no"),
        (["-o", "link.sgf"], "is an input of this command"),
    ],
)
def test_a_wrong_call_is_refused_before_any_search(run, words, message):
    Path("link.sgf").symlink_to("record")
    assert message in run("f5", *words, status=2)


def test_a_closed_pipe_does_not_cost_the_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    words = "-m", "challenge", "review", "f5", "--nodes", "1", "-o", tmp_path / "out.sgf"
    done = subprocess.run([sys.executable, *words], stdout=writer, cwd=ROOT, check=False)
    os.close(writer)
    assert (done.returncode, len(challenge.load(tmp_path / "out.sgf"))) == (141, 1)


def test_a_board_too_large_for_the_engine(run):
    assert "record: the engine plays up to 64x64" in run("(;GM[connect4]SZ[70:6];B[1])", status=2)


def test_progress_counts_every_position():
    calls, board = [], random_game("hex", 5)
    review(Course(1, [board], NO_HEADER), nodes=5, progress=lambda *each: calls.append(each))
    assert calls == [(done, 6) for done in range(7)]


def test_an_interrupt_stops_every_search():
    """Only the stop can end those after the first, whose position is already won."""

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    won = othello.Board.from_cells(8, [(0, 0)], [])
    course = Course(1, [won, random_position(othello.Board(), 9, 0)], NO_HEADER)
    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        review(course, seconds=1e5, jobs=2, progress=interrupt)
    assert threading.active_count() == threads


def test_a_swap_is_a_move_like_any_other(run, rows):
    text, swap = "(;GM[11]SZ[3];B[b2];W[swap-pieces];B[a1])", [*challenge.hex.SWAP]
    assert [row["move"] for row in rows(text, "-o", "out.html")] == [[1, 1], swap, [0, 0]]
    _, declined = rows("(;GM[11]SZ[3];B[b2];W[a1])", "--swap", "--nodes", 500, "-o", "out.sgf")
    assert (declined["best"], declined["grade"]) == (swap, "blunder")
    assert "(;W[swap-pieces]" in Path("out.sgf").read_text("utf-8")
    assert len(rows("(;GM[11]SZ[3];B[b2];W[swap-sides];W[a1])", "--swap")) == 2
