import json

import pytest

from challenge import arena


def contest(folder, scores, year=1997):
    """A finished contest in which each entry has this score."""
    field = [f"{name}=random" for name in scores]
    data = arena.tournament("hex", field, sizes=[8], gauntlet=True).to_json()
    left = dict(scores)
    for game in data["games"]:
        game["scores"] = [left.pop(game[side], 0) for side in ("first", "second")]
    folder.mkdir()
    header = {"format": 1, "started": f"{year}-02-01T00:00:00+00:00"}
    (folder / "contest.json").write_text(json.dumps(header | data["contest"]))
    (folder / "games.jsonl").write_text("\n".join(map(json.dumps, data["games"])))
    return folder


def points(folders):
    return {one.name: one.points for one in arena.rank_contestants(folders)}


def test_the_columns_points_with_ties_sharing_the_better_place(tmp_path):
    clear = contest(tmp_path / "clear", dict(zip("fedcba", range(6), strict=True)))
    assert points([clear, clear]) == {"a": 20, "b": 10, "c": 7, "d": 4, "e": 2, "f": 0}
    tied = contest(tmp_path / "tied", {"a": 1, "b": 5, "c": 5})
    assert points([tied]) == {"b": 20, "c": 20, "a": 7}
    assert arena.rank_contestants([clear, tied])[0] == arena.Contestant(
        name="b", points=30, bonus=0, contests=2, wins=1
    )


def test_only_the_latest_24_contests_count_with_their_bonuses(tmp_path):
    recent = [contest(tmp_path / str(year), {"a": 1, "b": 0}, year) for year in range(2000, 2024)]
    oldest = contest(tmp_path / "oldest", {"b": 1, "gone": 0}, 1999)
    arena.award_bonus(oldest, "b", "bug")
    arena.award_bonus(recent[0], "b", "bug")
    arena.award_bonus(recent[0], "A Reader", "suggestion")
    assert points([*recent, oldest]) == {"a": 480, "b": 242, "A Reader": 2}


def test_an_unfinished_contest_and_an_unknown_reason_are_refused(tmp_path):
    folder = contest(tmp_path / "one", {"a": 1, "b": 0})
    with pytest.raises(ValueError, match="for a bug or a suggestion"):
        arena.award_bonus(folder, "a", "style")
    (folder / "games.jsonl").unlink()
    with pytest.raises(ValueError, match="unfinished"):
        arena.rank_contestants([folder])
