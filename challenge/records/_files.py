"""Which format a file is in, and loading and saving whole files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from challenge._core.board import BaseBoard
from challenge.records import _ggf, _sgf, _transcript
from challenge.records._record import Header, Record, game_of
from challenge.records._text import StrPath, decode, read_bytes, source_name, write_text


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable[[BaseBoard, Header], str]
    only_game: str | None = None


FORMATS = {
    "sgf": Format(".sgf", _sgf.write),
    "ggf": Format(".ggf", _ggf.write, "othello"),
    "obf": Format(".obf", _transcript.write_obf, "othello"),
    "transcript": Format(".txt", _transcript.write_transcript, "othello"),
}


def load(path: StrPath) -> list[BaseBoard]:
    """Each game of a record file, played to the end of its main line.

    The content tells the format. An illegal move raises IllegalMoveError, with its number;
    any other fault of the content raises ValueError.
    """
    file = RecordFile(path)
    return [file.replay(index) for index in range(len(file.records))]


def save(
    boards: BaseBoard | Iterable[BaseBoard], path: StrPath, *, format: str | None = None
) -> None:
    """Write one game or several. If that fails, an older file of this name stays as it was.

    `format` is "sgf", "ggf", "obf" or "transcript". By default the suffix tells: .ggf, .obf,
    .txt, and SGF for any other.
    """
    games = [boards] if isinstance(boards, BaseBoard) else list(boards)
    if not games:
        raise ValueError("there is no game to save")
    name = format_for(path) if format is None else format
    write_text(path, "".join(dumps(board, name, Header()) for board in games))


def format_for(path: StrPath) -> str:
    suffix = Path(path).suffix.lower()
    return next((name for name, each in FORMATS.items() if each.suffix == suffix), "sgf")


def dumps(board: BaseBoard, format: str, header: Header) -> str:
    if format not in FORMATS:
        raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    game, only_game = game_of(board).name, FORMATS[format].only_game
    if only_game not in (None, game):
        raise ValueError(f"the {format} format cannot hold {game.title()}: use SGF (.sgf)")
    return FORMATS[format].write(board, header)


class RecordFile:
    """The games of a file, read but not yet played. Errors say which file and which game."""

    def __init__(self, path: StrPath, data: bytes | None = None) -> None:
        """`data` is the content, if it has been read already."""
        self.name = source_name(path)
        data = read_bytes(path) if data is None else data
        with errors_from(self.name):
            text = decode(data, _sgf.declared_encodings(data))
            self.records = list(_reader(text)(text))
            if not self.records:
                raise ValueError("there is no game in it")

    def replay(self, index: int, moves: int | None = None) -> BaseBoard:
        record, place = self.records[index], self.name
        if len(self.records) > 1:
            place += f": game {index + 1}" + (f" (line {record.line})" if record.line else "")
        with errors_from(place):
            return record.replay(moves)


def _reader(text: str) -> Callable[[str], Iterator[Record]]:
    if _ggf.recognises(text):
        return _ggf.read
    return _sgf.read if _sgf.recognises(text) else _transcript.read


@contextmanager
def errors_from(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        error.args = (f"{place}: {error}",)
        raise
