"""Wherever a reader skips text, that text cannot have changed the game."""

import pytest

from challenge import connect4, go, othello
from challenge._cli import main
from tests.records.support import cells

SMALL = "---- -OX- -XO- ---- X"


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("f5;d6;;c3", ["f5 d6 c3"]),
        ("1. f5 d6; 2. c3", ["f5 d6 c3"]),
        ('"f5";"d6"', ["f5 d6"]),
        ("1 f5 d6\n2 c3 d3\n3 c4 +2", ["f5 d6 c3 d3 c4"]),
        ("1,f5d6\n2,d3c5", ["f5 d6", "d3 c5"]),
        ('black,moves,id\n"Ann, B2",f5d6,70\nBen,d3,12', ["f5 d6", "d3"]),
        ("Othello on 8x8\n8x8\nf5 d6", ["f5 d6"]),
        ("1001,f5d6c3\n1002,f5f6e6", ["f5 d6 c3", "f5 f6 e6"]),
        ('"17";"f5d6"\n"5";"d3"', ["f5 d6", "d3"]),
        ("1001 f5 d6\n1002 c4 e3", ["f5 d6", "c4 e3"]),
        ("nr,zuege\n1,f5d6\n2,d3c5", ["f5 d6", "d3 c5"]),
        ('[GameType "Othello"]\n[Event "Anti-cancer cup"]\n[Room "7"]\nf5', ["f5"]),
        (f"{SMALL};B1A1", ["b1 a1"]),
        (f"{SMALL}; b1 a1; a trap", ["b1 a1"]),
        (f"{SMALL}; B1:+2; A2:+2;", [""]),
        (f"{SMALL}; b1 is best", [""]),
    ],
)
def test_othello(read, text, games):
    boards = read(text)
    assert [board.moves for board in boards] == list(map(cells, games))
    assert isinstance(boards[0], othello.Board)


@pytest.mark.parametrize(
    ("text", "size", "games"),
    [
        ("8x8\n88\n1", (8, 8, 4), ["88", "1"]),
        ("Connect 5\n9x7x5:\n\n99\n1", (9, 7, 5), ["99", "1"]),
        ("id;moves;winner\n1;4;2\n;44;1", (7, 6, 4), ["4", "44"]),
        ("game moves winner\n1 45 2", (7, 6, 4), ["45"]),
        ('moves,size\n"4,4,5",6x5', (6, 5, 4), ["445"]),
        ("id,moves,board\n1,4453,9x7", (9, 7, 4), ["4453"]),
        ("id,moves,n_moves,red_elo,opening\n1,4453,4,90,centre", (7, 6, 4), ["4453"]),
        ("game,winner\n4453,1", (7, 6, 4), ["4453"]),
        ("Key moves\n4453", (7, 6, 4), ["4453"]),
        ("Games with 7 columns and 6 rows\n4 4 5 3", (7, 6, 4), ["4453"]),
        ("Ann, Ben\n4453", (7, 6, 4), ["4453"]),
        ("My games\n4453 2", (7, 6, 4), ["4453"]),
        ("Connect Four: cols 7 rows 6\n4453", (7, 6, 4), ["4453"]),
        ("Connect Four, width 9, five in a row\n9x7x5 99", (9, 7, 5), ["99"]),
        ("4 4 5 +0\n4 4 -1", (7, 6, 4), ["445", "44"]),
    ],
)
def test_connect_four(read, text, size, games):
    assert read(text) == [connect4.Board.from_moves(moves, *size) for moves in games]


@pytest.mark.parametrize(
    "text",
    ["(;Size[9];black[cc])", "(;C[first];SZ[9];B[cc])", "(;SZ[9]SZ[9];B[cc])"],
)
def test_a_size_counts_wherever_and_however_it_is_written(read, text):
    assert read(text) == read("(;SZ[9];B[cc])")


@pytest.mark.parametrize("game", ["(;SZ[9];B[cc])", "(;GM[Othello]TY[8]B[f5];)"])
def test_a_number_may_be_a_title(read, game):
    assert read(f"1234\n{game}") == read(game)


def test_every_game_may_lack_its_first_semicolon(read):
    assert read("(SZ[9])\n(SZ[13])(SZ[5])") == [go.Board(size) for size in (9, 13, 5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9 e6 f4 c3 c4 d3", "'9', in '9 e6 f4 c3 c4 d3', is neither a move.* --game hex"),
        ("f5 d6 33", "'33'"),
        ("f5d6\n4453", "line 2: '4453'"),
        ('[FEN "8/8/8/3kK3/3Kk3/8/8/8 w"]\nd3', "the FEN .* is not 8 rows"),
        (f"{SMALL};B1A1?x", "is not a move"),
        ("Games on 10x10\nf5d6", "line 1: the title .* does not fit the size 8x8"),
        ("Board size: 6x5\n4453", "does not fit the size 7x6x4"),
        ("Connect 5\n4453", "does not fit"),
        ("Connect five\n4453", "does not fit"),
        ("Five-in-a-row\n4453", "does not fit"),
        ("Board: width 9 height 7\n4453", "does not fit"),
        ("Games with 6 columns and 7 rows\n4453", "does not fit"),
        ("Board 9 by 7\n4453", "does not fit"),
        ("match,plays\n1231,4453", "line 1: .* no column called moves"),
        ("match plays\n1231 4453", "no column called moves"),
        ("nr,zuege\n1,4\n2,4", "no column called moves"),
        ("game,plays\n1231,4453", "no column called moves"),
        ("player,score\n1231,4", "no column called moves"),
        ("id,moves,n_cols,n_rows\n1,4453,9,7", "the column 'n_cols'"),
        ("id,moves,columns\n1,4453,9", "the column 'columns'"),
        ("id,moves,breite\n1,4453,9", "the column 'breite'"),
        ("id,moves,brett\n1,4453,9x7", "the column 'brett'"),
        ("id,moves,board\n1,4453,9", "the column 'board'"),
        ('[GameType "anti"]\nf5', "GameType tag"),
        ('[Mode "anti"]\nf5', "Mode tag"),
        ('[Moves "f5d6c3"]\nd3', "Moves tag"),
        ('[Line "f5 d6 c3"]\nd3', "Line tag"),
        ("4453\n(;GM[connect4];B[4])", "line 1: .* stands outside"),
        ("Moves: 4 4\n453", "line 1"),
        ("First game 4 4 5\n453", "line 1"),
        ("1,76277356", "unclear which numbers"),
        ("4453,2,1", "unclear which numbers"),
        ("4 4 5 3 12", "unclear which numbers"),
        ("3 3 4 0", "columns count from 1"),
        ("4 4 5 -1\n4 4 2", "line 2: .* give every score a sign"),
        ("first,second,winner\n4,4,1", "no column called moves"),
        ("id,moves\n1,4,4", "line 2: .* does not fit the header"),
        ("id,moves\n1,NaN\n2,44", "line 2: .* does not fit the header"),
        ("id,moves\n1,4453.0", "line 2: '4453.0' is not a list of columns"),
        ("rows,moves\n5,44", "the column 'rows'"),
        ("(;B[aa]);W[bb])", "';W|'W.* stands outside"),
        ("(;B[aa])\n(;B[aa])\n;SZ[9];B[aa])", "line 3: .* stands outside"),
        ("f5d6c3\n(;GM[2];B[d3])", "line 1: .* stands outside"),
        ("(;SZ[9]SZ[13])", r"SZ\[9] and SZ\[13] differ"),
        ("(;KM[6.5];B[aa]KM[0])", "differ"),
        ("(;KM[6 1/2])", "not a komi"),
        ("(;KO[some])", r"KO\[some] is not a komi"),
        ("(;HA[two];W[aa])", "not a number of handicap stones"),
        ("(;AB[aa]PL[red])", "neither B nor W"),
        ("(;GM[2]KM[2.5];B[f5])", "with komi"),
        ("(;GM[2]RU[Anti-reversi];B[f5])", "played to lose"),
        ("(;GM[Othello]TY[8r20]B[f5];)", "random start"),
        ("(;GM[Othello]TY[8k]KB[e6/4]B[f5];)", "komi"),
        ("(;GM[Othello]TY[8z]B[f5];)", "not a known type"),
        ("(;GM[Othello]TY[8]TY[10];)", "two values of TY"),
        ("(;GM[Othello]TY[8]B[f5];)W[d6];)", "stands outside"),
        ("(;SZ[9];B[cc];W[cc])", r"the point is taken \(cc is C7\)"),
        ("(;GM[connect4]AB[a1])", "the disc at a1 floats"),
    ],
)
def test_what_is_not_understood_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_a_deck_after_words_is_no_title(tmp_path, capsys):
    path = tmp_path / "deck.txt"
    path.write_text("The deck that we used today: ac ad\nad ac\n")
    assert main(["accordion", "solve", str(path)]) == 2
    assert "deck.txt: line 1" in capsys.readouterr().err


def test_solve_names_the_file(tmp_path, capsys):
    path = tmp_path / "games.txt"
    path.write_text("f5")
    assert main(["solve", "othello", str(path), "--size", "6"]) == 2
    assert "games.txt: position 1 has size 8" in capsys.readouterr().err
