"""Hex entries for tests. Each takes the first empty cell, and first does whatever it is given."""

import shlex
import shutil
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import pytest

from challenge import arena
from tests.support import ROOT

SPARRING = ROOT / "bench" / "sparring"
STARTERS = Path(arena.__file__).parent / "starters"
GTP_ENGINE = Path(__file__).with_name("gtp_engine.py")

_C = """\
{top}
Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
            void *privStorage, Boolean newGame, Boolean playFirst) {{
  char *taken = (char *)privStorage;
  long cell = 0;
  if (oppRow >= 0) taken[oppRow * boardSize + oppCol] = 1;
  while (taken[cell]) cell++;
  taken[cell] = 1;
  *moveRow = cell / boardSize;
  *moveCol = cell % boardSize;
  {deed}
  return 1;
}}
"""

_PYTHON = """\
import os, sys, time
{top}

def burn(seconds):
    start = time.thread_time()
    while time.thread_time() - start < seconds:
        pass

def Hex(boardSize, oppRow, oppCol, privStorage, newGame, playFirst):
    if oppRow >= 0:
        privStorage[oppRow * boardSize + oppCol] = 1
    cell = privStorage.index(0)
    privStorage[cell] = 1
    row, col = divmod(cell, boardSize)
{deed}
    return True, row, col
"""

LIBC = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "unistd"))


def c_entry(folder, deed="", *, top=LIBC, name="bot.c"):
    path = folder / name
    path.write_text(_C.format(top=top, deed=deed))
    return str(path)


def python_entry(folder, deed="", *, top="", name="bot.py"):
    path = folder / name
    deed = textwrap.indent(textwrap.dedent(deed), "    ")
    path.write_text(_PYTHON.format(top=textwrap.dedent(top), deed=deed))
    return str(path)


def pascal_entry(folder, deed="", *, uses="", name="bot.p"):
    path = folder / name
    text = (STARTERS / "hex.pas").read_text().replace("\ninterface\n", f"\ninterface {uses}\n")
    path.write_text(text.replace("  Hex := true;", f"  Hex := true; {deed}"))
    return str(path)


def gtp_entry(*options):
    return "gtp:" + shlex.join([sys.executable, "-S", str(GTP_ENGINE), *map(str, options)])


def play(entry, **options):
    """One game of Hex, with this entry first."""
    return arena.play_game("hex", entry, "random", size=8, **options)


def courses(result):
    return [(game.number, game.players, game.moves, game.winner) for game in result.games]


@cache
def _has_32_bit_compiler():
    probe = b"#include <errno.h>\nint main(void) { return 0; }"
    command = ["cc", "-m32", "-x", "c", "-", "-o", "/dev/null"]
    return subprocess.run(command, input=probe, capture_output=True, check=False).returncode == 0


needs_32_bits = pytest.mark.skipif(not _has_32_bit_compiler(), reason="needs gcc-multilib")
needs_cxx = pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can do this")
needs_pascal = pytest.mark.skipif(not shutil.which("fpc"), reason="needs Free Pascal")
