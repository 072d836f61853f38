"""Saving whole files, and the files that a game is loaded from and may be saved over."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_cells
from challenge._core.messages import UNREADABLE, errors_from
from challenge._core.types import Side
from challenge._games import GAMES
from challenge.records import _text
from challenge.records._formats import LISTS, TABLE, choose
from challenge.records._header import NO_HEADER, Header
from challenge.records._limits import check_counts
from challenge.records._reading import Entry, GameRecord, entries, source_of
from challenge.records._record import game_of
from challenge.records._text import StrPath, write_text

WOULD_LOSE = (
    "has names, comments, moves, rules or other content that would be lost: save under another name"
)


@dataclass(frozen=True)
class Output:
    """A format that can be written."""

    suffix: str | None
    writers: Mapping[str, Callable[[BaseBoard, Header], str]]
    """For each game that it can hold."""


def _output(name: str) -> Output:
    rows = [each for each in TABLE if each.name == name]
    writers = {game: row.write for row in rows for game in GAMES if row.write and row.holds(game)}
    return Output(rows[0].suffix, writers)


FORMATS = {name: _output(name) for name in ("sgf", "ggf", "obf", "transcript", "link")}
BY_SUFFIX = {each.suffix: name for name, each in FORMATS.items() if each.suffix}


def save(
    boards: BaseBoard | GameRecord | Iterable[BaseBoard | GameRecord],
    path: StrPath,
    *,
    format: str | None = None,
) -> None:
    """Write one game or several. If that fails, an older file of this name stays as it was.

    Args:
        boards: a board or a `GameRecord`, or several.
        path: the file, or "-" for standard output.
        format: "sgf", "ggf", "obf", "transcript" or "link". By default the suffix tells: .sgf or
            none, .ggf, .obf or .txt.

    Raises:
        ValueError: there is no game, or more than `load` would read; the format or suffix is
            unknown, or cannot hold these games; a comment is on a move that is not there.
        OSError: the file cannot be written.

    >>> import challenge
    >>> challenge.save(challenge.hex.Board(9), "empty.sgf")
    >>> challenge.load("empty.sgf")
    [<challenge.hex.Board 9x9 after 0 moves>]
    """
    games = [boards] if isinstance(boards, BaseBoard | GameRecord) else boards
    name = os.fspath(path)
    with errors_from(name):
        format = format or format_for(path)
    write_text(path, file_text(map(_with_header, games), format, name))


def _with_header(game: BaseBoard | GameRecord) -> tuple[BaseBoard, Header]:
    if not isinstance(game, GameRecord):
        return game, NO_HEADER
    header = Header(game.players, game.result, game.rules, game.date, game.event, game.comments)
    return game.board, header


def format_for(path: StrPath) -> str:
    suffix = Path(path).suffix.lower() or ".sgf"
    if suffix not in BY_SUFFIX:
        raise ValueError(f"a record's suffix is one of {', '.join(BY_SUFFIX)}, not {suffix}")
    return BY_SUFFIX[suffix]


def file_text(games: Iterable[tuple[BaseBoard, Header]], format: str, name: str = "") -> str:
    """What is saved must load again, so the limits are those of reading.

    `name` goes before the errors of writing, but not before those of getting the games.
    """
    parts: list[str] = []
    length = cells = set_up_cells = 0
    for board, header in games:
        with errors_from(name) if name else nullcontext():
            parts.append(dumps(board, format, header))
            length += len(parts[-1].encode(errors="replace"))
            if length > _text.MAX_BYTES:
                raise ValueError(
                    f"it would be larger than {_text.MAX_BYTES >> 20} MB; split it first"
                )
            cells += size_cells(board.size)
            set_up_cells += _set_up_cells(board, format)
            check_counts(len(parts), cells, set_up_cells)
    if not parts:
        raise ValueError(f"{name}: " * bool(name) + "there is no game to save")
    return "".join(parts)


def _set_up_cells(board: BaseBoard, format: str) -> int:
    """No fewer than the reader will count."""
    start = board if format == "obf" else board.root()
    usual = game_of(board).new_board(board.size)
    if start._setup() == usual._setup():
        return 0
    if format != "sgf":
        return size_cells(board.size)
    return len({cell for each in (start, usual) for side in Side for cell in each.cells(side)})


def dumps(board: BaseBoard, format: str, header: Header) -> str:
    if format not in FORMATS:
        raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    game, writers = game_of(board), FORMATS[format].writers
    places = range(len(board.moves) + 1)
    for place in header.comments:
        if place not in places:
            raise ValueError(f"a comment's key must be from 0 to {places[-1]}, not {place!r:.40}")
    if game.name not in writers:
        raise ValueError(f"the {format} format cannot hold {game.title}: use SGF (.sgf)")
    return writers[game.name](board, header)


class RecordFile:
    """All the games of a file, read but not yet played."""

    def __init__(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        game: str | None = None,
        may_be_typed: bool = False,
        swap: bool = False,
    ) -> None:
        """Without a `format`, `game` is only for content that leaves it open, and may be wrong."""
        self._entries: list[Entry] = []
        with source_of(path, game=game, may_be_typed=may_be_typed, swap=swap) as source:
            with errors_from(source.name):
                is_list = game and format is None and choose(source) in LISTS
                if is_list and sum(each.recognises(source) for each in LISTS) == 1:
                    source.game = None
            for entry in entries(source, format):
                if isinstance(entry, ValueError):
                    raise entry
                self._entries.append(entry)
            self.name = source.name
            self.records = [entry.record for entry in self._entries]
            self._format = self._entries[0].format
            is_replaceable = self._format.write and len(self.records) == 1
            self._text = "".join(source.blocks()) if is_replaceable else UNREADABLE

    def replay(self, index: int, moves: int | None = None) -> BaseBoard:
        return self._entries[index].played(moves)[0]

    def is_only(self, board: BaseBoard, header: Header, format: str) -> bool:
        """Whether this game, with its names and result, is all that is in the file."""
        if UNREADABLE in self._text or (format == "obf" and board.moves):
            return False
        # Names and a result need SGF, or the format that they came in.
        if format != "sgf" and self._format.name in ("sgf", "ggf", "link"):
            if format != self._format.name:
                return False
        elif self.records[0].is_bare:
            return True
        found, kept = _letters(self._text), Header(header.players, header.result, header.rules)
        for each in FORMATS:
            with suppress(ValueError):
                if _letters(dumps(board, each, kept)) == found:
                    return True
        return False


def _letters(text: str) -> str:
    return re.sub(r'[\s,;"]|pass|(?<=ap\[challenge:)[\w.]+', "", text.lower())
