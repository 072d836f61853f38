"""What `challenge report` writes, and where it will not."""

import csv
import json

import pytest

from challenge import arena
from challenge._cli import main
from challenge.arena._report.spreadsheet import table_csv
from tests.arena.support import python_entry


@pytest.fixture
def folder(tmp_path):
    arena.tournament("hex", ["greedy", "random"], sizes=[8], out=tmp_path / "r")
    arena.award_bonus(tmp_path / "r", "random", "bug")
    return tmp_path / "r"


@pytest.mark.parametrize("source", [".", "results.json"])
def test_no_file_of_a_results_folder_is_written_over(folder, source, capsys):
    before = {file: file.read_bytes() for file in folder.iterdir() if file.suffix != ".html"}
    assert len(before) == 6
    for file in before:
        link = folder.parent / f"{file.stem}.html"
        link.symlink_to(file)
        for out in (file, link):
            assert main(["report", str(folder / source), "-o", str(out)]) == 2
            assert str(out) in capsys.readouterr().err
    assert {file: file.read_bytes() for file in before} == before
    assert main(["report", str(folder), "-o", str(folder / "report.html")]) == 0


def test_csv_is_the_standings(folder):
    assert main(["report", str(folder), "-o", str(folder / "r.CSV")]) == 0
    rows = csv.DictReader((folder / "r.CSV").read_text().splitlines())
    read = [{key: x if key == "entry" else json.loads(x) for key, x in row.items()} for row in rows]
    assert read == arena.load(folder).to_json()["standings"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=1+1", "'=1+1"), (" @x", "' @x"), ("-2", "'-2"), ("a;+1", "a;'+1"), ('a-b, "c"',) * 2],
)
def test_a_name_is_no_formula(tmp_path, name, cell):
    python_entry(tmp_path, name=f"{name}.py")
    result = arena.tournament("hex", [tmp_path / f"{name}.py", "greedy"], sizes=[8])
    arena.write_report(result, tmp_path / "r.csv")
    rows = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    assert {row["entry"] for row in rows} == {cell, "greedy"}


def test_a_name_is_no_number_or_date():
    changed = ["007", "1e5", "3-4", "1.10", "mar1", "5 June", "9am", "TRUE", "123456789012"]
    kept = ["20451", "may", "e2", "marc1", "ann-2", "v1.10", "true1", "1" * 5000 + "x"]
    rows = csv.reader(table_csv([{"name": name} for name in changed + kept]).splitlines())
    assert [row[0] for row in rows] == ["name", *(f"'{name}" for name in changed), *kept]


def test_the_ranking_over_contests_as_csv(folder, capfd):
    arena.award_bonus(folder, "=cy", "bug")
    assert main(["standings", str(folder), "--csv"]) == 0
    assert capfd.readouterr().out.splitlines() == [
        "name,points,bonus,contests,wins",
        "greedy,20,0,1,1",
        "random,12,2,1,0",
        "'=cy,2,2,0,0",
    ]


def test_another_suffix_is_refused(folder, capsys):
    assert main(["report", str(folder), "-o", str(folder / "r.pdf")]) == 2
    assert "r.pdf: a report is an .html or a .csv file" in capsys.readouterr().err
    assert not (folder / "r.pdf").exists()


def test_a_damaged_game_is_told_with_its_file(folder, capsys):
    data = arena.load(folder).to_json()
    data["games"][0]["moves"] = [[0, 0], [0, 0]]
    (folder / "saved.json").write_text(json.dumps(data))
    assert main(["report", str(folder / "saved.json")]) == 2
    assert "saved.json: game 1" in capsys.readouterr().err
