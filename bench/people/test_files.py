"""Reading records and writing the report, for 1,000 random games of 8x8 Othello."""

import pytest

import challenge
from challenge.arena import tournament, write_report


@pytest.fixture(scope="module")
def result():
    return tournament("othello", ["a=random", "b=random"], sizes=[8], rounds=500, jobs=1)


@pytest.mark.benchmark(group="load 1,000 games")
@pytest.mark.parametrize("suffix", [".sgf", ".ggf", ".txt"])
def test_load(benchmark, result, tmp_path, suffix):
    boards = [challenge.othello.Board() for _ in result.games]
    for board, game in zip(boards, result.games, strict=True):
        for move in game.moves:
            board.push(move)
    path = tmp_path / f"games{suffix}"
    challenge.save(boards, path)
    assert benchmark.pedantic(challenge.load, (path,), rounds=3) == boards


@pytest.mark.benchmark(group="report of 1,000 games")
def test_report(benchmark, result, tmp_path):
    path = tmp_path / "report.html"
    benchmark.pedantic(write_report, (result, path), rounds=3)
    benchmark.extra_info["bytes"] = path.stat().st_size
    assert path.read_text().count('"replay":') == len(result.games)
