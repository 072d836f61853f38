import json

import pytest

from challenge._cli import main
from tests.arena.report.conftest import browser, page

__all__ = ["browser", "page"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command on a file with this content, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(content, *words, command="review", status=0):
        (tmp_path / "record").write_bytes(content.encode() if isinstance(content, str) else content)
        needs_limit = command == "review" and not {"--nodes", "--seconds"} & {*words}
        assert (
            main([command, "record", *map(str, words), *["--nodes", "60"] * needs_limit]) == status
        )
        printed = capsys.readouterr()
        assert not (printed.out if status else "")
        return printed.err if status else printed.out

    return run


@pytest.fixture
def rows(run):
    return lambda *words: [json.loads(line) for line in run(*words, "--json").splitlines()]
