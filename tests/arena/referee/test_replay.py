"""`challenge replay` makes a stored game's calls again, and says where an entry fails."""

import shutil
import subprocess
from pathlib import Path

import pytest

from challenge import arena
from challenge._cli import main
from tests.arena.support import (
    STARTERS,
    c_entry,
    needs_linux,
    needs_pascal,
    pascal_entry,
    python_entry,
)

pytestmark = pytest.mark.unsanitized


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def replay(*words, status=0):
        assert main(["replay", str(tmp_path / "out"), "--game", "2", *words]) == status
        return "".join(capsys.readouterr())

    return replay


def contest(entry, **options):
    """Its second game, in which the entry moves second."""
    return arena.tournament("hex", [entry, "random"], sizes=[8], out="out", **options).games[1]


def line_of(file, text):
    lines = Path(file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def debugged(out, typed=""):
    command = out.splitlines()[-1].replace("gdb -q", "gdb -batch")
    done = subprocess.run(
        ["sh", "-c", f"{command} 2>&1"], input=typed, capture_output=True, text=True, check=False
    )
    return done.stdout


def test_the_same_calls_and_seed(replay, monkeypatch):
    deed = 'printf("%ld %ld %d %d\\n", oppRow, oppCol, newGame, rand());'
    contest(c_entry(Path(), deed), keep_output=True)
    kept = Path("out/output/2-second.txt").read_text().splitlines()
    monkeypatch.chdir("out")  # The entry is found from another folder, too.
    out = replay()
    assert [line[4:] for line in out.splitlines() if line.startswith("  | ")] == kept
    assert out.count("It made the same moves") == 2


@needs_linux
@pytest.mark.parametrize(
    ("deed", "failure"),
    [
        ("taken[1048576] = 1;", "crashed"),
        ("for (;;);", "ran out of time"),
    ],
)
def test_the_line_of_a_crash_in_c(replay, tmp_path, deed, failure):
    entry = c_entry(tmp_path, f"if (!newGame) {deed}")
    contest(entry, time_limit=0.05)
    out, place = replay("--debug"), f"{entry}:{line_of(entry, deed)}"
    assert f"At move 4 it {failure}" in out
    assert f"It stopped at {place}\n" in out
    if "taken" in deed and shutil.which("gdb"):
        assert f"bot.c:{line_of(entry, deed)}" in debugged(out)


@needs_linux
def test_the_line_in_another_file_of_a_folder(replay, tmp_path):
    Path("ann/src").mkdir(parents=True)
    Path("ann/src/think.c").write_text("int think(int n) {\n  return 100 / n;\n}")
    c_entry(Path("ann"), "int few[2]; few[boardSize / 4] = 0; think(newGame);")
    contest("ann")
    out = replay("--debug")
    assert "division by zero" in out
    assert f"the sanitizers found is at {tmp_path}/ann/bot.c:" in out
    assert "host.c" not in out
    assert f"It stopped at {tmp_path}/ann/src/think.c:2\n" in out


@needs_linux
@needs_pascal
def test_the_line_in_pascal(replay, tmp_path):
    entry = pascal_entry(
        tmp_path, "if not newGame then StatePtr(nil)^.taken[8 * boardSize, 1] := true;"
    )
    contest(entry)
    out = replay("--debug")
    assert "Range check error" in out
    assert f" at {entry}:{line_of(entry, '(nil)')}\n" in out


@needs_linux
@pytest.mark.match  # Its two builds take longer than all the other tests here.
def test_the_line_in_cython(replay, tmp_path):
    crash = "    (<State *><size_t>newGame).taken[1][1] = True\n    return True"
    Path("bot.pyx").write_text((STARTERS / "hex.pyx").read_text().replace("    return True", crash))
    contest("bot.pyx")
    assert f"It stopped at {tmp_path}/bot.pyx:{line_of('bot.pyx', 'size_t')}\n" in replay("--debug")


def test_a_traceback_and_pdb_then_the_mended_entry(replay):
    contest(python_entry(Path(), "secret = 'found' + 'it'; 1 / newGame"))
    out = replay("--debug")
    assert f'bot.py", line {line_of("bot.py", "secret")}' in out
    assert "At move 4 it raised ZeroDivisionError" in out
    assert "foundit" in debugged(out, "p secret\n")
    python_entry(Path(), "if newGame: row = col = 7")
    out = replay()
    assert "it has changed since" in out
    assert "At move 2 it chose h8, not " in out
    Path("bot.py").rename("moved.py")
    assert "add bot=ENTRY" in replay(status=2)
    assert "it chose h8" in replay("bot=moved.py")


def test_what_cannot_be_replayed(replay):
    contest(arena.Agent("mine", lambda board: board.legal_moves()[0]))
    assert "it was a function in the program" in replay()
    assert "has no game 3" in replay("--game", "3", status=2)
    assert "is not NAME=ENTRY" in replay("other=random", status=2)
