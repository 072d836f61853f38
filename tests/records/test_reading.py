"""What a record says beside its moves; which game it is; bad games; large files."""

import io
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import challenge
from challenge import IllegalMoveError, hex, othello
from challenge._cli import main
from challenge.records import GameRecord, _source
from challenge.records._text import decode
from tests.records.support import CASES, WITH_PASS, cells, othello_game, wthor_game, wthor_header

NAMES = "wrenfield", "marlowe7"


@pytest.mark.parametrize(
    ("name", "players", "date", "result"),
    [
        ("othello-edax.pgn", NAMES, "2025-03-08", "W+"),
        ("othello-quest-resigned.json", NAMES, "2025-03-08", "B+R"),
        ("othello-wthor.wtb", ("", ""), "2024", "B+6"),
        ("hex-little-golem.hsgf", ("[oak]wren", "marlowe7"), "", "W+"),
        ("go-tygem-handicap.gib", NAMES, "2025-03-08", "B+R"),
        ("go-tygem.gib", ("푸른대숲", "흰돌새"), "2025-03-08", "W+R"),
        ("go-wbaduk.ngf", NAMES, "2025-03-08", "B+R"),
    ],
)
def test_what_is_said_survives_converting(tmp_path, name, players, date, result):
    games = list(challenge.records.read(CASES / name, encoding="cp949"))
    assert (games[0].players, games[0].date, games[0].result) == (players, date, result)
    out = tmp_path / "games.sgf"
    assert main(["show", str(CASES / name), "--encoding", "cp949", "-o", str(out)]) == 0
    assert list(challenge.records.read(out)) == games


def test_wthors_names_are_in_the_files_beside_it(records, tmp_path):
    slots = (name.ljust(20, b"\0") for name in (b"Ann", b"Ben", b"Ren\xe9\0junk"))
    (tmp_path / "WTHOR.JOU").write_bytes(wthor_header(0, 3) + b"".join(slots))
    (tmp_path / "wthor.trn").write_bytes(wthor_header(0, 2) + bytes(26) + b"Open".ljust(26, b"\0"))
    (game,) = records(wthor_header(1) + wthor_game(othello_game("f5")))
    assert (game.players, game.event) == (("René", "Ann"), "Open")


def test_comments_count_the_passes_that_are_not_written(records):
    (game,) = records(
        '[Event "?"]\n{Go} d3 c3 b3 b2 (b4 {no}\nf5) f5! a3 a1 c1 {Stuck} e3 {So\n\non}'
    )
    assert game.board.moves == cells(WITH_PASS)
    assert game.comments == {0: "Go", 8: "Stuck", 10: "So\n\non"}


def test_comments_from_before_a_set_up_stand_at_the_start(records):
    (game,) = records("(;GM[11]GC[a]C[b];B[a1]C[c];AE[a1];W[b1]C[d])")
    assert game.comments == {0: "a\nb\nc", 1: "d"}


WORDS = st.lists(
    st.sampled_from(
        [*"[]()\\;:é", "BO[8 -", "(;GM[2]", "EV[hex.", "PW[", "B[", "littlegolem", "a b"]
    ),
    min_size=1,
).map("".join)


@settings(max_examples=50)
@given(name=WORDS, comment=WORDS, plies=st.sets(st.sampled_from([0, 1, 8, 10])))
def test_any_text_reads_back_from_sgf(tmp_path, name, comment, plies):
    comments = dict.fromkeys(plies, f"{comment}\n  {comment}")
    game = GameRecord(othello_game(WITH_PASS), (name, name), "2025", "B+R", name, comments)
    challenge.save([game, game], tmp_path / "game.sgf")
    assert list(challenge.records.read(tmp_path / "game.sgf")) == [game, game]


@pytest.mark.parametrize("result", ["B+12", "W+R", "B+T", "0", ""])
@pytest.mark.parametrize("date", ["2025-03-08", "2025", ""])
def test_ggf_keeps_names_date_and_result(tmp_path, result, date):
    game = GameRecord(othello_game("f5"), NAMES, date, result)
    challenge.save(replace(game, comments={1: "lost"}), tmp_path / "game.ggf")
    assert list(challenge.records.read(tmp_path / "game.ggf")) == [game]


def test_a_comment_needs_its_move(tmp_path):
    with pytest.raises(ValueError, match="from 0 to 1, not 2"):
        challenge.save(GameRecord(othello_game("f5"), comments={2: "a"}), tmp_path / "a.sgf")


def test_a_link_is_written_and_stands_for_a_file(capsys):
    record = "(;GM[11]SZ[9];B[c1];W[swap-pieces];B[b2];B[a1];W[resign])"
    assert main(["show", record, "--format", "link"]) == 0
    link = capsys.readouterr().out.strip()
    assert link == "https://hexworld.org/board/#9c1,c1:sb2:pa1:rw"
    assert challenge.load(link) == [hex.Board.from_cells(9, cells("b2 a1"), cells("a3"), 1)]


@pytest.mark.parametrize(
    ("argument", "options", "output"),
    [
        ("f5d6c3", [], "Othello 8x8, after move 3"),
        ("1. f5 d6 2. c3", ["--game", "hex", "--game", "1"], "Hex 11x11, after move 3"),
        ("4453", ["--from", "transcript"], "Connect Four 7x6x4"),
        ("---- -OX- -XO- ---- X", [], "Othello 4x4"),
        ("trmph.com/hex/board#9,a1", [], "Hex 9x9"),
        ("f5" + " " * 300, ["-o", "/dev/null"], ""),
        ("(;GM[11];B[a1]C[Odd.])", [], "> Odd."),
        ("a1.sgf", [], "a1.sgf: No such file"),
        ("game1", [], "game1: No such file"),
        ("https://example.org/a.sgf", [], "nothing is fetched"),
        ("(;GM[2])", ["--game", "hex"], "holds Othello, not Hex"),
    ],
)
def test_a_game_may_be_typed_in_place_of_a_file(capsys, argument, options, output):
    main(["show", argument, *options])
    assert output in "".join(capsys.readouterr())


def test_what_fits_two_games_is_settled_by_naming_one(read):
    with pytest.raises(ValueError, match=r"fit Othello and Hex: .*--game othello or --game hex"):
        read("8 f5 d6 c3")
    for game in (othello, hex):
        (board,) = read("8 f5 d6 c3", game=game.__name__.split(".")[1])
        assert (type(board), board.size, board.moves) == (game.Board, 8, cells("f5 d6 c3"))


@pytest.mark.parametrize("text", ["f5d6a1", "e3f3g3e2", "g5d6c3d3c4f4", "f5d9c3d3c4f4", "e5f4g3"])
def test_a_slip_in_othello_does_not_make_it_hex(read, text):
    with pytest.raises(IllegalMoveError, match="If it is Hex, say so with --game hex"):
        read(text)


def test_options_are_checked_and_obeyed(read):
    assert read("(;SZ[9];B[a1])", game="hex")[0].moves == [(0, 0)]
    for options, cause in [
        ({"format": "gib"}, "there is no game"),
        ({"format": "wthor"}, "too short"),
        ({"format": "doc"}, "must be one of connectx"),
        ({"game": "chess"}, "must be one of othello"),
        ({"encoding": "rot13"}, "not the name of an encoding"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read("f5d6", **options)


QUEST = '{"position": {"moves": [{"m": "f5"}]}}\n'
GOOD_AND_BAD = [
    ("(;GM[2];B[f5])\n", "(;GM[2];B[a1])\n"),
    ("(;GM[2];B[f5])\n", "(;GM[2]SZ[9])\n"),
    ("(;GM[2];B[f5])\n", "(;GM[2];B[f5]?)\n"),
    ("(;GM[2];B[f5])\n", "(;GM[2];B[f5]\n"),
    ("(;FF[4]GM[2];B[f5])\n", "(;GM[2];B[f5]C[cut\n"),
    ("(;GM[Othello]TY[8]B[f5];)\n", "(;GM[Othello]TY[8a];)\n"),
    ("(;GM[Othello]TY[8]B[f5];)\n", "(;GM[Othello]TY[8]B[f\n"),
    ("f5d6c3d3\n", "f5d6?\n"),
    ("f5d6c3d3\n", "a1f5d6c3d3\n"),
    ('[Event "?"]\n\nf5\n\n', '[Event "?"]\n\nf5 {cut\n\n'),
    (QUEST, QUEST[:20] + "\n"),
    (QUEST, QUEST[:13] + "\n"),
    ("4453\n", "44o3\n"),
    ("9 a1 b7\n", "9 a1 ?\n"),
    ("trmph.com/hex/board#9,a1\n", "trmph.com/hex/board#99,a1\n"),
    ("\\HS\n\\HE\n\\GS\nSTO 0 2 1 3 3\n\\GE\n", "\\HS\n\\HE\n"),
    ("b," * 42 + "win\n", "b," * 40 + "win\n"),
]


@pytest.mark.parametrize(("good", "bad"), GOOD_AND_BAD)
def test_a_bad_game_costs_no_other(read, good, bad):
    errors, text = [], good + bad + good + good + bad + good
    boards = read(text, on_error=errors.append)
    assert [(each, each.moves) for each in boards] == [(read(good)[0], read(good)[0].moves)] * 4
    assert len(errors) == 2
    with pytest.raises(ValueError, match=r"record: .*(line|game) \d") as raised:
        read(text)
    assert str(raised.value) == str(errors[0])


def test_show_skips_on_request(tmp_path, capsys):
    (tmp_path / "in").write_text("f5d6\nf5a1\nd3c5\n")
    assert main(["show", str(tmp_path / "in"), "--skip-bad", "--format", "transcript"]) == 0
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), "game 2 (line 2)" in error) == ("f5d6\nd3c5\n", 1, True)


@pytest.mark.parametrize(
    ("head", "game"),
    [
        (b"", b"(;GM[2];B[f5])"),
        (b"", b"(;GM[2]PB[Ren\xe9e B];B[f5])\n"),
        (b"", b"f5d6c3d3\n"),
        (b"id,moves\n", b"1,4453\n"),
        (b"[", QUEST.encode() + b","),
        (None, wthor_game(othello_game("f5"))),
    ],
)
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, head, game):
    monkeypatch.setattr(_source, "BLOCK", 256)

    def peak(count):
        (tmp_path / "in").write_bytes(
            (wthor_header(count) if head is None else head) + game * count
        )
        tracemalloc.start()
        try:
            assert sum(1 for _ in challenge.records.read(tmp_path / "in")) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    game += b"" if head is None else b" " * 100
    few, many = peak(260), peak(660)
    assert many < few + 400 * len(game) / 2


@given(
    text=st.text("ab\r\né表", min_size=2).map("a{}\x1a".format),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
    block=st.integers(1, 9),
)
def test_blocks_end_anywhere(monkeypatch, text, encoding, block):
    monkeypatch.setattr(_source, "BLOCK", block)
    data = text.encode(encoding)
    assert list(_source.Source(io.BytesIO(data), "")) == decode(data).split("\n")
