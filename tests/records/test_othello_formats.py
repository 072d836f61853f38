import pytest

import challenge
from challenge import IllegalMoveError, Side, othello
from tests.records.support import WIPE_OUT, WITH_PASS, cells
from tests.support import ROOT, shared_file

START = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *"


@pytest.mark.parametrize(
    "text",
    [
        "d3c3b3b2f5a3a1c1e3",
        "D3C3B3B2F5A3A1C1PAE3",
        "d3c3b3b2f5a3a1c1passe3\n",
        "d3C3b3B2f5A3a1C1--E3",
        "d3, c3, b3, b2, f5, a3, a1, c1, ps, e3 ; a comment",
        "d3;c3;b3;b2;f5;a3;a1;c1;e3",
        "+d3-c3+b3-b2+f5-a3+a1-c1-e3: +10 10",
        "# a title\n1. d3 c3\n2. b3 b2\n3. f5 a3\n4. a1 c1\n5. -- e3  7-6\n",
        "d3\nc3\nb3\nb2\nf5\na3\na1\nc1\npass\ne3\n",
        '[Event "Open"]\n[Black "Ann"]\n\n1. D3 C3 2. B3 B2\n3. F5 A3 4. A1 C1 5. E3',
        f"1 (;GM[Othello]PC[GGS/os]TY[8]RE[?]BO[{START}]B[d3//0.01]W[C3/-1.5/2]B[b3]W[b2]B[f5]"
        "W[a3]B[a1]W[c1]B[PA]W[e3];)",
        f"(;GM[Othello]\nBO[{START}]\nB[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]W[e3]\n;)",
    ],
)
def test_ways_to_write_one_game(read, text):
    (board,) = read(text)
    assert board.moves == cells(WITH_PASS)


@pytest.mark.parametrize("end", ["", " pa", " pass pass", " 13-0"])
def test_passes_after_the_end(read, end):
    (board,) = read(WIPE_OUT + end)
    assert board.moves == cells(WIPE_OUT)
    assert board.is_over()


@pytest.mark.parametrize(
    "text",
    ["f5d6c3\nd3c5\nf5f6", "f5 d6\nc3\n\nd3\nc5\n\nf5 f6", "f5d6\nc3\n8x8 d3\nc5\n8x8 f5f6"],
)
def test_several_transcripts(read, text):
    assert [board.moves for board in read(text)] == list(map(cells, ["f5 d6 c3", "d3 c5", "f5 f6"]))


def test_wrapped_games_with_no_blank_line_between(read):
    assert [len(board.moves) for board in read("f5d6\nc3\nf5f6\ne6f4")] == [3, 4]


@pytest.mark.parametrize("name", ["own", "public"])
def test_obf_files(name):
    path = ROOT / "tests/othello/data/differ.showing.obf"
    if name == "public":
        path = shared_file("data/othello/fforum-20-39.obf")
    lines = path.read_text().strip().splitlines()
    assert challenge.load(path) == list(map(othello.Board.from_obf, lines))


def test_a_position_then_moves(read):
    (board,) = read("% a comment\n---- -OX- -XO- ---- O b4 a2")
    assert (board.size, board.root().turn, board.moves) == (4, Side.SECOND, cells("b4 a2"))


def test_a_ggf_pair_with_a_random_start(read):
    game = "(;GM[Othello]TY[s4r5]BO[4 -*-- -**- -*O- ---- O]W[a3];)"
    boards = read(f"2 {game}{game}")
    assert [board.discs() for board in boards] == [(3, 3), (3, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f5d6a1", r"record: move 3 \(a1\) is illegal"),
        ("f5d6\n# two\nf5f6j9", r"game 2 \(line 3\): move 3 .* off the 8x8 board"),
        ("d3c3b3b2f5a3a1c1e3a1", "move 10 "),
        (WIPE_OUT + " a1", "move 10 .* the game is over"),
        (f"(;GM[Othello]BO[{START}]B[f5]B[d6];)", "move 2 .* White's turn"),
    ],
)
def test_an_illegal_move_is_reported_with_its_number(read, text, message):
    with pytest.raises(IllegalMoveError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no game"),
        ("# nothing\n", "no game"),
        ("Dear Ann,", "line 1: 'Dear Ann,' is not SGF"),
        ("f5d6\nf5f6?x", r"line 2: '\?x', after 2 moves, is not a move"),
        ("-" * 63 + " X", "line 1: .* this has 64"),
        (f"\n(;GM[Othello]BO[{START}]B[f5]W[d", "line 2: .* cut short"),
        (f"(;GM[Othello]BO[1{START}];)", "size 18"),
        (f"(;GM[Amazons]BO[{START}];)", "Amazons, not Othello"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)
