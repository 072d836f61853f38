"""`challenge show` on a contest."""

import json
import re

import pytest
from sgfmill import sgf_grammar

import challenge
from challenge import arena
from challenge._cli import main
from tests.arena.report.support import edited, played


def show(source, *options):
    return main(["show", str(source), *map(str, options)])


def saved(result, folder):
    (folder / "saved.json").write_text(json.dumps(result.to_json()))
    return folder / "saved.json"


def roots(path):
    """By another's parser."""
    return [
        {
            tag: sgf_grammar.text_value(values[0]).decode()
            for tag, values in tree.sequence[0].items()
        }
        for tree in sgf_grammar.parse_sgf_collection(path.read_bytes())
    ]


@pytest.fixture
def folder(tmp_path):
    for field in (["ann=greedy", "bob=random"], ["ann=greedy", "bob=greedy"]):
        arena.tournament("hex", field, sizes=[8], out=tmp_path / "r", replace=True)
    return tmp_path / "r"


def test_sgf_has_the_moves_the_names_and_the_referees_results(tmp_path, game):
    result, out = played(game.name), tmp_path / "games.sgf"
    assert show(saved(result, tmp_path), "-o", out) == 0
    for each, root, board in zip(result.games, roots(out), challenge.load(out), strict=True):
        assert (tuple(board.moves), (root["PB"], root["PW"])) == (each.moves, each.players)
        count = game.count(board)
        margin = f"{abs(count[0] - count[1]):g}" if count else ""
        assert root["RE"] == ("0" if each.winner is None else f"{'BW'[each.winner]}+{margin}")


def test_an_end_that_the_board_does_not_show(tmp_path):
    def cut_short(data):
        ends = {"forfeit": "crashed"}, {"forfeit": "ran out of time: 1 s"}, {"resigned": True}
        for each, end in zip(data["games"], ends, strict=False):
            each |= end | {"winner": "second", "moves": each["moves"][:2]}
        data |= json.loads(json.dumps(data).replace('"ann"', json.dumps("a]\\;é")))

    source = saved(edited(played("othello"), cut_short), tmp_path)
    assert [show(source, "-o", tmp_path / name) for name in ("a.sgf", "a.ggf")] == [0, 0]
    found = roots(tmp_path / "a.sgf")
    assert [root["RE"] for root in found[:3]] == ["W+F", "W+T", "W+R"]
    assert found[0]["PB"] == "a]\\;é"
    assert (found[1]["EV"], len(found[1]["DT"])) == ("Othello tournament, round 1, game 2", 10)
    assert "ben forfeits: ran out of time" in (tmp_path / "a.sgf").read_text("utf-8")
    ggf = (tmp_path / "a.ggf").read_text("utf-8")
    assert re.findall(r"RE\[(.*?)\]", ggf)[:3] == ["-64.000:r", "-64.000:t", "-64.000:r"]
    assert ggf.count("PW[ben]") == 4
    assert challenge.load(tmp_path / "a.ggf") == challenge.load(tmp_path / "a.sgf")


def test_a_game_is_chosen_by_its_number_in_the_contest(folder, capfd):
    assert show(folder, "--game", 4) == 0
    lines = capfd.readouterr().out.splitlines()
    assert lines[0].startswith("Game 4: Hex 8x8, bob against ann, after move")
    assert re.fullmatch(r"B\+: bob wins\.|W\+: ann wins\.", lines[-1])
    assert show(folder / "replaced-1.json", "--game", 1, "--move", 3, "-o", folder / "1.sgf") == 0
    assert "RE" not in roots(folder / "1.sgf")[0]
    assert len(challenge.load(folder / "1.sgf")[0].moves) == 3
    assert show(folder, "--game", 3, "--svg") == 0
    assert capfd.readouterr().out.startswith("<svg")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--game", "1"], "has no game 1"),
        (["--move", "99"], "--move must be from 0 to"),
        (["--svg"], "SVG shows one"),
        (["-o", "games.ggf"], "cannot hold Hex"),
        (["-o", "lock"], "is an input"),
    ],
)
def test_what_is_refused(folder, monkeypatch, capsys, options, words):
    monkeypatch.chdir(folder)
    assert show(".", *options) == 2
    assert words in capsys.readouterr().err


def test_a_folder_without_results_and_a_damaged_game(tmp_path, capsys):
    assert show(tmp_path) == 2
    assert "is not a results folder" in capsys.readouterr().err
    result = edited(played("hex"), lambda data: data["games"][2].update(moves=[[0, 0], [0, 0]]))
    assert show(saved(result, tmp_path)) == 2
    assert "saved.json: game 3 of the results is damaged" in capsys.readouterr().err
