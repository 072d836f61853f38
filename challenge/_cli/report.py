"""`challenge report`: a tournament's results as one HTML file, or its standings as CSV."""

import argparse
from pathlib import Path

from challenge._cli._output import refuse_to_overwrite

HELP = "write a tournament's HTML report"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write the HTML report of a tournament, finished or not."
    parser.add_argument("results", metavar="DIR", help="a results folder, or a file from --json")
    parser.add_argument(
        "-o",
        "--out",
        metavar="FILE",
        help="an .html file, or .csv for the standings (default: DIR/report.html; - prints it)",
    )


def run(arguments: argparse.Namespace) -> int:
    # Imported here, so that the other commands start without the arena.
    from challenge.arena import load
    from challenge.arena._report.page import renderer
    from challenge.arena._results.folder import REPORT, data_files
    from challenge.arena._stored import reading
    from challenge.records._text import write_text

    source = Path(arguments.results)
    result = load(source)
    out = arguments.out or (source / REPORT if source.is_dir() else source.with_suffix(".html"))
    refuse_to_overwrite(out, data_files(source))
    render = renderer(out)
    with reading(source):  # Only now are the games' moves played through.
        text = render(result)
    write_text(out, text)
    if out != "-":
        print(f"Wrote {out}")
    return 0
