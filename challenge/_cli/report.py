"""`challenge report`: a tournament's results as one HTML file."""

from __future__ import annotations

import argparse
from pathlib import Path


def add_parser(
    subparsers: argparse._SubParsersAction[argparse.ArgumentParser],
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "report",
        help="write a tournament's HTML report",
        description="Write the HTML report of a tournament, finished or not.",
    )
    parser.add_argument("results", metavar="DIR", help="a results folder, or a file from --json")
    parser.add_argument(
        "-o", "--out", metavar="FILE", help="default: DIR/report.html; - is standard output"
    )
    return parser


def run(arguments: argparse.Namespace) -> int:
    # Imported here, so that the other commands start without the arena.
    from challenge.arena import load, write_report
    from challenge.arena._folder import CONTEST, GAMES, REPORT, RESULTS

    source = Path(arguments.results)
    result = load(source)
    if source.is_dir():
        inputs, default = [source / name for name in (CONTEST, GAMES, RESULTS)], source / REPORT
    else:
        inputs, default = [source], source.with_suffix(".html")
    out = arguments.out or default
    if Path(out).resolve() in map(Path.resolve, inputs):
        raise ValueError(f"{out} holds the results: give --out another name")
    write_report(result, out)
    if out != "-":
        print(f"Wrote {out}")
    return 0
