"""An Othello board drawn in text, as Edax, GGS and this package print it and as people type it.

Rows may have numbers, and remarks to the right of those. GGS also has a board on one line.

      a b c d               [4 ---- -O*- -*O- ---- *]
    1 . . . .
    2 . O X .
    3 . X O .
    4 . . . .
    Black to move
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from challenge._core.board.notation import column_name
from challenge._core.messages import excerpt
from challenge._core.types import PASS
from challenge._games import GAMES
from challenge.othello import Board
from challenge.records._faults import attempt
from challenge.records._limits import check_length
from challenge.records._record import Record, SetUp, shared_play
from challenge.records._source import Source
from challenge.records._transcript import MOVE, parse_move

_BLACK, _WHITE, _EMPTY = "Xx*Bb●⚫", "OoWw○◯⚪", "-._·"
_AS_OBF = str.maketrans(
    dict.fromkeys(_BLACK, "X") | dict.fromkeys(_WHITE, "O") | dict.fromkeys(_EMPTY, "-")
)
_SQUARE = f"[{re.escape(_BLACK + _WHITE + _EMPTY)}]"
_ROW = re.compile(
    rf"[\s|]*(?:([0-9]{{1,2}})[:)]?[\s|]*)?((?:{_SQUARE}[ \t|,]{{0,3}}){{3,64}}{_SQUARE})"
    r"(?:[\s|;]*$|[\s|]*[0-9]{1,2}(?![^\s|])|\s(?=\s*\w+(?:'s)? (?:to |turn|move)))"
)
_ONE_LINE = re.compile(r"(?:(?:BO)?\[\s*)?([0-9]{1,2})\s+((?:[-*Oo]+\s+){4,64}[*Oo])\s*\]?")
_SIDE = rf"(?<![\w*])(black|white|[{_BLACK}{_WHITE}])(?![\w*])"
_TURN = re.compile(
    rf"{_SIDE}(?: ?\(.\))?(?:['\u2019]s)?(?: is)? (?:to (?:move|play)|turn|move|must pass)\b"
    rf"|\b(?:to move|to play|turn|next|side)\s*[:=]\s*{_SIDE}|^{_SIDE}\s*;?$",
    re.IGNORECASE,
)
_MOVES = re.compile(rf"(?:(?:{MOVE})[\s,]*)+", re.IGNORECASE)


_LIKE_MOVES = re.compile(r"(?:[0-9]+\W+)?[a-z][0-9]{1,2}[\s,]*[a-z][0-9]", re.IGNORECASE)
_LONGEST_LINE = 400

_Row = tuple[str | None, str]
"""Its number, and its squares as in OBF."""


@dataclass
class _Drawing:
    line: int = 0
    rows: list[_Row] = field(default_factory=list)
    columns: str = ""
    turns: set[str] = field(default_factory=set)
    moves: list[str] = field(default_factory=list)
    unread: str = ""
    """A line that stands among the rows, or is too like moves to be skipped."""

    @property
    def is_whole(self) -> bool:
        return bool(self.rows) and len(self.rows) >= len(self.rows[0][1])


def recognises(source: Source) -> bool:
    lines = [_plain(line) for line in source.head.split("\n", 200)[:200] if line.strip()]
    squares = (row[1] for row in map(_row, lines) if row)
    runs = ([*run] for _, run in itertools.groupby(squares, len))
    # An OBF position has an odd number of symbols, and a title's rule has no discs.
    has_rows = any(run[2:] and len(run[0]) % 2 == 0 and "".join(run).strip("-") for run in runs)
    return has_rows or any(map(_ONE_LINE.fullmatch, lines[:10]))


def read(source: Source) -> Iterator[Record | ValueError]:
    for drawing in _drawings(source):
        yield attempt(f"line {drawing.line}", _record, drawing)


def _plain(line: str) -> str:
    """A web page has fixed spaces, and marks that make an emoji of a disc."""
    return line.replace("\xa0", " ").replace("\ufe0f", "").strip()


def _row(line: str) -> _Row | None:
    match = _ROW.match(line[:_LONGEST_LINE])
    return (match[1], re.sub(r"[\s|,]", "", match[2]).translate(_AS_OBF)) if match else None


def _drawings(source: Source) -> Iterator[_Drawing]:
    """What is said between two boards is of the first, unless that has its side to move."""
    drawing, following = _Drawing(), _Drawing()
    for number, line in enumerate(map(_plain, source), 1):
        if _was_underline(drawing, line):
            drawing.line, drawing.rows = 0, []
        rows, turns = _rows_and_turns(line, drawing)
        if rows and drawing.rows and (drawing.is_whole or rows[0][0] == drawing.rows[0][0] == "1"):
            yield drawing
            drawing, following = following, _Drawing()
        is_settled = drawing.is_whole and drawing.turns
        (following if is_settled else drawing).turns.update(turns)
        letters = re.sub(r"[\s|]", "", line[:_LONGEST_LINE]).lower()
        if rows:
            drawing.line = drawing.line or number
            drawing.rows += rows
        elif "abcd" in (letters[:4], letters[::-1][:4]):
            (following if drawing.is_whole else drawing).columns = letters
        elif drawing.is_whole and _MOVES.fullmatch(line) and line.strip("-"):
            drawing.moves += re.findall(MOVE, line.lower())
            check_length(len(drawing.moves))
        elif _LIKE_MOVES.match(line) or (
            drawing.rows and not drawing.is_whole and line.strip("-+=_| ")
        ):
            drawing.unread = line
    if drawing.rows:
        drawing.turns |= following.turns
        yield drawing


def _was_underline(drawing: _Drawing, line: str) -> bool:
    """Dashes under a title look like an empty first row, until the next line is no second."""
    if not line or len(drawing.rows) != 1 or drawing.rows[0][0] or drawing.rows[0][1].strip("-"):
        return False
    row = _row(line)
    return not row or bool(row[0]) or len(row[1]) != len(drawing.rows[0][1])


def _rows_and_turns(line: str, drawing: _Drawing) -> tuple[list[_Row], list[str]]:
    if one_line := _ONE_LINE.fullmatch(line):
        *squares, turn = one_line[2].translate(_AS_OBF).split()
        return [(None, row) for row in squares], [turn]
    said = _TURN.finditer(line[:_LONGEST_LINE].strip("| "))
    turns = [match[match.lastindex or 0][0].translate(_AS_OBF) for match in said]
    row = _row(line)
    if not row or _is_rule(row, drawing, line):
        return [], turns
    label, symbols = row
    # The side to move may follow the last row, as it does in OBF.
    if drawing.rows and len(symbols) - 1 == len(drawing.rows[0][1]) == len(drawing.rows) + 1:
        return ([row], turns) if symbols[-1] == "-" else ([(label, symbols[:-1])], [symbols[-1]])
    return [row], turns


def _is_rule(row: _Row, drawing: _Drawing, line: str) -> bool:
    """A line of dashes that is a frame or an underline, and not an empty row."""
    if row[0] or row[1].strip("-") or line.strip("-_|"):
        return False
    if drawing.rows and not drawing.is_whole:
        return len(row[1]) != len(drawing.rows[0][1]) or bool(drawing.rows[0][0])
    return len(row[1]) not in (4, 6, 8, 10)


def _record(drawing: _Drawing) -> Record:
    if drawing.unread:
        raise ValueError(
            f"{excerpt(drawing.unread)!r} is no row of the diagram, nor moves below it"
        )
    size, labels = len(drawing.rows), [label for label, _ in drawing.rows]
    rows = [squares for _, squares in drawing.rows]
    for index, row in enumerate(rows, 1):
        if len(row) != size:
            raise ValueError(
                f"the diagram has {size} rows, but its row {index} has {len(row)} squares: "
                "write X for Black, O for White and - for empty"
            )
    upright = [str(number) for number in range(1, size + 1)]
    if labels == upright[::-1]:
        rows.reverse()
    elif any(labels) and labels != upright:
        raise ValueError(f"the diagram's rows are not numbered from 1 to {size}")
    if drawing.columns == "".join(map(column_name, reversed(range(size)))):
        rows = [row[::-1] for row in rows]
    start = _start("".join(rows), drawing.turns)
    record = Record(GAMES["othello"], size, parse_move, steps=[SetUp.of(start)], line=drawing.line)
    record.steps += map(shared_play, drawing.moves)
    return record


def _start(squares: str, turns: set[str]) -> Board:
    """The number of discs cannot tell the turn, as there may have been passes."""
    if len(turns) > 1:
        raise ValueError("both sides are said to be to move")
    boards = [Board.from_obf(f"{squares} {turn}") for turn in turns or "XO"]
    able = [board for board in boards if board.legal_moves() not in ([], [PASS])]
    if len(able) > 1 and boards[0] != Board(boards[0].size):
        raise ValueError("the diagram has no side to move: add a line such as Black to move")
    return (able or boards)[0]
