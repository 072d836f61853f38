"""`challenge show`: draw the games of a record file, or convert them."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from challenge._cli._output import output_format, refuse_to_overwrite, warn
from challenge._cli._show_contest import is_contest, show_contest
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_label
from challenge._core.messages import printable
from challenge._games import GAMES
from challenge.records._faults import StrayTextError
from challenge.records._files import BY_SUFFIX, FORMATS, file_text
from challenge.records._formats import NAMES
from challenge.records._header import Header
from challenge.records._outcome import describe
from challenge.records._reading import Entry, check_game, entries, source_of
from challenge.records._source import Source
from challenge.records._text import write_text

HELP = "draw or convert a game record"
_BY_SUFFIX = {".svg": "svg"} | BY_SUFFIX


def _number_or_name(text: str) -> int | str:
    if re.fullmatch("-?[0-9]{1,18}", text):
        return int(text)
    if text.lower() not in GAMES:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number, or one of {', '.join(GAMES)}")
    return text.lower()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Draw the games of a record, or convert them."
    parser.add_argument(
        "file", metavar="FILE", help="a record, - for stdin, a link, moves, or a results folder"
    )
    parser.add_argument(
        "--game",
        type=_number_or_name,
        action="append",
        default=[],
        metavar="N|GAME",
        help="just game N, counting from 1; or which game it is, such as hex; or each in turn",
    )
    parser.add_argument(
        "--from",
        dest="input_format",
        choices=NAMES,
        metavar="FORMAT",
        help=f"the record's format: {', '.join(NAMES)} (default: by its content)",
    )
    parser.add_argument("--encoding", help="of a record that is not Unicode, such as cp949")
    parser.add_argument("--skip-bad", action="store_true", help="report a bad game, and go on")
    parser.add_argument("--move", type=int, metavar="N", help="stop after move N; 0 is the start")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument(
        "--format", choices=["text", "svg", *FORMATS], help="default: by --out's suffix, or text"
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
    chosen = {type(each): each for each in arguments.game}
    if is_contest(arguments.file):
        return show_contest(arguments.file, arguments.out, format, chosen.get(int), arguments.move)
    with source_of(
        arguments.file, game=chosen.get(str), encoding=arguments.encoding, may_be_typed=True
    ) as source:
        if source.folder or arguments.file == "-":
            refuse_to_overwrite(arguments.out, [arguments.file])
        selection = _Selection(source, arguments, chosen.get(int))
        if format == "text":
            parts = [(game.entry.number, _text(*game)) for game in selection]
            label = f"Game {{}} of {selection.count}: " if selection.count > 1 else ""
            text = "\n".join(label.format(number) + part for number, part in parts)
        elif format == "svg":
            games = iter(selection)
            text = next(games).board._repr_svg_() + "\n"
            if sum(1 for _ in games):
                raise ValueError(
                    f"{source.name} has {selection.count} games and SVG shows one: "
                    "choose it with --game"
                )
        else:
            name = source.name if arguments.out == "-" else arguments.out
            text = file_text(((game.board, game.header) for game in selection), format, name)
    write_text(arguments.out, text)
    return 0


class _Game(NamedTuple):
    entry: Entry
    board: BaseBoard
    header: Header
    move: int | None


class _Selection:
    """The games that the options ask for, one at a time."""

    def __init__(self, source: Source, arguments: argparse.Namespace, number: int | None) -> None:
        self._source, self._arguments, self._number = source, arguments, number
        self.count = 0
        """Of all the file's games, once they have been gone through."""

    def __iter__(self) -> Iterator[_Game]:
        name, has_any = self._source.name, False
        for entry in entries(self._source, self._arguments.input_format):
            is_stray = isinstance(entry, StrayTextError)
            self.count += not is_stray
            if self._number not in (None, self.count) and not is_stray:
                continue
            try:
                game = self._game(entry)
            except ValueError as error:
                if not self._arguments.skip_bad:
                    raise
                warn(f"skipped {error}")
            else:
                has_any = True
                yield game
        if self._number is not None and not 1 <= self._number <= self.count:
            raise ValueError(f"--game must be from 1 to {self.count} for {name}")
        if not has_any:
            raise ValueError(f"{name}: every game was skipped")

    def _game(self, entry: Entry | ValueError) -> _Game:
        if isinstance(entry, ValueError):
            raise entry
        check_game(entry)
        move = self._arguments.move
        if move is not None and not 0 <= move <= entry.record.move_count:
            raise ValueError(
                f"--move must be from 0 to {entry.record.move_count} "
                f"for game {entry.number} of {self._source.name}"
            )
        return _Game(entry, *entry.played(move), move)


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
