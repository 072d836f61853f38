import pytest

import challenge
from challenge.connect4 import Board
from tests.support import shared_file

GAME = Board.from_moves("4453")


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4453 -2",
        "4453\t+11\n",
        "4453,0",
        '"4453";3;',
        "4 4 5 3",
        "4,4,5,3",
        "4, 4, 5, 3",
        "4,4,5,3 -1",
        "4 4 5 3 -1",
        "44 53",
        "4453 −2",
        'Games,\n,\n"moves","score"\n"4453","-2"\n,\n"",""\n',
        "7x6 4453",
        "7 X 6 x 4: 4453 2",
        "My games\nmoves score\n\n# one\n  4453 2  # the usual\n",
        "(;GM[connect4];B[4];W[4];B[5];W[3])",
    ],
)
def test_ways_to_write_one_game(read, text):
    (board,) = read(text)
    assert (board, board.moves) == (GAME, GAME.moves)


def test_scores_and_wide_boards(read):
    boards = read("4 5\n4,5\n12x6 10 4\n12x6 10,4 -3\n8x8 88\n9x7x5")
    assert [board.moves for board in boards] == [[3], [3, 4], [9, 3], [9, 3], [7, 7], []]
    assert boards[-1].size == (9, 7, 5)


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("4 5", [3, 4]),
        ("4 5\n4 5 3", [3, 4]),
        ("4 5\n453 1", [3]),
        ("4,5\n453,1", [3]),
        ("4,5\n453 1", [3, 4]),
    ],
)
def test_two_digits_hold_a_score_only_if_other_lines_do(read, text, moves):
    assert read(text)[0].moves == moves


def test_pons_test_sets():
    path = shared_file("data/connect4/Test_L1_R3")
    lines = path.read_text().splitlines()
    assert challenge.load(path) == [Board.from_moves(line.split()[0]) for line in lines]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("44\n448", r"game 2 \(line 2\): move 3 \(8\) is illegal: 8 is off the board"),
        ("4444444", r"move 7 \(4\) is illegal"),
        ("12121212", r"move 8 \(2\) is illegal: the game is over"),
        ("44\n44o3", "line 2: '44o3' is not a list of columns"),
        ("44o3\n44", "o3"),
        ("44 -3 5", "a sign among its columns"),
        ("7x2000 4", "rows must be from 1 to 1024"),
        ("(;GM[connect4]CN[x])", "not a number to connect"),
    ],
)
def test_faults_name_their_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_only_sgf_holds_a_set_up_position(tmp_path):
    board = Board.from_cells((9, 7, 5), [(6, 0)], [(5, 0), (6, 8)], 1)
    board.push(8)
    challenge.save(board, tmp_path / "game.sgf")
    assert challenge.load(tmp_path / "game.sgf")[0].root() == board.root()
    with pytest.raises(ValueError, match="use SGF"):
        challenge.save(board, tmp_path / "game.txt")
