"""`analyse` in every game: its lines, and their agreement with `best_move` and `solve`."""

import pickle
import xml.etree.ElementTree as ET

import pytest

from challenge import MEGABYTE, PASS, StorageError, connect4, go, hex, othello
from challenge._core.binding.board import search
from challenge._games import GAMES
from tests.records.support import WITH_PASS, cells
from tests.support import effort, random_position, size_of


def midgame(game, side=8, seed=0):
    return random_position(game.new_board(size_of(game, side)), 6, seed)


def after(board, *moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return board


def check(board, analysis, count):
    moves, values = ([getattr(line, key) for line in analysis.lines] for key in ("move", "value"))
    assert len(set(moves)) == len(moves) == min(count, len(board.legal_moves()))
    assert values == sorted(values, reverse=True)
    for line in analysis.lines:
        assert line.pv[0] == line.move
        after(board, *line.pv)
        assert line.value in (-1, 0, 1) if line.exact else -1 < line.value < 1


@pytest.mark.parametrize("side", [8, 12])
def test_one_line_is_the_search_of_best_move(game, side):
    for seed in range(3):
        board, limits = midgame(game, side, seed), {"nodes": effort(game, 600), "seed": seed}
        analysis = game.analyse(board, **limits)
        check(board, analysis, 1)
        assert analysis.lines[0].move == game.best_move(board, **limits)
        assert analysis.nodes == search(board, **limits).nodes
        assert (analysis.lines[0].visits is None) == (game.name in ("othello", "connect4"))


@pytest.mark.parametrize("multipv", [1, 3, None])
@pytest.mark.parametrize("limit", [{"nodes": 1}, {"nodes": 150}, {"seconds": 1e-6}], ids=str)
def test_every_position_of_a_game_has_its_lines(game, multipv, limit):
    board = random_position(game.new_board(4), 40, seed=3)
    while board.moves:
        board.pop()
        check(board, game.analyse(board, multipv=multipv, **limit), multipv or 99)


@pytest.mark.parametrize("multipv", [4, None])
def test_the_lines_share_the_nodes_and_repeat(game, multipv):
    board, nodes = midgame(game, 8), 600 if game.territory else 3000
    analysis = game.analyse(board, nodes=nodes, multipv=multipv)
    check(board, analysis, multipv or 99)
    assert 0.6 * nodes < analysis.nodes < 1.1 * nodes
    assert analysis == game.analyse(board, nodes=nodes, multipv=multipv)


@pytest.mark.parametrize(
    ("name", "size", "plies"),
    [("othello", 8, 50), ("othello", 10, 89), ("connect4", (5, 5), 8), ("hex", 4, 3)],
)
def test_proofs_agree_with_the_solver(name, size, plies):
    game, seen = GAMES[name], set()
    for seed in range(6):
        board = random_position(game.new_board(size), plies, seed)
        if board.is_over():
            continue
        scores = {move: -game.solve(after(board, move)).score for move in board.legal_moves()}
        for multipv in 1, 2, None:
            lines = game.analyse(
                board, nodes=3_000_000 if name != "hex" else 8000, multipv=multipv
            ).lines
            best = sorted(scores.values(), reverse=True)[:multipv]
            assert [scores[line.move] for line in lines] == best
            for line, score in zip(lines, best, strict=True):
                assert (line.exact, line.value) == (True, (score > 0) - (score < 0))
                assert line.score == (None if name == "hex" else score)
                seen.add(line.value)
    assert seen >= {-1, 1}


def test_small_proved_wins_do_not_crowd_out_the_best_move():
    board = othello.Board()
    for move in cells(
        "f5 f4 c3 f6 g5 h6 g7 f8 e3 c4 d3 f7 g3 b2 c5 f3 b4 h3 c2 b6 g2 f1 h1 d6 a1 "
        "b3 e6 d1 d2 c1 b5 c6 e1 a3 d7 c8 e7 c7 h8 a6 e2 g4 a4 d8 b7 g8 h2 a7 f2 a5"
    ):
        board.push(move)
    lines = othello.analyse(board, nodes=20_000, multipv=3).lines
    assert othello.solve(board).move in [line.move for line in lines]


def test_a_forced_move_has_the_value_of_what_follows():
    board = othello.Board()
    for move in cells(WITH_PASS):
        if board.legal_moves() == [PASS]:
            break
        board.push(move)
    [line] = GAMES["othello"].analyse(board, nodes=5000).lines
    [reply] = GAMES["othello"].analyse(after(board, PASS), nodes=5000).lines
    assert (line.pv, line.score) == ((PASS, *reply.pv), -reply.score)


def test_a_threat_leaves_one_move():
    lines = GAMES["connect4"].analyse(connect4.Board.from_moves("12121"), nodes=5000, multipv=None)
    assert (lines.lines[0].move, lines.lines[0].exact) == (0, False)
    assert {(line.exact, line.score) for line in lines.lines[1:]} == {(True, -18)}


@pytest.mark.parametrize("turn", [go.BLACK, go.WHITE])
def test_go_has_margins_and_owners(turn):
    black, white = ([(row, col) for row in range(7)] for col in (3, 4))
    board = go.Board.from_cells(7, [*black, (1, 1), (5, 1)], [*white, (3, 0)], turn, komi=0.5)
    analysis = GAMES["go"].analyse(board, nodes=1000, multipv=None)
    sign, best = 1 - 2 * turn, analysis.lines[0]
    assert sign * best.value > 0.5
    assert sign * best.score == pytest.approx(6.5, abs=4)
    assert analysis.ownership[3][0] > 0.5 > -0.5 > analysis.ownership[3][6]


def test_go_has_priors():
    lines = GAMES["go"].analyse(go.Board(9), nodes=100, multipv=None).lines
    priors = {line.move: line.prior for line in lines}
    assert sum(priors.values()) == pytest.approx(1)
    assert priors[2, 2] > 4 * priors[0, 0]


def test_both_sides_see_about_the_same_margin_on_a_large_othello_board():
    board = random_position(othello.Board(16), 12, seed=0)
    [line] = GAMES["othello"].analyse(board, nodes=5000).lines
    [reply] = GAMES["othello"].analyse(after(board, line.move), nodes=5000).lines
    assert abs(line.score + reply.score) < 30


def test_a_pass_that_wins_is_proved():
    board = go.Board.from_cells(3, [(0, 1), (1, 1), (2, 1)], [], go.WHITE, komi=0.25)
    [line] = GAMES["go"].analyse(after(board, PASS), nodes=200).lines
    assert (line.pv, line.value, line.score, line.exact) == ((PASS,), 1, 8.75, True)


@pytest.mark.parametrize(
    ("name", "size"), [("othello", 8), ("hex", 8), ("go", 7), ("connect4", (16, 12))]
)
def test_a_larger_storage_is_used_to_its_end(name, size):
    game, storage = GAMES[name], bytearray(6 * MEGABYTE)
    game.analyse(
        game.new_board(size), nodes=1500 if name in ("go", "hex") else 50_000, storage=storage
    )
    assert any(storage[-MEGABYTE:])


def test_bad_arguments(game):
    board = game.new_board(4)
    for wrong in {"multipv": 0}, {"nodes": 0}, {"seconds": -1}:
        with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be"):
            game.analyse(board, **wrong)
    for wrong in {"multipv": 1.5}, {"progress": True}, {"seed": "a"}, {"storage": b""}:
        with pytest.raises(TypeError):
            game.analyse(board, **wrong)
    with pytest.raises(StorageError):
        game.analyse(board, storage=bytearray(9))
    with pytest.raises(TypeError, match="expected a"):
        game.analyse(go.Board(4) if game.name == "hex" else hex.Board(4))
    with pytest.raises(ValueError, match="the game is over"):
        game.analyse(random_position(board, 999, seed=0))


def test_a_subclass_is_left_alone(game):
    class Mine(game.board):
        def push(self, move):
            raise AssertionError

    board = Mine(*game.new_board(6)._arguments())
    game.board.push(board, board.legal_moves()[0])
    assert game.analyse(board, nodes=50, multipv=2).board.moves == board.moves


def test_it_pickles_prints_and_draws_each_line_on_its_cell(game):
    board = midgame(game, 6)
    analysis = game.analyse(board, nodes=200, multipv=3)
    assert pickle.loads(pickle.dumps(analysis)) == analysis
    picture = ET.fromstring(analysis._repr_svg_())
    marks = picture.findall("{*}g[@font-size]")
    for line, row, mark in zip(analysis.lines, str(analysis).split("\n")[1:], marks, strict=True):
        assert f"  {game.notation.format_move(line.move, board.size)}" in row
        assert mark.find("{*}text").text == row.split()[0]
        if line.move != PASS:
            last = ET.fromstring(after(board, line.move)._repr_svg_()).findall("{*}circle")[-1]
            assert all(mark.find("{*}circle").get(key) == last.get(key) for key in ("cx", "cy"))
