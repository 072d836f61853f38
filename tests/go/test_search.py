"""What the Go engine sees, when it passes, and what it reports."""

import pytest

from challenge import MEGABYTE, PASS, go
from challenge._core.binding.board import search
from challenge._games import GAMES
from tests.go.positions import SEKI, SETTLED, UNTIDY, drawn, played, points


@pytest.mark.parametrize(
    "diagram",
    [
        "...OX.X OOOOXXX XXXXX.X XXXXXXX OOOOOOO O.O.O.O OOOOOOO",  # kills three
        "...XO.O XXXXOOO OOOOO.O OOOOOOO XXXXXXX X.X.X.X XXXXXXX",  # lives in three
        "...OX.X ..OOXXX OOOXX.X XXXXXXX OOOOOOO O.O.O.O OOOOOOO",  # kills a bulky five
    ],
)
def test_it_takes_the_vital_point(diagram):
    assert go.best_move(drawn(diagram, komi=0.5), nodes=500) == go.parse_move("B7", 7)


def test_running_from_atari_is_far_likelier_if_a_stone_breaks_the_ladder():
    def runs(breakers):
        black, white = [(3, 2), (2, 2), *breakers], [(1, 2), (2, 1), (2, 3), (3, 1), (4, 1)]
        board = played(go.Board.from_cells(13, black, white, go.WHITE), "D10")
        moves = search(board, nodes=1, explain=True).root_moves
        return next(each.prior for each in moves if each.move == (4, 2))

    assert runs([(9, 8), (9, 7)]) > 2 * runs([])


@pytest.mark.parametrize("turn", [go.BLACK, go.WHITE])
@pytest.mark.parametrize("komi", [0.5, 7, 20.5])
def test_it_passes_in_a_settled_game_whatever_the_result(turn, komi):
    assert go.best_move(drawn(SETTLED, turn, komi), nodes=400) == PASS


@pytest.mark.parametrize("turn", [go.BLACK, go.WHITE])
@pytest.mark.parametrize("komi", [-30.5, 0.5, 30.5])
def test_it_captures_dead_stones_and_then_passes(turn, komi):
    board = drawn(UNTIDY, turn, komi)
    while not board.is_over():
        board.push(go.best_move(board, nodes=400))
    assert board.areas() == (28, 21)
    assert len(board.moves) <= 14


def test_it_captures_dead_stones_though_a_pass_would_win():
    board = drawn(UNTIDY, go.WHITE, -20.5)
    while not board.is_over():
        board.push(PASS if board.turn == go.WHITE else go.best_move(board, nodes=400))
    assert board[3, 1] is None
    assert board.winner() == go.BLACK


def test_it_ends_a_game_that_only_its_dead_stones_win():
    board = played(drawn(UNTIDY.replace(".O.XO", "...XO"), go.WHITE, 9.5), "pass")
    assert go.final_score(board) < 0 < board.score()
    assert go.best_move(board, nodes=400) == PASS


@pytest.mark.parametrize("turn", [go.BLACK, go.WHITE])
def test_it_leaves_a_seki_alone(turn):
    board = drawn(SEKI, turn, 0.5)
    assert go.dead_stones(board) == []
    assert go.best_move(board, nodes=400) == PASS


@pytest.mark.parametrize(
    ("rows", "is_tried"),
    [
        (".X.O... OOOO... ....... .......", True),  # two stones
        (".XXX.O. OOOOOO. ....... .......", False),  # a straight four
        (".XO.... XXO.... .OO.... OO.....", True),  # a square four
        (".X.O... XXOO... XOO.... OO.....", True),  # a bulky five
        (".XX.O.. XOOOO.. XO..... OO.....", False),  # a bent five
    ],
)
def test_stones_are_given_up_only_in_a_killing_shape(rows, is_tried):
    moves = search(drawn(rows + " ......." * 3), nodes=1).root_moves
    assert ((0, 0) in [each.move for each in moves]) == is_tried


def test_it_plays_on_against_a_hopeless_handicap():
    board = go.Board.with_handicap(9, 9, komi=-40)
    assert PASS not in [go.best_move(board, nodes=1000, seed=seed) for seed in range(3)]


def test_dead_stones_and_the_final_score():
    board = drawn(UNTIDY, komi=0.5)
    assert go.dead_stones(board) == points("B4 G4", 7)
    assert go.final_score(board) == go.final_score(played(board, "pass pass")) == 6.5
    assert go.dead_stones(go.Board(5)) == []


def test_wrong_arguments_are_named():
    for function in (go.best_move, go.dead_stones, go.final_score):
        with pytest.raises(TypeError, match=r"go\.Board, not <challenge\.hex\.Board"):
            function(GAMES["hex"].new_board())
    for function, argument in ((go.parse_move, "A1"), (go.format_move, (0, 0))):
        with pytest.raises(ValueError, match="2 to 19, not 25"):
            function(argument, 25)
    with pytest.raises(ValueError, match="2 to 19, not 25"):
        go.handicap_points(25, 3)
    with pytest.raises(TypeError):
        go.format_move((1.5, 2))


def test_the_tree_lasts_from_move_to_move():
    board, storage = go.Board(7), bytearray(MEGABYTE)
    board.push(go.best_move(board, nodes=3000, storage=storage))
    assert search(board, nodes=1, storage=storage).visits > 50 * search(board, nodes=1).visits


def test_counts_are_scaled_down_in_a_long_search():
    assert go.best_move(go.Board(3, 8.5), nodes=150_000) == (1, 1)


@pytest.mark.parametrize("size", [2, 3, 4, 6])
def test_the_line_starts_with_the_move_and_keeps_superko(size):
    longest = 0
    for seed in range(3):
        board, storage = go.Board(size, 0.5), bytearray(MEGABYTE)
        while not board.is_over() and len(board.moves) < 30:
            result, ahead = search(board, nodes=600, seed=seed, storage=storage), board.copy()
            assert result.line[0] == result.move
            for move in result.line:
                ahead.push(move)
            longest = max(longest, len(result.line))
            board.push(result.move)
    assert longest > 3


def test_the_root_moves_share_the_simulations():
    board = go.Board(5)
    result = search(board, nodes=200)
    assert sorted(each.move for each in result.root_moves) == sorted(board.legal_moves())
    assert sum(each.visits for each in result.root_moves) == result.nodes - 1  # the root's own
    assert all((each.value is None) == (each.visits == 0) for each in result.root_moves)
    [chosen] = (each for each in result.root_moves if each.move == result.move)
    assert chosen.visits == max(each.visits for each in result.root_moves)
    assert (result.value, result.scale, result.exact) == (chosen.value, "outcome", False)


@pytest.mark.parametrize("turn", [go.BLACK, go.WHITE])
@pytest.mark.parametrize("diagram", ["..... " * 5, SETTLED], ids=["searched", "settled"])
def test_the_value_is_the_movers(diagram, turn):
    for komi, winner in [(-60, go.BLACK), (60, go.WHITE)]:
        value = search(drawn(diagram, turn, komi), nodes=400).value
        assert 0.9 < (value if turn == winner else -value) <= 1


@pytest.mark.parametrize("nodes", [5, 400])
def test_a_pass_that_ends_a_won_game_is_exact(nodes):
    result = search(played(drawn(SETTLED, go.WHITE, 0.5), "pass"), nodes=nodes)
    assert (result.line, result.value, result.exact) == ((PASS,), 1, True)
    assert not search(played(drawn(SETTLED, go.BLACK, 0.5), "pass"), nodes=nodes).exact
