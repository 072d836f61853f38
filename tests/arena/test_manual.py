"""The arena's pages show the starters as they are, and their commands run."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.arena.entries import STARTERS
from tests.support import ROOT

DOCS = ROOT / "docs"


@pytest.mark.parametrize("suffix", ["c", "pyx", "py"])
def test_the_manual_shows_the_starter(suffix):
    assert (STARTERS / f"hex.{suffix}").read_text() in (DOCS / "entries.md").read_text("utf-8")


@pytest.mark.parametrize("page", ["tournaments.md", "entries.md", "results.md"])
def test_the_commands_run(page, tmp_path):
    commands = re.findall(r"^\$ (.*)", (DOCS / page).read_text("utf-8"), re.MULTILINE)
    python = shlex.quote(sys.executable)
    prelude = [f'python() {{ {python} "$@"; }}', 'challenge() { python -m challenge "$@"; }']
    done = subprocess.run(
        ["sh", "-ec", "\n".join(prelude + commands)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "round robin is complete" in done.stdout
    assert "forfeit:" not in done.stdout
    assert "forfeits:" not in done.stdout
