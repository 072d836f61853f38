import pytest
from sgfmill import sgf_grammar

import challenge
from challenge import IllegalMoveError, Side, hex, othello
from tests.records.support import DATA, WITH_PASS, cells, othello_game


def test_othello_points_as_letters_or_names(read):
    expected = othello_game("f5 d6 c3").moves
    for moves in (";B[fe];W[df];B[cc]", ";B[f5];W[D6];B[c3]", ";B[FE] ;W[ df ]\n;Black[cc]"):
        (board,) = read(f"(;FF[4]GM[2]{moves})")
        assert (type(board), board.moves) == (othello.Board, expected)


@pytest.mark.parametrize("written", ["", ";B[]", ";B[tt]", ";B[pass]", ";B[PA]"])
def test_a_pass_may_be_written_or_not(read, written):
    (board,) = read(
        f"(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1]{written};W[e3])",
    )
    assert board.moves == othello_game(WITH_PASS).moves


def test_the_main_line_of_each_game(read):
    first, second = read(
        "A mail header\n(;GM[2]C[a (tricky\\]; comment)];B[fe](;W[df](;B[cc])(;B[ce]))(;W[ff]))"
        "and more text (;GM[11]SZ[5];B[c3])"
    )
    assert first.moves == cells("f5 d6 c3")
    assert (type(second), second.size, second.moves) == (hex.Board, 5, [(2, 2)])


def test_listed_first_discs_are_the_usual_start(read):
    (board,) = read("(;GM[2]FF[4]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[fe])")
    assert board.root() == othello.Board()


def test_discs_of_one_colour_are_a_handicap(read):
    (board,) = read("(;GM[2]AB[aa][hh];W[ec])")
    assert board.root().discs() == (4, 2)
    assert board.root().turn == Side.SECOND


def test_discs_of_both_colours_are_the_whole_position(read):
    (board,) = read("(;GM[2];AB[aa:bb]AW[ca]PL[W])")
    assert board == othello.Board.from_cells(8, cells("a1 b1 a2 b2"), cells("c1"), Side.SECOND)


def test_a_game_that_quarry_saved():
    (board,) = challenge.load(DATA / "quarry.sgf")
    assert (board.is_over(), board.discs()) == (True, (38, 62))


@pytest.mark.parametrize("length", range(5))
def test_a_comment_may_end_like_a_move(read, length):
    names = ["a1", "b1", "c1", "d1"][:length]
    moves = "".join(f";{'WB'[ply % 2]}[{name}]" for ply, name in enumerate(names))
    (board,) = read(f"(;GM[11]AB[e5]C[x;B[a2]{moves})")
    assert board.moves == cells(" ".join(names))


def test_hexgui(read):
    (board,) = read("(;AP[HexGui:0.9]FF[4]GM[11]SZ[30:30];B[i9];W[ad30];B[a1];W[resign])")
    assert board.moves == [(8, 8), (29, 29), (0, 0)]


@pytest.mark.parametrize(
    ("moves", "black", "white"),
    [
        ("W[swap-pieces]", "", "a3"),
        ("W[swap-pieces];B[c1]", "c1", "a3"),
        ("W[swap-sides];W[b2]", "c1", "b2"),
        ("W[swap-pieces];W[b2]", "c1", "b2"),
    ],
)
def test_swaps(read, moves, black, white):
    (board,) = read(f"(;GM[11]SZ[5];B[c1];{moves})")
    assert (board.cells(Side.FIRST), board.cells(Side.SECOND)) == (cells(black), cells(white))


@pytest.mark.parametrize("event", ["hex.ch.20.1.1", "null"])
def test_little_golem(read, event):
    (board,) = read(
        f"(;FF[4]EV[{event}]PB[ann]PW[ben]SZ[13]SO[http://www.littlegolem.com]"
        ";W[mb];B[swap];W[ii];B[cd];W[resign])"
    )
    assert board == hex.Board.from_cells(13, cells("i9"), cells("b13 c4"))


def test_hex_set_up_before_and_among_the_moves(read):
    assert read("(;GM[11]SZ[4]AB[a1][b2]AW[c3])")[0].turn == Side.SECOND
    (board,) = read("(;GM[11]SZ[4];B[a1];W[b1];AE[a1]AW[d4];B[a1];PL[B];B[a2])")
    assert board == hex.Board.from_cells(4, cells("a1 a2"), cells("b1 d4"), Side.SECOND)


def test_a_declared_encoding_may_hide_a_backslash(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_bytes("(;GM[2]PB[表]CA[Shift_JIS]PW[表];B[fe])".encode("shift_jis"))
    assert challenge.load(path)[0].moves == cells("f5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;GM[2];B[fe];W[df];B[aa])", r"move 3 \(aa\) is illegal: it turns no disc"),
        ("(;GM[2];B[fe];B[df])", "move 2 .* it is White's turn"),
        ("(;GM[2];B[fe];W[])", r"move 2 \(pass\) .* may not pass"),
        ("(;GM[2];B[fe];W[zz])", "move 2 .* off the 8x8 board"),
        ("(;GM[2];B[fe];W[swap])", "move 2 .* not a move"),
        ("(;GM[11];B[a1];W[b1];B[swap-pieces])", "move 3 .* only the second move"),
        ("(;GM[11];B[a1];W[swap-pieces];B[a1])", "move 3 .* taken"),
        ("(;GM[11]SZ[2];B[a1];W[b1];B[a2];W[a1])", "move 4 .* taken"),
        ("(;GM[11])(;GM[11];B[a1];W[l1])", "game 2: move 2 .* off the 11x11 board"),
    ],
)
def test_an_illegal_move_is_reported_with_its_number(read, text, message):
    with pytest.raises(IllegalMoveError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;GM[2];B[fe]", "cut short or damaged in game 1"),
        ("(;GM[2])(;GM[2];B[f", "cut short or damaged in game 2"),
        ("(;GM[3])", r"GM\[3\]; these can be read"),
        ("(;GM[2])(;GM[11]SZ[9:11])", "game 2: .* square board"),
        ("(;GM[2]SZ[9])", "even"),
        ("(;GM[11]SZ[65])", "64"),
        ("(;GM[11]SZ[5]AB[f1])", r"AB\[f1\] is not a cell"),
        ("(;GM[11];B[a1]W[b1]B[c1])", "several moves"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_what_another_parser_sees(tmp_path):
    board = othello_game(WITH_PASS)
    challenge.save(board, tmp_path / "game.sgf")
    root, *nodes = sgf_grammar.parse_sgf_game((tmp_path / "game.sgf").read_bytes()).sequence
    assert (root["GM"], root["SZ"], "AB" in root) == ([b"2"], [b"8"], False)
    # Edax reads only names such as d3, and stops at a pass, even its own PA.
    written = [(tag, value.decode()) for node in nodes for tag, (value,) in node.items()]
    assert written == list(zip("BWBWBWBWW", WITH_PASS.replace("pass", "").split(), strict=True))
