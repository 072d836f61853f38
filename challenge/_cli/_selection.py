"""The options that choose games from a record, which `show` and `review` share."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from challenge._cli._output import refuse_to_overwrite, warn
from challenge._core.board.protocol import BaseBoard
from challenge._games import GAMES
from challenge.records._faults import StrayTextError
from challenge.records._formats import NAMES
from challenge.records._header import Header
from challenge.records._reading import Entry, check_game, entries, source_of
from challenge.records._source import Source


def _number_or_name(text: str) -> int | str:
    if re.fullmatch("-?[0-9]{1,18}", text):
        return int(text)
    if text.lower() not in GAMES:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number, or one of {', '.join(GAMES)}")
    return text.lower()


def add_selection(parser: argparse.ArgumentParser) -> None:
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


def game_number(arguments: argparse.Namespace) -> int | None:
    return next((each for each in reversed(arguments.game) if isinstance(each, int)), None)


class Selected(NamedTuple):
    entry: Entry
    board: BaseBoard
    header: Header
    move: int | None


class Selection:
    """The games that the options ask for, one at a time."""

    def __init__(self, source: Source, arguments: argparse.Namespace) -> None:
        self._source, self._arguments = source, arguments
        self._number = game_number(arguments)
        self.name = source.name
        self.count = 0
        """Of all the file's games, once they have been gone through."""

    def __iter__(self) -> Iterator[Selected]:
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

    def _game(self, entry: Entry | ValueError) -> Selected:
        if isinstance(entry, ValueError):
            raise entry
        check_game(entry)
        move = getattr(self._arguments, "move", None)
        if move is not None and not 0 <= move <= entry.record.move_count:
            raise ValueError(
                f"--move must be from 0 to {entry.record.move_count} "
                f"for game {entry.number} of {self._source.name}"
            )
        return Selected(entry, *entry.played(move), move)


@contextmanager
def selected(arguments: argparse.Namespace, *, swap: bool = False) -> Iterator[Selection]:
    name = next((each for each in reversed(arguments.game) if isinstance(each, str)), None)
    with source_of(
        arguments.file, game=name, encoding=arguments.encoding, may_be_typed=True, swap=swap
    ) as source:
        if arguments.out and (source.folder or arguments.file == "-"):
            refuse_to_overwrite(arguments.out, [arguments.file])
        yield Selection(source, arguments)
