"""Entries that are files: how they are found, built, cached and run."""

import shutil
from pathlib import Path

import pytest

from challenge import arena
from tests.arena.support import (
    SPARRING,
    STARTERS,
    c_entry,
    needs_32_bits,
    needs_cxx,
    play,
    python_entry,
)

# In the manner of 1997: no includes, statics, and a table of pointers laid out for 4 bytes each.
OLD_SOURCE = """\
/* © 1997 — “Old Faithful” */
#pragma mark Entry
static char **gRows;
static long gCalls, index, read;
inline long Elapsed(long since) { return TickCount() - since; }
main() { return 0; }
Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
            void *privStorage, Boolean newGame, Boolean playFirst) {
  long row, col, start = LMGetTicks(); // • a comment to the end of the line
  if (newGame != (gCalls++ == 0)) return FALSE;
  if (newGame) {
    gRows = privStorage;
    for (row = 0; row < boardSize; row++)
      gRows[row] = (char *)privStorage + 4 * boardSize + 64 * row;
    for (row = 0; row < boardSize; row++) memset(gRows[row], '.', boardSize);
    while (Elapsed(start) < 3);
  }
  if (oppRow >= 0) gRows[oppRow][oppCol] = 'o';
  for (row = 0; row < boardSize; row++)
    for (col = 0; col < boardSize; col++)
      if (gRows[row][col] == '.') {
        gRows[*moveRow = row][*moveCol = col] = 'x';
        return TRUE;
      }
  return false;
}
"""


@pytest.fixture
def old_entry(tmp_path):
    path = tmp_path / "Old Faithful.c"
    path.write_bytes(OLD_SOURCE.replace("\n", "\r").encode("mac_roman"))
    return path


@needs_32_bits
def test_a_source_from_1997_plays_unmodified_with_fresh_statics(old_entry):
    result = arena.tournament("hex", [f"c32:{old_entry}", "random"], sizes=[8], rounds=2, jobs=1)
    assert [game.forfeit for game in result.games] == [None] * 4
    assert 4 * 2 / 60 <= result.tally("Old Faithful").seconds <= 4 * 4 / 60


def test_a_64_bit_crash_suggests_c32(old_entry):
    assert "c32:Old Faithful.c" in play(old_entry).forfeit


def test_a_compiler_without_32_bits_says_what_to_install(tmp_path, monkeypatch):
    compiler = tmp_path / "cc64"
    compiler.write_text('#!/bin/sh\ncase "$*" in *-m32*) exit 1;; esac\nexec cc "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))
    with pytest.raises(arena.EntryError, match="apt install gcc-multilib"):
        play("c32:" + c_entry(tmp_path))


@needs_cxx
@pytest.mark.parametrize("name", ["bot.cp", "bot.cpp"])
def test_cxx_plays(tmp_path, name):
    top = "struct Note { bool made; Note() : made(true) {} } note;"
    assert play(c_entry(tmp_path, "return note.made;", top=top, name=name)).forfeit is None


@pytest.mark.parametrize(
    "top",
    [
        "typedef int Boolean;",
        "typedef enum { false, true } Boolean;",
        "enum { FALSE, TRUE };",
        "enum { VERBOSE = FALSE };\n#if 0\ntypedef char Boolean;\n#endif",
        "#include <stdbool.h>\n#define TRUE (1 == 1)",
        "long TickCount(void) { return 0; }",
        "/* typedef char Boolean; */ int write, time;",
        "#include <challenge.h>\n#include <challenge/challenge.h>",
    ],
)
def test_an_entry_may_declare_the_headers_names_itself(tmp_path, top):
    assert play(c_entry(tmp_path, "return true && TRUE;", top=top)).forfeit is None


@pytest.mark.parametrize("top", ["", "static int *nil;"])
def test_nil_is_supplied_to_a_source_that_lacks_it(tmp_path, top):
    deed = "return taken != nil;" if top else "return taken != nil && taken != NULL;"
    assert play(c_entry(tmp_path, deed, top=top)).forfeit is None


def test_an_entrys_warnings_are_not_the_referees(tmp_path, recwarn):
    assert play(python_entry(tmp_path, top=r"PATTERN = '\d'")).forfeit is None
    assert not [each for each in recwarn if "escape" in str(each.message)]


def test_the_starters_play_the_same_moves(game):
    games = [
        arena.play_game(game.name, STARTERS / f"{game.name}.{suffix}", "random", size=8)
        for suffix in ("c", "pyx", "py")
    ]
    assert [each.forfeit for each in games] == [None] * 3
    assert games[0].moves == games[1].moves == games[2].moves


@needs_32_bits
def test_a_move_of_one_number_from_32_bits():
    played = arena.play_game("connect4", "random", f"c32:{STARTERS / 'connect4.c'}")
    assert (played.forfeit, played.moves[1]) == (None, 3)


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("connect4.py", "True, moveCol", "True, 0, moveCol", "malformed answer"),
        ("connect4.py", "True, moveCol", "True, 7", "illegal move: 7"),
        ("connect4.c", "*moveCol = col;", "return true;", "without setting its move"),
    ],
)
def test_a_wrong_column_forfeits(tmp_path, file, old, new, reason):
    (tmp_path / file).write_text((STARTERS / file).read_text().replace(old, new))
    assert reason in arena.play_game("connect4", tmp_path / file, "random").forfeit


def test_the_othello_sparring_entry_beats_random():
    result = arena.tournament("othello", [SPARRING / "othello_mobility.c", "random"], sizes=[10])
    assert result.tally("othello_mobility").wins == 2


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bot.c", "int x;\nint y = oops;\n", r"(?s)does not compile.*bot\.c:2:.*oops"),
        ("bot.c", "int Othello;\n", r"bot\.c defines no function Hex$"),
        ("bot.pyx", "x = 1\ncdef oops y\n", r"(?s)does not compile.*bot\.pyx:2:.*oops"),
        ("bot.py", "x = 1\ndef (\n", r"(?s)SyntaxError.*line 2"),
        ("bot.py", "import no_such_module\n", "No module named 'no_such_module'"),
        ("bot.py", "def Othello(): pass\n", "defines no function Hex"),
    ],
)
def test_what_cannot_play_is_reported_before_any_game(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(arena.EntryError, match=message):
        arena.tournament("hex", ["random", "greedy", tmp_path / name], out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_undefined_function_is_reported_before_any_game(tmp_path):
    with pytest.raises(arena.EntryError, match="NewPtr"):
        play(c_entry(tmp_path, "NewPtr(5);"))


def test_a_build_is_reused_until_a_header_changes(tmp_path, entry_cache):
    (tmp_path / "src").mkdir()
    (tmp_path / "outer.h").write_text('#include "inner.h"\n')
    (tmp_path / "inner.h").write_text("#define VERDICT 1\n")
    entry = c_entry(tmp_path / "src", "return VERDICT;", top='#include "../outer.h"')
    assert play(entry).forfeit is None
    built = {path: path.stat().st_mtime_ns for path in entry_cache.rglob("*")}
    assert play(entry).forfeit is None
    assert {path: path.stat().st_mtime_ns for path in entry_cache.rglob("*")} == built
    (tmp_path / "inner.h").write_text("#define VERDICT 0\n")
    assert play(entry).forfeit == "called a legal move illegal"
    assert {path.name for path in (tmp_path / "src").iterdir()} == {"bot.c"}


@pytest.mark.parametrize("name", ["my bot.c", "a=b.c", "-o.c", "@bot.c", 'q"é.c', "-m=x y.py"])
def test_any_file_name_will_do(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STARTERS / f"hex{Path(name).suffix}", tmp_path / name)
    game = play(name)
    assert (game.first, game.forfeit) == (Path(name).stem, None)


def test_a_python_entry_finds_its_modules_its_data_and_the_package(tmp_path):
    (tmp_path / "book.txt").write_text("1")
    (tmp_path / "helper.py").write_text("BOOK = open(__file__[:-9] + 'book.txt').read()")
    entry = python_entry(tmp_path, "assert helper.BOOK == '1'", top="import helper, challenge")
    assert play(entry).forfeit is None


def test_editing_an_entry_does_not_change_a_running_contest(tmp_path):
    (tmp_path / "helper.py").write_text("")
    entry = python_entry(tmp_path, top="import helper")

    def edit(played, total):
        for name in ("bot.py", "helper.py"):
            (tmp_path / name).write_text("1 / 0")

    result = arena.tournament("hex", [entry, "random"], sizes=[8], progress=edit)
    assert result.tally("bot").forfeits == 0


def test_each_game_seeds_the_usual_random_numbers(tmp_path):
    in_c = c_entry(tmp_path, 'printf("%s %d", getenv("CHALLENGE_SEED"), rand()); return 0;')
    in_python = python_entry(
        tmp_path,
        "print(os.environ['CHALLENGE_SEED'], random.random() + hash('x')); return",
        top="import random",
    )
    for entry in (in_c, in_python):
        first, again, other = (play(entry, seed=seed) for seed in (1, 1, 2))
        assert first.output.split()[0] == str(first.seeds[0])
        assert first.output == again.output
        assert first.output.split()[1] != other.output.split()[1]


def test_numpys_global_generator_is_seeded(tmp_path):
    numpy = pytest.importorskip("numpy")
    game = play(python_entry(tmp_path, "print(numpy.random.rand()); return", top="import numpy"))
    assert float(game.output) == numpy.random.RandomState(game.seeds[0]).rand()
