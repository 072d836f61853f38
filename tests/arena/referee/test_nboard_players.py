import shlex
import sys

import pytest

from challenge import PASS, arena
from challenge.othello import format_move
from tests.arena.support import needs_linux

# Black must pass after this.
OPENING = [(2, 3), (2, 2), (2, 1), (1, 1), (4, 5), (2, 0), (0, 0), (0, 2)]

# It logs its commands in the folder where it runs, and answers on standard error.
ENGINE = """
echo Welcome
while read -r line; do
    echo "$line" >> log
    case $line in
        ping*) echo "pong ${line#ping }" ;;
        go) echo status thinking; printf '%s\\r\\n' "$1" >&2 ;;
    esac
done
"""


def scripted(folder, answer, setup=""):
    return f"nboard:sh -c {shlex.quote(ENGINE)} engine {shlex.quote(answer)}; cd {folder}{setup}"


def test_our_own_server_plays_through_passes_of_either_side():
    served = f"served=nboard:{shlex.quote(sys.executable)} -m challenge nboard; set depth 2"
    result = arena.tournament("othello", [served, "random"], sizes=[8], openings=[OPENING], jobs=1)
    assert [(game.moves[8], game.forfeit) for game in result.games] == [(PASS, None)] * 2


@pytest.mark.parametrize("answer", ["=== E3", "=== e3/-1.00/0.5", "=== e3 -1.00 0.0"])
def test_the_whole_conversation(tmp_path, answer):
    entry = scripted(tmp_path, answer, "; set depth 5; set contempt {seed}")
    game = arena.play_game("othello", "random", entry, size=8, time_limit=90, opening=OPENING)
    lines = (tmp_path / "log").read_text().split("nboard 2\n")[-1].splitlines()
    assert lines[:2] == ["set depth 5", f"set contempt {game.seeds[1]}"]
    assert f"TI[1:30]TY[8]BO[8 {'-' * 27}O*------*O{'-' * 27} *];)" in lines[2]
    told = [f"move {format_move(move).upper()}" for move in OPENING]
    assert lines[3:14] == ["ping 1", *told, "move PA", "go"]
    assert lines[14].startswith("move E3//0.")
    assert game.moves[9] == (2, 4)
    assert "illegal move" in game.forfeit


@pytest.mark.parametrize(("answer", "words"), [("=== what", "malformed"), ("=== PA", "illegal")])
def test_a_bad_answer_forfeits(tmp_path, answer, words):
    game = arena.play_game("othello", scripted(tmp_path, answer), "random", size=8)
    assert words in game.forfeit
    assert "status thinking" in game.output
    assert "set depth 12" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("game", "entry", "size", "words"),
    [
        ("hex", "nboard:cat", 8, "only Othello"),
        ("othello", "nboard:cat", 10, "for size 8"),
        ("othello", "nboard:", 8, "nboard: needs the command"),
        ("othello", "nboard:no-such-engine", 8, "nboard: no-such-engine is not found"),
        ("othello", "nboard:cat; cd no-such-folder", 8, "no-such-folder is not a folder"),
        pytest.param("othello", "nboard:cat", 8, "does not speak NBoard", marks=needs_linux),
    ],
)
def test_what_cannot_play_is_reported_before_any_game(game, entry, size, words):
    with pytest.raises(arena.EntryError, match=words):
        arena.tournament(game, ["random", entry], sizes=[size])
