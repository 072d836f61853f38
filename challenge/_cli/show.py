"""`challenge show`: draw the games of a record file, or convert them."""

import argparse
from pathlib import Path

from challenge._cli._output import output_format
from challenge._cli._selection import Selection, add_selection, game_number, selected
from challenge._cli._show_contest import is_contest, show_contest
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_label
from challenge._core.messages import printable
from challenge.records._files import BY_SUFFIX, FORMATS, file_text
from challenge.records._header import Header
from challenge.records._outcome import describe
from challenge.records._reading import Entry
from challenge.records._text import write_text

HELP = "draw or convert a game record"
_BY_SUFFIX = {".svg": "svg"} | BY_SUFFIX | {".html": "html", ".htm": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Draw the games of a record, or convert them."
    parser.add_argument(
        "file", metavar="FILE", help="a record, - for stdin, a link, moves, or a results folder"
    )
    add_selection(parser)
    parser.add_argument("--move", type=int, metavar="N", help="stop after move N; 0 is the start")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument(
        "--format",
        choices=["text", "svg", "html", *FORMATS],
        help="default: by --out's suffix, or text",
    )
    formats.add_argument(
        "--svg", dest="format", action="store_const", const="svg", help="short for --format svg"
    )
    parser.add_argument("-o", "--out", default="-", metavar="FILE", help="write to this file")


def run(arguments: argparse.Namespace) -> int:
    format = output_format(arguments.out, arguments.format, _BY_SUFFIX)
    if format is None and (suffix := Path(arguments.out).suffix):
        raise ValueError(
            f"{arguments.out}: the suffix must be one of {', '.join(_BY_SUFFIX)}, "
            f"not {suffix}, unless --format is given"
        )
    format = format or "text"
    if is_contest(arguments.file):
        number = game_number(arguments)
        return show_contest(arguments.file, arguments.out, format, number, arguments.move)
    with selected(arguments) as selection:
        if format == "text":
            parts = [(game.entry.number, _text(*game)) for game in selection]
            label = f"Game {{}} of {selection.count}: " if selection.count > 1 else ""
            text = "\n".join(label.format(number) + part for number, part in parts)
        elif format == "svg":
            games = iter(selection)
            text = next(games).board._repr_svg_() + "\n"
            if sum(1 for _ in games):
                raise ValueError(
                    f"{selection.name} has {selection.count} games and SVG shows one: "
                    "choose it with --game"
                )
        elif format == "html":
            text = _page(selection)
        else:
            name = selection.name if arguments.out == "-" else arguments.out
            text = file_text(((game.board, game.header) for game in selection), format, name)
    write_text(arguments.out, text)
    return 0


def _page(selection: Selection) -> str:
    # Imported here, so that the other formats are written without the arena.
    from challenge._review.course import Course
    from challenge._review.page import page

    return page(
        [Course.of_record(each.entry.number, each.entry.record, each.move) for each in selection]
    )


def _text(entry: Entry, board: BaseBoard, header: Header, move: int | None) -> str:
    record = entry.record
    title = f"{record.game.title} {size_label(board.size)}"
    title += "".join(f", {name} {value:g}" for name, value in record.game.options_of(board).items())
    if any(header.players):
        title += ", " + " against ".join(printable(name) or "?" for name in header.players)
    title += "".join(f", {printable(each)}" for each in (header.event, header.date) if each)
    if count := record.move_count:
        title += f", after move {count if move is None else move} of {count}"
    comment = header.comments.get(len(board.moves), "").splitlines()
    lines = [
        title,
        str(board),
        describe(board, header),
        *(f"> {printable(line)}" for line in comment),
    ]
    return "\n".join(lines) + "\n"
