"""The solvers' threads under ThreadSanitizer: `pytest bench/release/test_races.py -m match`."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT
from tests.translation import c_source, needs_gnu_tools

pytestmark = [pytest.mark.match, needs_gnu_tools]

SOLVES = {
    "othello": """
from tests.othello.positions import ending
boards, endless = [ending(8, 17, seed) for seed in range(2)], ending(8, 36, 0)
""",
    "connect4": """
two_words = game.Board.from_moves("4631198163817425572875463", 9, 7)
boards, endless = [game.Board(6, 5), two_words], game.Board(9, 7)
""",
}
SCRIPT = """
import contextlib
from challenge import MEGABYTE, {problem} as game
{boards}
for board in boards:
    game.solve(board, storage=bytearray(MEGABYTE), threads=4)
with contextlib.suppress(TimeoutError):
    game.solve(endless, storage=bytearray(MEGABYTE), threads=4, seconds=1, progress=id)
"""


@pytest.mark.parametrize("problem", SOLVES)
def test_no_data_race(problem, tmp_path):
    """In a copy of the package, in which this problem's module is instrumented."""
    source, flags = c_source(problem)
    shutil.copytree(ROOT / "challenge", tmp_path / "challenge")
    module = tmp_path / "challenge" / problem / f"_module{sysconfig.get_config_var('EXT_SUFFIX')}"
    build = ["gcc", "-w", "-shared", "-fPIC", "-g1", "-fsanitize=thread", *flags, "-xc", "-"]
    subprocess.run([*build, "-o", module], input=source, text=True, check=True)
    library = subprocess.check_output(["gcc", "-print-file-name=libtsan.so"], text=True).strip()
    variables = {"LD_PRELOAD": library, "CHALLENGE_KERNEL": "portable", "PYTHONPATH": str(ROOT)}
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(problem=problem, boards=SOLVES[problem])],
        cwd=tmp_path,
        env=os.environ | variables | {"TSAN_OPTIONS": "verbosity=1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Running under ThreadSanitizer" in run.stderr
    assert run.returncode == 0, run.stderr
