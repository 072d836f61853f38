"""Any game, written as another program would write it, reads back."""

import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from challenge import PASS, Side, connect4, go, hex, othello
from challenge.records import _source
from tests.records.support import cells, names_of, wthor_game, wthor_header
from tests.support import random_position

few = settings(max_examples=20)


def games(new_board, least, most):
    plies, seeds = st.integers(least, most), st.integers(0, 10**6)
    return st.builds(lambda count, seed: random_position(new_board(), count, seed), plies, seeds)


def finished(new_board):
    return st.lists(games(new_board, 999, 999), min_size=1, max_size=3)


def stories(boards):
    return [(board, board.moves) for board in boards]


@pytest.fixture(params=[_source.BLOCK, 1500], ids=["whole", "in blocks"])
def blocks(request, monkeypatch):
    monkeypatch.setattr(_source, "BLOCK", request.param)


def as_wthor(boards):
    return wthor_header(len(boards)) + b"".join(map(wthor_game, boards))


def as_quest(boards):
    def moves(board):
        return [{"m": othello.format_move(move).replace("pass", "-")} for move in board.moves]

    objects = [{"gtype": "reversi", "position": {"moves": moves(board)}} for board in boards]
    return json.dumps(objects, indent=1)


def as_pgn(boards):
    def text(board):
        names = enumerate(map(othello.format_move, board.moves))
        words = (f"{ply // 2 + 1}. " * (ply % 2 == 0) + name for ply, name in names)
        return textwrap.fill(" ".join(words) + " {a1 h8 (or so) was better} *", 30)

    return "".join(f'[Event "?"]\n[Result "*"]\n\n{text(board)}\n\n' for board in boards)


def as_ggf(boards):
    def moves(board):
        names = enumerate(map(othello.format_move, board.moves))
        return "".join(f"{'BW'[ply % 2]}[{name}//1.25]\n" for ply, name in names)

    return "".join(f"1 (;GM[Othello]TY[8]{moves(board)};)\n" for board in boards)


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize("written", [as_wthor, as_quest, as_pgn, as_ggf])
@few
@given(boards=finished(othello.Board))
def test_othello_games(read, written, boards):
    assert stories(read(written(boards))) == stories(boards)


@settings(max_examples=60)
@given(
    boards=finished(othello.Board),
    width=st.integers(1, 130),
    passes=st.sampled_from(["", "pa", "--", "pass"]),
)
def test_a_transcript_wrapped_at_any_column(read, boards, width, passes):
    def wrapped(board):
        text = "".join(map(othello.format_move, board.moves)).replace("pass", passes)
        return "\n".join(text[start : start + width] for start in range(0, len(text), width))

    assert stories(read("\n\n".join(map(wrapped, boards)))) == stories(boards)


@few
@given(board=games(lambda: othello.Board(12), 999, 999), width=st.integers(7, 90))
def test_a_wrapped_transcript_of_a_large_board(read, board, width):
    text = "12x12 " + "".join(names_of(board))
    lines = (text[start : start + width] for start in range(0, len(text), width))
    assert stories(read("\n".join(lines))) == stories([board])


@settings(max_examples=60)
@given(
    boards=st.lists(games(othello.Board, 1, 50), min_size=1, max_size=2),
    symbols=st.sampled_from(["XO-", "*O.", "xo.", "BW_", "●○·"]),
    gap=st.sampled_from(["", " ", "\t", " | "]),
    frame=st.sampled_from(["{squares}", "{row} {squares}", "| {row} {squares} {row}  remark"]),
    turn=st.sampled_from(["{symbol}", "{symbol} to move", "{colour}'s turn", "To move: {colour}"]),
    turn_first=st.booleans(),
)
def test_diagrams(read, boards, symbols, gap, frame, turn, turn_first):
    def drawn(board):
        squares = board.to_obf().translate(str.maketrans("XO-", symbols))
        rows = [
            frame.format(row=row + 1, squares=gap.join(squares[8 * row : 8 * row + 8]))
            for row in range(8)
        ]
        said = turn.format(symbol=squares[-1], colour=["Black", "White"][board.turn])
        return "\n".join([said, *rows] if turn_first else [*rows, said])

    assert read("A puzzle\n" + "\n\n".join(map(drawn, boards))) == boards


@pytest.mark.parametrize("size", [4, 10, 28, 64])
def test_our_own_diagram_and_moves_below_it(read, size):
    board = random_position(othello.Board(size), 3, size)
    text = f"{board}\nWhite to move\n"
    board.push(move := board.legal_moves()[0])
    assert read(text + othello.format_move(move)) == [board]


@pytest.mark.parametrize(
    "form",
    [
        "https://hexworld.org/board/#{size}r9c1,{run}",
        "See <http://www.trmph.com/hex/board#{size},{run}>.",
        "{size}c1,{run}",
        "{size} {spaced}",
        "{size}x{size}: {run}",
    ],
)
@few
@given(
    boards=st.sampled_from([5, 11, 13, 27]).flatmap(lambda size: finished(lambda: hex.Board(size)))
)
def test_hex_games(read, form, boards):
    lines = (
        form.format(size=each.size, run="".join(names_of(each)), spaced=" ".join(names_of(each)))
        for each in boards
    )
    assert stories(read("\n".join(lines))) == stories(boards)


@few
@given(boards=finished(hex.Board))
def test_hex_lists_without_a_size(read, boards):
    lines = [" ".join(names_of(board)) for board in boards]
    assert stories(read("\n".join(lines), game="hex")) == stories(boards)
    assert stories(read("\n\n".join(map(textwrap.fill, lines)), game="hex")) == stories(boards)


@few
@given(
    plays=st.lists(
        st.tuples(st.booleans(), st.integers(0, 8)), min_size=1, unique_by=lambda play: play[1]
    )
)
def test_hexgui_lets_any_side_play_at_any_time(read, plays):
    names = [othello.format_move(divmod(cell, 3)) for _, cell in plays]
    nodes = (f";{'BW'[side]}[{name}]" for (side, _), name in zip(plays, names, strict=True))
    (board,) = read(f"(;GM[11]SZ[3]{''.join(nodes)})")
    assert names_of(board) == names
    while True:
        stones = [[divmod(cell, 3) for side, cell in plays if side == each] for each in Side]
        expected = hex.Board.from_cells(3, *stones, board.turn)
        assert (board, board.winner()) == (expected, expected.winner())
        if not board.moves:
            break
        if board.pop() != PASS:
            plays = plays[:-1]


def as_gib(board):
    lines = (
        "SKI 0 1" if move == PASS else f"STO 0 {ply + 2} {ply % 2 + 1} {move[1]} {move[0]} "
        for ply, move in enumerate(board.moves)
    )
    return "\n".join([r"\HS", r"\[GAMEGONGJE=75\]", r"\HE", r"\GS", *lines, "\\GE\n"])


def as_ngf(board):
    header = "Game\n19\nben 1D\nann 1D\nsite\n0\n0\n7\n20250308 [20:15]\n5\nUnfinished\n9\n"
    points = (chr(66 + col) + chr(66 + row) for row, col in board.moves)
    return header + "".join(f"PMAB{'BW'[ply % 2]}{at}{at[::-1]}\n" for ply, at in enumerate(points))


@pytest.mark.usefixtures("blocks")
@pytest.mark.parametrize("written", [as_gib, as_ngf])
@few
@given(boards=st.lists(games(lambda: go.Board(19), 1, 200), min_size=1, max_size=2))
def test_go_games(read, written, boards):
    assert stories(read("".join(map(written, boards)))) == stories(boards)


def marks(board):
    rows, cols = board.shape
    return [{None: 0, 0: 1, 1: 2}[board[row, col]] for row in range(rows) for col in range(cols)]


@few
@given(boards=st.lists(games(connect4.Board, 0, 42), min_size=1, max_size=3), rng=st.randoms())
def test_connect_four_positions(read, boards, rng):
    names = [f"{col}{level}" for col in "abcdefg" for level in range(1, 7)]

    def row(board, order):
        found = marks(board)
        return ",".join("bxo"[found[7 * (6 - int(at[1])) + ord(at[0]) - 97]] for at in order)

    assert read("\n".join(f"{row(board, names)},draw" for board in boards)) == boards
    rng.shuffle(names)
    lines = [f"class,{','.join(names)}", *(f"win,{row(board, names)}" for board in boards)]
    assert read("\n".join(lines)) == boards
    assert read(json.dumps([*map(marks, boards)])) == boards
    assert read("\n".join(str({"board": marks(each), "mark": 1}) for each in boards)) == boards


@few
@given(board=games(lambda: connect4.Board(9, 7, 5), 0, 63))
def test_a_connectx_episode(records, board):
    step, steps = board.copy(), []
    for _ in range(len(board.moves) + 1):
        steps.insert(0, [{"observation": {"board": marks(step)}}, {"observation": {"mark": 2}}])
        if step.moves:
            step.pop()
    episode = {"configuration": {"columns": 9, "rows": 7, "inarow": 5}, "steps": steps}
    (game,) = records(json.dumps(episode | {"info": {"TeamNames": ["a", "b"]}, "rewards": [-1, 1]}))
    assert (stories([game.board]), game.players, game.result) == (
        stories([board]),
        ("a", "b"),
        "W+",
    )


@few
@given(order=st.permutations(range(7)), separator=st.sampled_from(",;\t"))
def test_a_table_in_any_order_of_columns(records, order, separator):
    names = ["no", "p1", "p2", "moves", "winner", "date", "comment"]
    values = ["7", "Ann #1", "Ben", "4453", "Ben", "2025/3/8", '"One, two;\n""three"""']
    rows = (separator.join(row[index] for index in order) for row in (names, values, values))
    games = records("\n".join(rows))
    assert [(game.board.moves, game.players, game.result, game.date) for game in games] == [
        ([3, 3, 4, 2], ("Ann #1", "Ben"), "W+", "2025-03-08")
    ] * 2
    assert games[1].comments == {0: 'One, two;\n"three"'}


def test_all_of_hexworlds_moves(records):
    (game,) = records("hexworld.org/board/#5x5nc1,c1:Sb2:p,a1:fw")
    assert (game.board.moves, game.result) == (cells("c1 b2 pass a1"), "B+F")


ROWS = "----\n-OX-\n-XXX\n----\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (wthor_header(2) + bytes(70), "its header counts 2 games, but it has 1 and a part"),
        (wthor_header(1) + bytes(8) + b"\x38\x00\x38".ljust(60, b"\0"), r"move 2 \(code 0\)"),
        (wthor_header(0, 1) + bytes(20), "only names"),
        (wthor_header(1)[:12] + b"\x0a\0\0\0" + bytes(104), "only those with games of 8x8"),
        ('{"gtype": "go9", "position": {"moves": []}}', "go9, not Othello"),
        ('{"position": {"moves": [], "startPos": "x"}}', "'startPos' may change"),
        ('{"position": {"moves": [{"m": 5}]}}', '"m" must be a string'),
        ('{"position": {"moves": [{"m": "f5"}', "line 1: the JSON is cut short"),
        ('[Event "?"]\nf5 {open', "no closing }"),
        ('[Event "?"]\nf5 (d3', r"no closing \)"),
        (ROWS, "no side to move"),
        (ROWS + "X to move\nWhite to move", "both sides"),
        (ROWS + "X\nb1 a1?", "nor moves below it"),
        (ROWS.replace("-XXX", "-XX?") + "----\n--X-", "is no row of the diagram"),
        ("hexworld.org/board/#11x9c1,a1", "11x9 is not the size of a square board"),
        ("hexworld.org/board/#9c1,a1:z", "':z', after 1 moves"),
        ("trmph.com/hex/board#9,a1\nb2c3", "line 2: .* is no link"),
        ("trmph.com/hex/board#9, a1b2", "from 'a1b2' on are outside the link"),
        ("k1 a9\nb2 k1", "move 4 .* taken"),
        ("9x7 a1 swap", "is not the size of a square board"),
        ("\\HS\n\\HE\n\\GS\nSTO 0 2 1 3 3\n", "cut short"),
        ("\\HS\n\\HE\n\\GS\nSTO 0 2 1 19 19\n\\GE", "move 1"),
        ("\\HS\n\\HE\n\\GS\nSTO 0 2 3 1 1\n\\GE", "line 4: .* is not a move"),
        ("19\nPMABBQEEQ", "twelve lines"),
        ("x," * 42 + "win", "no game gives the first side 42 discs"),
        ("x," + "b," * 41 + "win\nb,x," + "b," * 40 + "win", r"game 2 \(line 2\): .* floats"),
        (str([0] * 56), "56 cells is not 7x6"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize("quoted", [str([0] * 42), '{"gtype": "reversi"}', "trmph.com/hex/board#9"])
@pytest.mark.parametrize("start", ["(;", "From a mail:\n(;GM[1]"])
def test_sgf_may_quote_another_format(records, start, quoted):
    comment = f"Compare\n{quoted}".replace("]", "\\]")
    (game,) = records(f"{start}C[{comment}];B[dd])")
    assert (game.board.moves, game.comments) == ([(3, 3)], {0: f"Compare\n{quoted}"})


def test_a_size_with_a_space_is_no_move(read):
    assert read("6 x6") == [othello.Board(6)]
