import random
import subprocess

import pytest

import challenge
from challenge import Side, go
from tests.go.positions import HOPELESS, UNTIDY
from tests.gtp.support import Controller
from tests.support import GNUGO, needs_gnugo

KO = "B2 C2 A1 D1 C1 B1"
FINISHED = """G6 C6 F3 E4 E7 H4 H3 H8 H7 A6 E3 F9 F4 C8 C2 C7 G8 B3 G9 B2 D3 B1 E9 D5 D4 E5 C4 C3 D2
    F5 G5 D8 B4 A4 A3 A5 B5 A2 C5 D6 E8 B6 F6 C1 D9 A8 C9 B9 D1 E6 D7 pass pass"""


def set_up(ask, picture):
    rows = picture.split()
    ask(f"boardsize {len(rows)}")
    for row, symbols in enumerate(rows):
        for col, symbol in enumerate(symbols):
            if symbol != ".":
                name = go.format_move((row, col), len(rows))
                assert ask(f"play {'b' if symbol == 'X' else 'w'} {name}") == "="


def test_komi_may_change_at_any_time_and_lasts():
    ask = Controller("go", 9)
    ask("play w D4")
    ask.play("E5 E6")
    assert (ask("komi 0.5"), ask.board.komi, len(ask.board.moves)) == ("=", 0.5, 3)
    assert [ask("undo") for _ in range(3)] == ["="] * 3
    assert ask.board == go.Board(9, 0.5)
    assert (ask("boardsize 5"), ask("clear_board"), ask("get_komi")) == ("=", "=", "= 0.5")
    assert ask("final_score") == "= W+0.5"
    assert (ask("komi 0"), ask("final_score"), ask("query_boardsize")) == ("=", "= 0", "= 5")


@pytest.mark.parametrize("line", ["play b C1", "play b B2", "play b I1", "play b F1", "play b A6"])
def test_illegal_moves(line):
    ask = Controller("go", 5)
    ask.play(KO)
    before = ask.board.copy()
    assert (ask(line), ask.board) == ("? illegal move", before)
    assert ask("list_stones white") == "= C2 B1 D1"
    assert "C1" not in ask("all_legal b")


def test_play_goes_on_after_two_passes():
    ask = Controller("go", 5)
    ask.play("C3 pass pass")
    assert (ask("play w pass"), ask("play b B2"), ask("list_stones b")) == ("=", "=", "= C3 B2")
    assert (ask("undo"), ask.board.is_over()) == ("=", True)
    assert ask("kgs-genmove_cleanup w").startswith("= ")


def test_a_move_out_of_turn_is_no_pass_by_the_other_side():
    """After a pass by Black, White would win the empty board by passing too."""
    ask = Controller("go", 9)
    assert "= pass" not in [ask("genmove w") for _ in range(3)]


def test_a_move_out_of_turn_keeps_the_past(tmp_path):
    ask = Controller("go", 2)
    for move in ("b A1", "b A2", "b B2", "w B1", "b A1", "b A2"):
        assert ask(f"play {move}") == "="
    assert (ask("all_legal b"), ask("reg_genmove b")) == ("=", "= pass")
    ask(f"savesgf {tmp_path / 'game.sgf'}")
    assert challenge.load(tmp_path / "game.sgf")[0].root() == go.Board(2)


def test_a_ko_may_be_taken_back_after_two_passes():
    ask = Controller("go", 5)
    ask.play(f"{KO} pass pass C1")
    assert (ask("list_stones w"), len(ask.board.moves)) == ("= C2 D1", 9)
    assert (ask("play w B1"), ask("undo"), ask.board.is_over()) == ("? illegal move", "=", True)


@needs_gnugo
@pytest.mark.parametrize("size", [2, 3, 4])
def test_play_takes_what_gnu_go_takes_under_simple_ko(size):
    rng = random.Random(size)
    names = [go.format_move(move, size) for move in go.Board(size).legal_moves()]
    ask, script, ours = Controller("go", size), [f"boardsize {size}"], ["="]
    for _ in range(1500):
        side = ask.board.turn if rng.random() < 0.9 else ask.board.turn.opponent
        name = "pass" if ask.board.moves and rng.random() < 0.02 else rng.choice(names[:-1])
        for line in (f"play {'bw'[side]} {name}", "list_stones b", "list_stones w"):
            script.append(line)
            ours.append(ask(line))
    theirs = subprocess.check_output([GNUGO, "--mode", "gtp"], input="\n".join(script), text=True)
    assert [set(each.split()) for each in ours] == [
        set(each.split()) for each in theirs.strip().split("\n\n")
    ]


@needs_gnugo
def test_fixed_handicaps_are_gnu_gos():
    cases = [(size, count) for size in (7, 8, 9, 13, 14, 19) for count in range(1, 11)]
    script = "".join(f"boardsize {size}\nfixed_handicap {count}\n" for size, count in cases)
    theirs = subprocess.check_output([GNUGO, "--mode", "gtp"], input=script, text=True)
    ours = Controller("go").raw(script.encode())

    def points(answers):
        return [each[:1] == "=" and set(each.split()) for each in answers.split("\n\n")]

    assert points(ours) == points(theirs)


@pytest.mark.parametrize(("size", "count"), [(19, 2), (19, 13), (9, 9), (4, 3), (3, 8)])
def test_a_free_handicap(size, count):
    ask, other = Controller("go", size), Controller("go", size)
    points = ask(f"place_free_handicap {count}").split()[1:]
    assert len(set(points)) == len(ask.board.cells(Side.FIRST)) == count
    assert (ask.board.turn, ask("undo")) == (Side.SECOND, "? cannot undo")
    assert (ask("get_komi"), ask.board.komi) == ("= 7.5", 7.5 + count)
    assert (other(f"set_free_handicap {' '.join(points)}"), other.board) == ("=", ask.board)
    for line in ("fixed_handicap 2", "place_free_handicap 2", "set_free_handicap A1 B1"):
        assert ask(line) == "? board not empty"


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("place_free_handicap 1", "invalid number of stones"),
        ("place_free_handicap 81", "invalid number of stones"),
        ("fixed_handicap x", "syntax error"),
        ("set_free_handicap", "bad vertex list"),
        ("set_free_handicap A1", "bad vertex list"),
        ("set_free_handicap A1 a1", "bad vertex list"),
        ("set_free_handicap A1 pass", "bad vertex list"),
        ("set_free_handicap A1 K1", "bad vertex list"),
        ("final_status_list white", "syntax error"),
        ("boardsize 20", "unacceptable size"),
    ],
)
def test_a_failure_changes_nothing(line, answer):
    ask = Controller("go", 9)
    assert ask(line).startswith(f"? {answer}")
    assert ask.board == go.Board(9)


def test_dead_stones_are_listed_and_not_counted():
    ask = Controller("go")
    set_up(ask, "..XXO.. .OXXOO. X.XXO.O .XXXOOO X.XXO.. .XXXOXO ..XXOO.")
    assert (ask("final_status_list dead"), ask("final_status_list seki")) == ("= B6\nF2", "=")
    assert len(ask("final_status_list ALIVE").split()[1:]) == 31
    assert ask("final_score") == "= W+0.5"


@pytest.mark.parametrize("komi", [7.5, 90, -90])
def test_the_cleanup_takes_off_every_dead_stone(komi):
    """At this effort, the engine by itself passes too soon."""
    ask = Controller("go", 9)
    ask(f"komi {komi}")
    ask.play(FINISHED)
    assert set(ask("final_status_list dead").split()[1:]) == {"F9", "H8", "H4"}
    while ask("kgs-genmove_cleanup b") != "= pass":
        assert ask("play w pass") == "="
    assert not {"F9", "H8", "H4"} & set(ask("list_stones w").split())
    assert ask.board.score() >= 25 - komi


@pytest.mark.parametrize("komi_first", [True, False])
def test_white_gets_a_point_for_each_handicap_stone(komi_first):
    """Black has 25 points to White's 24, and so wins only if the two stones are free."""
    ask, terms = Controller("go", 7), ["set_free_handicap B2 B6", "komi 0.5"]
    for line in terms[:: -1 if komi_first else 1]:
        ask(line)
    for colour, wall in (("b", "C1 C2 C3 D4 D5 D6 D7"), ("w", "D1 D2 D3 E4 E5 E6 E7 F2 F6")):
        for point in wall.split():
            assert ask(f"play {colour} {point}") == "="
    assert (ask.board.areas(), ask("final_score"), ask("get_komi")) == (
        (25, 24),
        "= W+1.5",
        "= 0.5",
    )
    assert (ask("play b pass"), ask("play w pass"), ask.board.winner()) == ("=", "=", Side.SECOND)
    assert (ask("clear_board"), ask.board) == ("=", go.Board(7, 0.5))


def test_seki():
    ask = Controller("go")
    set_up(ask, ".OOO.XO XXXXXXO OOOOOOO .O.O.O. OOOOOOO XXXXXXX .X.X.X.")
    assert ask("final_status_list seki") == "= B7 C7 D7\nF7 A6 B6 C6 D6 E6 F6"
    assert ask("final_status_list dead") == "="


@pytest.mark.parametrize(
    ("nodes", "is_kept"),
    [
        ("HA[2];B[cg];B[gc];W[ee]", False),
        (";B[ee];W[cc];PL[W]", False),
        ("RU[Japanese];B[ee]", True),
        ("RU[Tibetan];B[ee]", False),
        ("RU[Chinese]HA[2]KM[0.5]AB[cg][gc]", True),
        ("AP[challenge:0.1.0]RU[Chinese]KM[0.5]HA[2]AB[cg][gc]PL[W]", True),
    ],
)
def test_savesgf_loses_no_rules_handicap_or_turn(tmp_path, nodes, is_kept):
    ask, path = Controller("go"), tmp_path / "game.sgf"
    path.write_text(text := f"(;SZ[9]{nodes})")
    before = challenge.load(path)
    assert ask(f"loadsgf {path}")[0] == "="
    assert (ask(f"savesgf {path}") == "=", path.read_text() != text) == (is_kept, is_kept)
    assert challenge.load(path) == before


def test_a_record_keeps_its_komi_and_handicap(tmp_path):
    ask, other, path = Controller("go", 9), Controller("go"), tmp_path / "game.sgf"
    for line in ("komi 0.5", "fixed_handicap 3", "play w E5", f"savesgf {path}"):
        assert ask(line)[0] == "="
    assert (other(f"loadsgf {path}"), other.board) == ("= black", ask.board)
    assert challenge.load(path)[0].moves == [(4, 4)]
    assert ("KM[0.5]" in path.read_text(), other("get_komi")) == (True, "= 0.5")


@pytest.mark.parametrize(
    ("rules", "points"),
    [("RU[Chinese]", 2), ("", 2), ("RU[Japanese]", 2), ("RU[AGA]", 1), ("RU[NZ]", 0)],
)
def test_a_loaded_handicap_is_paid_for_once(tmp_path, rules, points):
    ask, path = Controller("go"), tmp_path / "game.sgf"
    path.write_text(f"(;GM[1]SZ[9]{rules}HA[2]KM[0.5]AB[gc][cg];W[ee])")
    assert (ask(f"loadsgf {path}"), ask("get_komi")) == ("= black", "= 0.5")
    assert ask.board.komi == 0.5 + points
    assert (ask("komi 3"), ask("undo"), ask.board.komi) == ("=", "=", 3 + points)
    assert (ask("clear_board"), ask.board) == ("=", go.Board(9, 3))


def play_walls(ask):
    """Black surrounds 16 points with a dead stone in them, and White 15."""
    walls = ("b", "C1 C2 C3 D4 D5 D6 D7"), ("w", "D1 D2 D3 E4 E5 E6 E7 F2 F6 A4")
    for colour, wall in walls:
        for point in wall.split():
            assert ask(f"play {colour} {point}") == "="


@pytest.mark.parametrize("rules_first", [True, False])
@pytest.mark.parametrize(
    ("rules", "score"),
    [("japanese", "B+1.5"), ("chinese", "W+1.5"), ("aga", "W+0.5"), ("new_zealand", "B+0.5")],
)
def test_the_rules_decide_the_count(tmp_path, rules, score, rules_first):
    ask, terms = Controller("go", 7), [f"kgs-rules {rules}", "set_free_handicap B2 B6"]
    for line in ["komi 0.5", *terms[:: 1 if rules_first else -1]]:
        assert ask(line) == "="
    play_walls(ask)
    assert (ask("final_score"), ask("get_komi")) == (f"= {score}", "= 0.5")
    other, path = Controller("go"), tmp_path / "game.sgf"
    assert (ask(f"savesgf {path}"), other(f"loadsgf {path}")[0]) == ("=", "=")
    assert other("final_score") == f"= {score}"


def test_a_controllers_rules_last_and_a_records_do_not(tmp_path):
    ask, path = Controller("go", 7), tmp_path / "game.sgf"
    path.write_text("(;SZ[7]KM[0.5]RU[Japanese])")
    scores = []
    for line in (f"loadsgf {path}", "clear_board", "kata-set-rules korean", "clear_board"):
        assert ask(line)[0] == "="
        if not ask.board.moves:
            play_walls(ask)
        scores.append(ask("final_score"))
    assert scores == ["= B+3.5", "= B+0.5", "= B+3.5", "= B+3.5"]
    assert ask("kgs-rules tibetan").startswith("? unknown rules")


@needs_gnugo
def test_the_japanese_count_is_gnu_gos():
    plays = [f"play {'bw'[ply % 2]} {name}" for ply, name in enumerate(FINISHED.split())]
    script = "\n".join(["boardsize 9", "komi 6.5", *plays, "final_score\n"])
    command = [GNUGO, "--mode", "gtp", "--japanese-rules"]
    theirs = subprocess.check_output(command, input=script, text=True)
    ours = Controller("go", rules="Japanese").raw(script.encode())
    assert ours.split()[-1] == theirs.split()[-1]


@pytest.mark.parametrize(
    ("rules", "command", "passes"),
    [
        ("chinese", "genmove", True),
        ("chinese", "kgs-genmove_cleanup", False),
        ("tromp-taylor", "genmove", False),
    ],
)
def test_dead_stones_are_captured_only_where_they_would_count(rules, command, passes):
    ask = Controller("go")
    set_up(ask, UNTIDY)
    assert ask(f"kgs-rules {rules}") == "="
    assert (ask(f"{command} b") == "= pass") == passes


def test_no_stone_is_dead_under_tromp_and_taylors_rules():
    ask = Controller("go")
    set_up(ask, UNTIDY)
    assert (ask("final_score"), ask("final_status_list dead")) == ("= W+0.5", "= B4\nG4")
    ask("kgs-rules tromp-taylor")
    assert ask("final_score") == f"= W+{-ask.board.score():g}" != "= W+0.5"
    assert ask("final_status_list dead") == "="


def test_a_hopeless_game_is_resigned_unless_that_is_turned_off():
    ask = Controller("go")
    set_up(ask, HOPELESS)
    assert ask("genmove b") == "= resign"
    ask.server.opponent.may_resign = False
    assert ask("reg_genmove b") != "= resign"
