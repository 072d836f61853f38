"""`challenge standings`: rank contestants over many contests, as the column did."""

import argparse
import json
from dataclasses import asdict

HELP = "rank contestants over their last 24 contests"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Give 20, 10, 7, 4 and 2 points for the first places of the last 24 contests."
    )
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a results folder")
    parser.set_defaults(trailing="folders")
    parser.add_argument(
        "--bonus",
        nargs=2,
        metavar=("NAME", "REASON"),
        help="first record 2 points in the last DIR, for a `bug` found or a `suggestion` used",
    )
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print the ranking as JSON")
    formats.add_argument("--csv", action="store_true", help="print the ranking as CSV")


def run(arguments: argparse.Namespace) -> int:
    from challenge._cli import _tables
    from challenge.arena import award_bonus, load, rank_contestants
    from challenge.arena._report.spreadsheet import table_csv
    from challenge.arena._stored import FORMAT
    from challenge.records._text import write_text

    # Read first in any case, so that a command that fails has recorded nothing.
    ranking = rank_contestants(arguments.folders)
    if arguments.bonus:
        name = arguments.bonus[0].strip()
        names = sorted({entry for folder in arguments.folders for entry in load(folder).entries})
        if name not in names:
            raise ValueError(
                f"--bonus: {name!r} played in none of these contests, "
                f"whose entries are {', '.join(map(repr, names)):.500}"
            )
        award_bonus(arguments.folders[-1], *arguments.bonus)
        ranking = rank_contestants(arguments.folders)
    if arguments.json:
        print(json.dumps({"format": FORMAT, "contestants": [asdict(line) for line in ranking]}))
    elif arguments.csv:
        write_text("-", table_csv([asdict(line) for line in ranking]))
    else:
        _tables.print_ranking(ranking)
    return 0
