"""Going through the games of a record, one at a time."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_cells
from challenge._core.messages import errors_from, excerpt
from challenge._core.types import Size
from challenge._games import GAMES
from challenge.records import _hex_moves, _transcript
from challenge.records._faults import StrayTextError, are_several, placed
from challenge.records._formats import Format, choose, how_to_choose
from challenge.records._header import Header
from challenge.records._limits import check_counts
from challenge.records._links import LINK
from challenge.records._record import Record, is_legal
from challenge.records._source import Source, opened
from challenge.records._text import StrPath

OnError = Callable[[ValueError], object]

# Cells, columns, a position or a whole record. No suffix or folder fits this.
_TYPED_GAME = re.compile(
    r"(?=.*[0-9])(?:[a-z]{1,2}(?=[0-9])|[0-9]+\. |swap(?:-pieces|-sides)?|pa(?:ss)?|ps|resign"
    r"|[-+0-9\s,;:×])+|[-.*xo\s]{17}[^/]*|\s*[(\[{].*[)\]}]\s*",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class GameRecord:
    """A game, and what its record says of it. `read` gives these, and `save` takes them.

    Args:
        board: at the end of the game, with its moves.
        players: the first side's name and the second's.
        date: such as 2025-03-08 or 2025.
        result: as SGF writes it, with B for the first side: B+12, W+R, or 0 for a draw.
        event: the tournament.
        comments: by how many of `board.moves` come before each; 0 is the start.
        rules: what a Go record calls its rules, which may be "". None if it is our own.

    >>> from challenge import hex, records
    >>> game = records.GameRecord(hex.Board(9), players=("Ann", "Ben"), comments={0: "Not yet."})
    >>> records.save(game, "game.sgf")
    >>> list(records.read("game.sgf")) == [game]
    True
    """

    __module__ = "challenge.records"

    board: BaseBoard
    players: tuple[str, str] = ("", "")
    date: str = ""
    result: str = ""
    event: str = ""
    comments: Mapping[int, str] = field(default_factory=dict)
    rules: str | None = None


class Entry(NamedTuple):
    """A game that has been read but not yet played. Errors say which file and which game."""

    record: Record
    number: int
    source: Source
    format: Format
    is_one_of_several: bool

    def played(self, moves: int | None = None) -> tuple[BaseBoard, Header]:
        try:
            return self.record.played(moves)
        except ValueError as error:
            place, line = self.source.name, self.record.line
            if self.is_one_of_several:
                place += f": game {self.number}" + (f" (line {line})" if line else "")
            if self.number == 1:
                _suggest_hex(error, self.source, self.format)
            raise placed(place, error) from None


def _suggest_hex(error: ValueError, source: Source, format: Format) -> None:
    """A short list of Hex's moves may be taken for a transcript of Othello with a slip."""
    if source.game or format.read is not _transcript.read or source.file.closed:
        return
    with suppress(ValueError):
        first = next(_hex_moves.read(source), None)
        if isinstance(first, Record) and is_legal(first):
            error.args = (f"{error}. If it is Hex, {how_to_choose('hex')}",)


def load(
    path: StrPath,
    *,
    format: str | None = None,
    game: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    swap: bool = False,
) -> list[BaseBoard]:
    """Each game of a record file, played to the end of its main line.

    Args:
        path: the file, "-" for standard input, or a link to HexWorld or trmph.
        format: such as "sgf" or "wthor". By default the content tells.
        game: such as "hex", for content that fits several. A game of another kind is an error.
        encoding: of a file that is not Unicode and does not name its own, such as "cp949".
        on_error: is called with the error of each bad game, which is then skipped.
        swap: games of Hex have the swap rule, and so keep a swap among their moves.

    Raises:
        IllegalMoveError: a game has an illegal move; the message gives its number.
        ValueError: any other fault of the content.
        OSError: the file cannot be read.

    >>> import challenge, pathlib
    >>> _ = pathlib.Path("game.txt").write_text("f5d6")
    >>> challenge.load("game.txt")[0].moves
    [(4, 5), (5, 3)]
    """
    with source_of(path, game=game, encoding=encoding, swap=swap) as source:
        return [board for board, _ in played_games(source, format, on_error)]


def read(
    path: StrPath,
    *,
    format: str | None = None,
    game: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    swap: bool = False,
) -> Iterator[GameRecord]:
    """The games of a record file one at a time, with their players, dates, results and comments.

    Args:
        path, format, game, encoding, on_error, swap: as for `load`.

    Raises:
        IllegalMoveError, ValueError, OSError: as for `load`, when the fault is reached.

    >>> import challenge, pathlib
    >>> _ = pathlib.Path("game.sgf").write_text("(;GM[2]PB[Ann]PW[Ben];B[f5]C[As ever.])")
    >>> for each in challenge.records.read("game.sgf"):
    ...     print(each.players, each.board.moves, each.comments)
    ('Ann', 'Ben') [(4, 5)] {1: 'As ever.'}
    """
    with source_of(path, game=game, encoding=encoding, swap=swap) as source:
        for board, said in played_games(source, format, on_error):
            yield GameRecord(
                board,
                said.players,
                said.date,
                said.result,
                said.event,
                {**said.comments},
                said.rules,
            )


def played_games(
    source: Source, format: str | None, on_error: OnError | None = None
) -> Iterator[tuple[BaseBoard, Header]]:
    for entry in entries(source, format):
        try:
            if isinstance(entry, ValueError):
                raise entry
            if source.game:
                check_game(entry)
            game = entry.played()
        except ValueError as error:
            if on_error is None:
                raise
            on_error(error)
        else:
            yield game


def check_game(entry: Entry) -> None:
    found, wanted = entry.record.game, entry.source.game
    if wanted and found is not wanted:
        place = f": game {entry.number}" * entry.is_one_of_several
        raise ValueError(f"{entry.source.name}{place} holds {found.title}, not {wanted.title}")


def entries(source: Source, format: str | None = None) -> Iterator[Entry | ValueError]:
    """An error stands in the place of a game that cannot be read."""
    number = board_cells = set_up_cells = 0
    with errors_from(source.name):
        chosen = choose(source, format)
        is_several, records = are_several(chosen.read(source))
        for record in records:
            number += not isinstance(record, StrayTextError)
            if isinstance(record, ValueError):
                check_counts(number)
                if number == 1:
                    _suggest_hex(record, source, chosen)
                yield placed(source.name, record)
                continue
            if source.swap and record.game.conventions.swaps:
                record.options["swap"] = True
            size = record.size
            board_cells += size * size if isinstance(size, int) else size_cells(size)
            set_up_cells += record.set_up_cells if record.steps else 0
            check_counts(number, board_cells, set_up_cells)
            yield Entry(record, number, source, chosen, is_several or number > 1)
        if not number:
            raise ValueError("there is no game in it")


@contextmanager
def source_of(
    path: StrPath,
    *,
    game: str | None = None,
    size: Size | None = None,
    encoding: str | None = None,
    may_be_typed: bool = False,
    swap: bool = False,
) -> Iterator[Source]:
    """A file, or a link. On a command line, the game itself `may_be_typed` in place of a file."""
    if game is not None and game not in GAMES:
        raise ValueError(f"the game must be one of {', '.join(GAMES)}, not {game!r:.40}")
    content: AbstractContextManager[Source] = opened(path)
    if isinstance(path, str) and not os.path.exists(path):  # noqa: PTH110
        if LINK.search(path) or (may_be_typed and _TYPED_GAME.fullmatch(path)):
            content = nullcontext(Source(io.BytesIO(os.fsencode(path)), excerpt(path)))
        elif re.match("https?://", path):
            raise ValueError(
                f"{excerpt(path)}: nothing is fetched, and only the links of HexWorld and trmph "
                "hold their game: download the record first"
            )
    with content as source:
        source.game, source.size, source.encoding = GAMES.get(game or ""), size, encoding
        source.swap = swap
        yield source
