import json
from itertools import pairwise

import pytest

from challenge import PASS, Side
from challenge._cli import main
from challenge._games import GAMES
from challenge.arena import tournament, write_report
from challenge.arena._report.ending import ending
from challenge.arena._report.replay import play_through
from tests.arena.report.support import edited, played
from tests.support import random_position, size_of


def positions(course):
    """As the page's script finds them."""
    owners = {cell: 1 + side for side in Side for cell in course["start"][side]}
    for ply, (placed, *changes) in enumerate(course["moves"], course["turn"]):
        owners[placed] = 1 + ply % 2
        cell = 0
        for change in changes:
            cell += change // 3
            owners[cell] = change % 3
        yield {cell: owner for cell, owner in owners.items() if owner and cell != "pass"}


def marked(board, mark):
    return [divmod(cell, board.shape[1]) for cell in mark["cells"]]


def finished(name, size, seed):
    board = random_position(GAMES[name].new_board(size), 9999, seed)
    assert board.is_over()
    return board, ending(GAMES[name], board)


@pytest.mark.parametrize(("size", "begun"), [(4, 0), (8, 0), (8, 3), (20, 0)])
def test_the_changes_give_every_position(game, size, begun):
    board = game.new_board(size_of(game, size))
    moves = random_position(board.copy(), 999, size).moves
    for move in moves[:begun]:
        board.push(move)
    course, width = play_through(board.copy(), moves[begun:]), board.shape[1]
    for move, owners in zip(moves[begun:], positions(course), strict=True):
        board.push(move)
        assert owners == {r * width + c: 1 + side for side in Side for r, c in board.cells(side)}


def test_a_record_may_have_a_suicide():
    moves = [(0, 1), (4, 4), (1, 0), (0, 0)]
    course = play_through(GAMES["go"].new_board(5), moves, force=True)
    assert list(positions(course))[-1] == {1: 1, 5: 1, 24: 2}


@pytest.mark.parametrize("seed", range(8))
def test_hex_ends_with_a_chain_that_wins_alone_and_needs_each_stone(seed):
    board, end = finished("hex", 9, seed)
    winner, chain = board.winner(), marked(board, *end["marks"])

    def wins(stones):
        return board.from_cells(9, *([stones, []], [[], stones])[winner]).winner() == winner

    assert set(chain) <= set(board.cells(winner))
    assert wins(chain)
    assert not any(wins(set(chain) - {stone}) for stone in chain)


@pytest.mark.parametrize("seed", range(8))
def test_connect_four_ends_with_a_line(seed):
    board, end = finished("connect4", (9, 7, 4), seed)
    assert end["marks"]
    for line in (marked(board, mark) for mark in end["marks"]):
        assert len(line) >= 4
        assert {board[cell] for cell in line} == {board.winner()}
        assert len({(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(line)}) == 1


def test_a_full_board_is_a_draw():
    _, end = finished("connect4", (3, 3, 4), 0)
    assert (end["marks"], end["text"][:17]) == ([], "The board is full")


@pytest.mark.parametrize("plies", [0, 1, 9, 25, 40])
def test_go_ends_with_the_points_that_the_referee_counted(plies):
    game = GAMES["go"]
    board = random_position(game.new_board(5), plies, plies)
    while not board.is_over():
        board.push(PASS)
    end = ending(game, board)
    areas = [len(board.cells(mark["side"])) + len(mark["cells"]) for mark in end["marks"]]
    assert tuple(areas) == board.areas()
    assert "= {:g}. White".format(*game.count(board)) in end["text"]
    assert end["text"].endswith(f"7.5 komi = {game.count(board)[1]:g}.")


def test_an_illegal_move_in_the_results(tmp_path):
    result = edited(played("hex"), lambda data: data["games"][2].update(moves=[[0, 0], [0, 0]]))
    with pytest.raises(ValueError, match="game 3 of the results is damaged"):
        write_report(result, tmp_path / "report.html")
    assert not any(tmp_path.iterdir())


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    result = tournament("hex", ["random", "greedy"], sizes=[8], out="results", jobs=1)
    (tmp_path / "results/report.html").unlink(missing_ok=True)
    (tmp_path / "saved.json").write_text(json.dumps(result.to_json()))
    assert (main(["report", "results"]), main(["report", "saved.json"])) == (0, 0)
    assert capsys.readouterr().out == "Wrote results/report.html\nWrote saved.html\n"
    assert (tmp_path / "saved.html").read_text() == (tmp_path / "results/report.html").read_text()
    for call in (["."], ["missing"], ["results", "-o", "results/games.jsonl"]):
        assert main(["report", *call]) == 2
        assert capsys.readouterr().err.count("\n") == 1
