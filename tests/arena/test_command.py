import json
import re
import shutil

import pytest

from challenge._cli import main
from challenge._core.board.sizes import size_text
from challenge._games import GAMES
from tests.arena.support import STARTERS, c_entry


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(line, *more):
        try:
            status = main([*line.split(), *more])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return command


def test_without_a_game_each_is_played_on_its_own_sizes(command):
    status, out, errors = command("tournament random greedy")
    assert (status, errors) == (0, "")
    for game in GAMES.values():
        assert re.search(f"{game.title} on sizes? {size_text(game.tournament_sizes[0])}", out)
    assert out.count("Won-lost-drawn") == out.count("round robin is complete") == len(GAMES)


def test_without_a_game_those_that_do_not_suit_are_left_out(command):
    status, out, errors = command("tournament random greedy --sizes 20")
    assert (status, out.count("round robin is complete")) == (0, 3)
    assert errors.startswith("challenge: Go is left out: a Go board's size must be from 2")
    out = command("tournament random", str(STARTERS / "connect4.py"))[1]
    assert re.findall("(.*) on sizes?", out) == ["Connect Four"]


def test_connect_fours_json(command):
    data = json.loads(
        command("tournament connect4 random greedy --sizes 7x6,9X7x5,7x6x4 --json")[1]
    )
    assert [game["size"] for game in data["games"]] == [[7, 6, 4]] * 2 + [[9, 7, 5]] * 2
    assert {type(move) for game in data["games"] for move in game["moves"]} == {int}
    for sizes in ("65x6", "7x0", "7x6x4x2", "7x"):
        status, _, errors = command(f"tournament connect4 --sizes {sizes}")
        assert (status, errors.count("\n")) == (2, 1)
    assert "not 9x7" in command("tournament go --sizes 9x7")[2]


def test_json_is_all_that_is_printed(command):
    data = json.loads(command("tournament othello me=greedy --json --sizes 8 random")[1])
    assert (data["format"], data["game"]) == (1, "othello")
    assert {standing["entry"] for standing in data["standings"]} == {"me", "random"}
    assert data["standings"][0].keys() >= {
        "score",
        "wins",
        "losses",
        "draws",
        "forfeits",
        "seconds",
    }
    first = data["games"][0]
    assert (first["size"], first["first"], first["second"]) == (8, "me", "random")
    assert first["moves"][0] in ([2, 3], [3, 2], [4, 5], [5, 4])
    assert first["winner"] == ("first" if first["scores"][0] > 0 else "second")


def test_names_and_output_stay_text(command, tmp_path):
    name = "[bold]" + "long" * 30 + ":smile:"
    entry = c_entry(tmp_path, r'printf("[/oops]\033[2J"); return 0;', name=f"{name}.c")
    status, out, _ = command("tournament hex random --sizes 8", entry)
    assert status == 0
    assert f"2 forfeits: {name} called a legal move illegal\n  | [/oops]?[2J" in out


def test_a_file_may_start_with_a_dash(command, tmp_path):
    shutil.copy(STARTERS / "hex.c", tmp_path / "-x.c")
    data = json.loads(command("tournament hex random --json --sizes 8 -- -x.c")[1])
    assert data["games"][0]["second"] == "-x"


def test_an_sprt_may_start_below_zero(command):
    data = json.loads(command("tournament hex greedy random --sizes 8 --sprt -200,0 --json")[1])
    assert (data["contest"]["sprt"]["elo0"], data["ending"]) == (-200, "H1")


def test_openings_come_from_a_record_file(command, tmp_path):
    (tmp_path / "book.txt").write_text("f5d6\n\nc4c3d3\n")
    line = "tournament othello random greedy --openings book.txt --rounds 2 --json"
    games = json.loads(command(line)[1])["games"]
    assert [game["opening_plies"] for game in games] == [2, 2, 3, 3]
    assert games[0]["moves"][:2] == [[4, 5], [5, 3]]
    assert "is not hex" in command(line.replace("othello", "hex"))[2]


def test_a_report_is_left_in_the_folder_and_where_asked(command, tmp_path):
    assert command("tournament hex ann=random greedy --out out --report copy.html")[0] == 0
    page = (tmp_path / "copy.html").read_text("utf-8")
    assert ">ann<" in page
    assert page == (tmp_path / "out" / "report.html").read_text("utf-8")


def test_standings_add_up_folders_and_record_a_bonus(command):
    for seed in (1, 2):
        command(f"tournament hex ann=greedy bob=random --sizes 8 --seed {seed} --out month{seed}")
    assert "ann" in command("standings month1 month2 --bonus bob bug")[1]
    contestants = json.loads(command("standings month1 --json month2")[1])["contestants"]
    assert [(one["name"], one["points"]) for one in contestants] == [("ann", 40), ("bob", 22)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tournament chess", "'chess' is not a game"),
        ("tournament --json", "--json needs a GAME"),
        ("tournament --out x", "--out needs a GAME"),
        ("tournament hex --storage 2M", "Hex has no storageSize"),
        ("tournament othello --sizes 9", "not 9"),
        ("tournament hex --sizes 8,x", "--sizes"),
        ("tournament hex --storage lots", "--storage"),
        ("tournament hex --sprt 1", "--sprt"),
        ("tournament hex random greedy --sprt 5,0", "elo0 below elo1"),
        ("tournament hex random --colour", "--colour"),
        ("tournament hex random nobody.py", "nobody.py"),
        ("tournament hex --report bot.c", ".html file"),
        ("tournament hex --report nowhere/x.html", "no folder nowhere"),
        ("standings nowhere", "nowhere"),
        ("standings .", "not a results folder"),
    ],
)
def test_a_wrong_call_is_told_in_one_line(command, line, cause):
    status, out, errors = command(line)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert cause in errors
