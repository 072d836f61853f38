"""Connect Four by the line: columns counted from 1, as in 4453.

A size such as 9x7x5 may come first, or stand above the games. A score may follow, as in Pascal
Pons's test sets. Columns may be set apart by commas or spaces, and must be on a board with more
than nine.
"""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, partial

from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import parse_size, size_text
from challenge._core.messages import excerpt
from challenge._core.types import Move, Side, Size
from challenge._games import GAMES
from challenge.records._faults import attempt
from challenge.records._header import Header, add_comment
from challenge.records._limits import check_length
from challenge.records._record import Record, SetUp, has_moves, is_legal
from challenge.records._source import Source
from challenge.records._table import Row, check_title, find_table
from challenge.records._text import data_lines

GAME = GAMES["connect4"]
_LINE = re.compile(
    r"(?:(?P<size>[0-9]{1,4}(?: ?[x×] ?[0-9]{1,4}){1,2})(?![0-9]):?)?(?P<moves>[-+−0-9\s,;\"']*)",
    re.IGNORECASE,
)
_NO_MOVES = '""'
"""An empty board's moves. Without them its size would be the next line's."""
_SAVED = re.compile(r"[1-7]+|[0-9]+x[0-9]+x[0-9]+(?: [0-9,]+)?")
"""A line as release 0.1.0 spelled it. There a size alone is an empty board."""
_CUT = re.compile(r"(.*[0-9])([ ,;]+)([-+−]?[0-9]{1,6})")


class _Last(Enum):
    """What the last number of a line is."""

    COLUMNS = 1  # 4 4 5 3; and 44 53, as no score is that high
    EITHER = 2  # 4 5: a score only if other lines of the file have one
    LIKELY_SCORE = 3  # 4453 2
    SCORE = 4  # 4453 -2


_Rows = Callable[[], Iterator[Row | ValueError]]
_SCORES = _Last.LIKELY_SCORE, _Last.SCORE


def recognises(source: Source) -> bool:
    """Othello's and Hex's lines have cells in them, or are a square size alone."""
    lines = [row.text for row in itertools.islice(_rows_of(source)(), 20) if isinstance(row, Row)]
    is_square_size = re.compile(r"([0-9]+) ?[x×] ?\1:?", re.IGNORECASE).fullmatch
    first = next((line for line in lines if not is_square_size(line)), "")
    # A spreadsheet may have made 4453.0 of the columns, which is for this reader to refuse.
    is_number = re.fullmatch(r"[0-9][0-9.]{3,}(?:E\+[0-9]+)?", first)
    return bool(first and (is_number or _LINE.fullmatch(first))) and not any(
        re.search(r"\b[a-z][0-9]{1,2} ?(?:[a-z][0-9]|swap)", line, re.IGNORECASE) for line in lines
    )


def read(source: Source) -> Iterator[Record | ValueError]:
    rows = _rows_of(source)

    @cache
    def gaps_before_scores() -> set[tuple[str, bool]]:
        lines = (each[1] for each in _lines(rows, source.size) if isinstance(each, tuple))
        return {(line.gap, line.is_even) for line in lines if line.last in _SCORES}

    def record_of(row: Row, line: _Line) -> Record:
        is_score = line.last in _SCORES or (
            line.last is _Last.EITHER and (line.gap, False) in gaps_before_scores()
        )
        if line.is_even and not is_score and (line.gap, True) in gaps_before_scores():
            raise ValueError(
                f"{excerpt(line.text)!r} may end in a column or, as other lines do, in a "
                "score: give every score a sign"
            )
        record = line.record(is_score=is_score)
        record.line, record.header = row.number, row.header
        add_comment(record.comments, 0, row.comment)
        return record

    is_first = True
    for each in _lines(rows, source.size):
        if isinstance(each, ValueError):
            yield each
            continue
        if is_first:
            check_title(source, each[1].board.size)
        is_first = False
        yield attempt(f"line {each[0].number}", record_of, *each)


def _rows_of(source: Source) -> _Rows:
    if table := find_table(source):
        return table.rows
    return lambda: itertools.starmap(Row, data_lines(source, has_moves))


def is_line(text: str) -> bool:
    return bool(_LINE.fullmatch(text.strip()))


def read_argument(text: str, size: Size | None) -> Record:
    """One game, which may have been typed, or copied from a file together with its score."""
    line = _Line(text, size)
    if line.last is _Last.LIKELY_SCORE:
        raise ValueError(
            f"{excerpt(text)!r} may end in a column or in a score: "
            "put a comma between all the columns, and leave out any score"
        )
    return line.record(is_score=line.last is _Last.SCORE)


def _lines(rows: _Rows, size: Size | None) -> Iterator[tuple[Row, _Line] | ValueError]:
    """A size alone is that of the lines below, or an empty board if none takes it."""
    heading = None
    are_boards = cache(partial(_sizes_are_boards, rows, size))
    for row in rows():
        if isinstance(row, ValueError):
            yield row
            continue
        line = attempt(f"line {row.number}", _Line, row.text, size)
        if isinstance(line, ValueError):
            yield line
            continue
        if heading and not line.has_size and not are_boards():
            size = heading[1].board.size
            line = _Line(row.text, size)
        elif heading:
            yield heading
        heading = None
        if line.is_size:
            heading = row, line
        else:
            yield row, line
    if heading:
        yield heading


def _sizes_are_boards(rows: _Rows, size: Size | None) -> bool:
    """Whether release 0.1.0 saved this text, as its spelling and then the rules tell."""

    def lines() -> Iterator[str]:
        return (row.text if isinstance(row, Row) else "" for row in rows())

    if not all(map(_SAVED.fullmatch, lines())):
        return False
    if not all(_is_legal(line, size) for line in lines() if line.isdigit()):
        return False
    first = next(row for row in rows() if isinstance(row, Row))
    # People too must write all three numbers, if it is not four to connect.
    if first.text.isdigit() or all(line.isdigit() or line.endswith("x4") for line in lines()):
        return True
    heading = ""
    for line, below in itertools.pairwise(itertools.chain(lines(), [""])):
        if not line.isdigit():
            heading = line
            if " " in line or not below.isdigit():
                return True
        elif not _is_legal(f"{heading} {line}", None):
            return True
    raise ValueError(
        f"line {first.number}: {first.text} may be the size of the games below it or an empty "
        f"board: write {first.text}: for the one, or {first.text} {_NO_MOVES} for the other"
    )


def _is_legal(line: str, size: Size | None) -> bool:
    try:
        return is_legal(_Line(line, size).record(is_score=False))
    except ValueError:
        return False


class _Line:
    """A line, cut before its last number."""

    def __init__(self, text: str, size: Size | None) -> None:
        match = _LINE.fullmatch(text.strip())
        if not match:
            raise ValueError(f"{excerpt(text)!r} is not a list of columns such as 4453")
        self.text = text
        self.has_size = bool(match["size"])
        self.is_size = self.has_size and not match["moves"].strip(",; \t")
        self.board = GAME.new_board(parse_size(match["size"]) if match["size"] else size)
        self.is_wide = self.board.shape[1] > 9
        numbers = " ".join(re.sub("[\"']", "", match["moves"]).split()).strip(",; ")
        cut = _CUT.fullmatch(numbers)
        self.head, gap, self.tail = cut.groups() if cut else (numbers, "", "")
        self.gap = gap.strip() or " "
        self.is_even = self.gap in self.head and (self.gap != " " or "," not in self.head)
        """Whether the last number is set apart just as the columns before it are."""
        self.last = self._judge_tail()

    def _judge_tail(self) -> _Last:
        if not self.tail:
            return _Last.COLUMNS
        if not self.tail.isdigit() or not int(self.tail):
            return _Last.SCORE
        if int(self.tail) > (math.prod(self.board.shape) + 1) // 2:
            return _Last.COLUMNS
        if self.head.isdigit() and not self.is_wide:
            return _Last.EITHER if len(self.head + self.tail) == 2 else _Last.LIKELY_SCORE
        stands_apart = self.gap == " " and "," in self.head and " " not in self.head
        return _Last.LIKELY_SCORE if stands_apart else _Last.COLUMNS

    def record(self, *, is_score: bool) -> Record:
        columns = self.head if is_score else f"{self.head} {self.tail}"
        if re.search("[-+−]", columns):
            raise ValueError(f"{excerpt(self.text)!r} has a sign among its columns")
        if is_score and self.is_even and self.tail == "0":
            raise ValueError(
                f"{excerpt(self.text)!r} ends in 0: columns count from 1, and a score here is +0"
            )
        *groups, last = map(len, re.findall("[0-9]+", columns) or [""])
        is_regular = len({*groups, last}) == 1 or (
            len({*groups}) == 1 and last < groups[0] and not re.search("[,;]", self.text)
        )
        if not (self.is_wide or is_regular):
            raise ValueError(
                f"it is unclear which numbers of {excerpt(self.text)!r} are the moves: "
                "put a header such as id,moves above them"
            )
        run = re.findall("[0-9]+" if self.is_wide else "[0-9]", columns)
        check_length(len(run), self.board.shape)
        return Record(GAME, self.board.size, GAME.notation.parse_move, run=run)


def position_record(size: Size, first: list[Move], second: list[Move], line: int) -> Record:
    """For the formats that have a position but no moves. The number of discs tells the turn."""
    if len(first) - len(second) not in (0, 1):
        raise ValueError(
            f"no game gives the first side {len(first)} discs and the second {len(second)}"
        )
    cells = dict.fromkeys(first, Side.FIRST) | dict.fromkeys(second, Side.SECOND)
    step = SetUp(cells, Side(len(first) - len(second)))
    return Record(GAME, size, GAME.notation.parse_move, steps=[step], line=line)


def write(board: BaseBoard, header: Header) -> str:
    if board.root() != GAME.new_board(board.size):
        raise ValueError("a list of columns cannot hold a set-up position: use SGF (.sgf)")
    names = [GAME.notation.format_move(move, board.size) for move in board.moves]
    moves = ("," if board.shape[1] > 9 else "").join(names)
    is_usual = moves and board.size == GAME.new_board().size
    return (moves if is_usual else f"{size_text(board.size)} {moves or _NO_MOVES}") + "\n"
