"""Entries that are folders, or ready libraries."""

import pickle
import shutil
import subprocess
from pathlib import Path

import pytest

from challenge import arena
from challenge._games import GAMES
from challenge.arena._entries.specs import parse_entries
from tests.arena.support import (
    LIBC,
    STARTERS,
    c_entry,
    needs_cxx,
    needs_pascal,
    pascal_entry,
    play,
    python_entry,
)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def folder(name, files=None):
    Path(name).mkdir(parents=True, exist_ok=True)
    for file, text in (files or {}).items():
        Path(name, file).parent.mkdir(parents=True, exist_ok=True)
        Path(name, file).write_bytes(text.encode())
    return Path(name)


def names(*specs):
    return [entrant.name for entrant in parse_entries(GAMES["hex"], specs)]


@needs_cxx
def test_sources_in_c_and_cxx_with_data():
    files = {
        "include/shared.h": "int calls; int book_byte(void);",
        "src/book.c": f'{LIBC}#include "shared.h"\n#include "part.c"\n'
        'int book_byte(void) { calls++; return fgetc(fopen("book.bin", "rb")) + part(); }',
        "src/part.c": "int part(void) { return 0; }",
        "src/more.cpp": 'extern "C" int more() { return *new int(7); } int main() {}',
        "tests/test.c": '#include "../src/bot.c"\nint main() {}',
        "old/copy/bot.c": (STARTERS / "hex.c").read_text(),
        "book.bin": "\r\n",
    }
    deed = "return book_byte() == 13 && calls && more() == 7;"
    c_entry(folder("ann", files) / "src", deed, top='#include "shared.h"\nint main() {}')
    game = play("ann/")
    assert (game.first, game.forfeit) == ("ann", None)


def test_data_with_pascals_suffix_is_left_as_it_is():
    top = "import pickle; assert pickle.load(open('model.p', 'rb')) == 13"
    python_entry(folder("ann"), top=top)
    Path("ann/model.p").write_bytes(pickle.dumps(13))
    assert play("ann").forfeit is None


@needs_pascal
def test_units_in_pascal():
    unit = "unit Verdict; interface const yes = true; implementation end."
    pascal_entry(folder("ann", {"lib/My Verdict.p": unit}), "Hex := yes;", uses="uses Verdict;")
    assert play("ann").forfeit is None


@pytest.mark.parametrize(
    ("name", "place", "files", "top"),
    [
        ("ann", "src", {"src/helper.py": ""}, "import helper"),
        (
            "ann",
            ".",
            {"__init__.py": "", "helper.py": ""},
            "from . import helper; import ann.helper",
        ),
        ("A. Smith", ".", {"__init__.py": "from .bot import Hex", "x.py": ""}, "from . import x"),
        ("ann", "pack", {"pack/__init__.py": "", "pack/helper.py": ""}, "from pack import helper"),
    ],
)
def test_modules_and_packages(name, place, files, top):
    path = folder(name, files | {"book.txt": "1", "test_it.py": "from bot import Hex"})
    python_entry(path / place, "assert open('book.txt').read() == '1'", top=top)
    assert play(path).forfeit is None


def test_each_game_has_a_fresh_copy_that_is_not_the_entrys_data(entry_cache):
    path = folder("ann", {"run.sh": "#!/bin/sh\n", "book.txt": "", ".git/index": ""})
    (path / "run.sh").chmod(0o755)
    (path / "logs").mkdir()
    (path / "loop").symlink_to(".")
    deed = 'fopen("book.txt", "r") && fopen("logs/log", "wx") && !system("./run.sh")'
    c_entry(path, f"if (newGame) return {deed};")

    def run():
        return arena.tournament("hex", ["ann", "random"], sizes=[8], out="ann/results")

    result = run()
    assert result.tally("ann").forfeits == 0
    assert not [*(path / "logs").iterdir(), *entry_cache.rglob("game-*")]
    (path / ".git/index").write_text("changed")
    assert run().games == result.games
    (path / "book.txt").write_text("changed")
    with pytest.raises(ValueError, match="ann has changed"):
        run()


def test_a_traceback_names_the_original():
    file = python_entry(folder("ann"), "1 / 0")
    assert f'File "{Path(file).absolute()}"' in play("ann").output


def test_a_folder_travels_whole():
    python_entry(folder("ann", {"data/book.bin": "\r"}))
    (entry,) = parse_entries(GAMES["hex"], ["ann"]).values()
    shutil.rmtree("ann")
    pickle.loads(pickle.dumps(entry)).sources.write(Path("copy"))
    assert Path("copy/data/book.bin").read_bytes() == b"\r"


def test_names():
    for name in ("ann", "bob", "x/final", "y/final"):
        c_entry(folder(name))
    python_entry(folder("cy"))
    python_entry(Path("ann"), name="other.py")
    assert names("ann/bot.c", "bob/bot.c", "cy/bot.py") == ["ann", "bob", "cy"]
    assert names("ann/bot.c", "ann/other.py", "bob/") == ["bot", "other", "bob"]
    assert names("bob/bot.c", "bob/") == ["bot", "bob"]
    assert names("x/final", "y/final/") == ["x", "y"]
    assert names("bob/bot.c", "lost/bot.c") == ["bob", "lost"]


def test_a_folder_that_is_no_entry(monkeypatch):
    with pytest.raises(arena.EntryError, match="ann has no source file or library that defines"):
        play(folder("ann", {"notes.txt": "Hex"}))
    c_entry(Path("ann"))
    python_entry(Path("ann"))
    with pytest.raises(arena.EntryError, match=r"Hex in both bot\.c and bot\.py"):
        play("ann")
    monkeypatch.setattr("challenge.arena._entries.folders.MAX_BYTES", 100)
    with pytest.raises(arena.EntryError, match="holds at most"):
        play("ann")


def library(source, name, *options):
    include = f"-I{STARTERS.parents[1]}"
    subprocess.run(["cc", "-shared", "-fPIC", include, source, "-o", name, *options], check=True)
    return name


def test_a_library_plays_the_moves_of_its_source(game):
    source = STARTERS / f"{game.name}.c"
    built, ready = (
        arena.play_game(game.name, "random", f"bot={entry}", size=8)
        for entry in (source, library(source, "bot.so"))
    )
    assert (ready.forfeit, ready.moves) == (None, built.moves)


def test_a_library_in_a_folder_with_one_that_it_needs():
    folder("ann")
    Path("helper.c").write_text("int verdict(void) { return 1; }")
    library("helper.c", "ann/libhelper.so")
    source = c_entry(Path(), "return verdict();", top='#include "challenge.h"\nint verdict(void);')
    library(source, "ann/bot.so", "-Lann", "-lhelper")
    assert play("ann").forfeit is None
    with pytest.raises(arena.EntryError, match="exports no function Hex"):
        play("ann/libhelper.so")
    Path("text.so").write_text("no library")
    with pytest.raises(arena.EntryError, match="cannot be linked"):
        play("text.so")
