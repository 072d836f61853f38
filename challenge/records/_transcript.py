"""Othello by the line: transcripts (f5d6c3...) and OBF positions.

One reader takes both. A line is a start, then moves, and either may be missing. The start is
an OBF position, or a size such as 10x10.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from challenge._core.board import notation
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import excerpt
from challenge._core.types import PASS, Move
from challenge._games import GAMES
from challenge.othello import Board
from challenge.othello._api.notation import format_obf
from challenge.records._faults import attempt, placed
from challenge.records._header import Header, add_comment
from challenge.records._limits import check_length
from challenge.records._record import Record, SetUp, has_moves, is_legal
from challenge.records._source import Source
from challenge.records._table import Row, check_title, find_table
from challenge.records._text import below_title, data_lines

_PASSES = ("pass", "pa", "ps", "--")
_OPENINGS = ("d3", "c4", "f5", "e6")
MOVE = rf"{'|'.join(_PASSES)}|[a-z]{{1,2}}[0-9]{{1,3}}"

_COMMENT = re.compile(rf"""[#%]|//|^;|;(?![\s,;"'.)0-9]{{0,40}}(?:{MOVE}))""", re.IGNORECASE)
# After a position and its semicolon, OBF has moves with scores, G8:+18, and Edax a game.
_REMARK = re.compile(rf"\s*(?:{MOVE})(?:\s*:|\s+(?!{MOVE})[a-z])", re.IGNORECASE)
_SIZE = re.compile(r"([0-9]{1,3})\s*[x×]\s*\1\b", re.IGNORECASE)
_BARE_SIZE = re.compile(r"^([468]|[1-6][02468])(?= +(?!x\1)[a-z]{1,2}[0-9])", re.IGNORECASE)
# A line that ends within a move, and the start of the next.
_HALF_MOVE = re.compile(
    r"(?:(?<![a-z])|(?<=pa)|(?<=ps)|(?<=pass))[a-z]{1,2}(?<!pa)(?<!ps)(?<!pass)\n[0-9]"
    r"|p\n[as]|pa\ns|pas\ns|(?<!-)-\n-(?!-)",
    re.IGNORECASE,
)
_HALF_MOVE_OF_MANY = re.compile(r"[a-z][0-9]\n[0-9](?:[a-wyz]|$)|[0-9][a-z]\n[a-z][0-9]", re.I)
_PLAIN = re.compile("(?:[a-h][1-8])+", re.IGNORECASE)
_POSITION = re.compile(r"(?:[-.*xobw]\s*){4}[^0-9]{12}", re.IGNORECASE)
_FIRST_MOVE = re.compile(r"\s(?:pass|[a-z]{1,2}[0-9]|[0-9]+\.|\|)", re.IGNORECASE)
_LATER_MOVE = re.compile(rf"(?!1\b)[0-9]+\W+(?:{MOVE})\b", re.IGNORECASE)
_ID = re.compile(rf"""["']?([0-9]+)[\s,;|"']+(?={MOVE})""", re.IGNORECASE)
_ID_AND_TRANSCRIPT = re.compile(r"""["'0-9]+ *[,;|\t][\s"']*(?:[a-h][1-8]){2}""", re.IGNORECASE)
_LARGEST_SIZE = 64
_WHOLE_TRANSCRIPT = 120
_LONGEST_GAME = 128
"""More moves or lines than a game of 8x8 has, with its passes."""
_SAVED = re.compile(r"([0-9]+)x\1|(?:[a-h][1-8])+(?: pass)?")
"""A size alone or an 8x8 game, as release 0.1.0 spelled them. There the size is an empty board."""
# Besides moves: a score at the end, move numbers and separators.
_TOKEN = re.compile(
    rf"({MOVE})|\(?[0-9]{{1,4}}\s*[-–:]\s*[0-9]{{1,4}}\)?$|:[-+0-9. ]*$|(?<![-+])([0-9]+)([.):]*)"
    r"|[-+][0-9.]+$|[-+,;.*\"'|\s]|[0-9]+",
    re.IGNORECASE,
)


@dataclass
class _Line:
    row: Row
    start: Board | None
    moves: list[str]
    can_open: bool
    """Whether a game could begin with this line."""
    is_size: bool
    """Whether it is a size and nothing more."""
    is_as_saved: bool
    fault: ValueError | None = None


def parse_move(text: str, size: int) -> Move:
    return PASS if text.lower() in _PASSES else notation.parse_move(text, size)


def recognises(source: Source) -> bool:
    """Whether the first line is a legal game. Lists of Hex's moves are written the same way."""
    text = next((line for _, line in data_lines(source, has_moves)), "")
    line = attempt("", _parse_line, Row(1, _BARE_SIZE.sub(r"\1x\1", text)), _Numbering())
    return isinstance(line, _Line) and bool(line.moves) and is_legal(_record(line))


def read(source: Source) -> Iterator[Record | ValueError]:
    table = find_table(source)
    rows = table.rows() if table else _rows(source)
    for index, record in enumerate(read_rows(rows)):
        if not index and isinstance(record, Record):
            check_title(source, record.size)
        yield record


def _rows(source: Source) -> Iterator[Row]:
    has_bare_sizes = None
    for number, line in below_title(source, has_moves):
        text = line.strip()
        if has_bare_sizes is None:
            has_bare_sizes = bool(_BARE_SIZE.match(text))
        yield Row(number, _BARE_SIZE.sub(r"\1x\1", text) if has_bare_sizes else text)


def read_rows(rows: Iterable[Row | ValueError]) -> Iterator[Record | ValueError]:
    """An empty row ends a game."""
    for is_blank, lines in itertools.groupby(_lines(rows), lambda line: line is None):
        if not is_blank:
            for game in _games(filter(None, lines)):
                yield game.fault or _record(game)


def _record(line: _Line) -> Record:
    size = line.start.size if line.start else 8
    record = Record(GAMES["othello"], size, parse_move, line.row.header, line=line.row.number)
    if line.start and line.start != Board(size):
        record.steps.append(SetUp.of(line.start))
    record.run = line.moves
    add_comment(record.comments, 0, line.row.comment)
    return record


def _lines(rows: Iterable[Row | ValueError]) -> Iterator[_Line | None]:
    """None for a blank line."""
    numbering = _Numbering()
    for row in _unwrapped(rows):
        if isinstance(row, ValueError):
            yield _Line(Row(0, ""), None, [], True, False, False, row)
        elif not row.text:
            yield None
        elif isinstance(line := attempt(f"line {row.number}", _parse_line, row, numbering), _Line):
            if line.start or line.moves:
                yield line
        else:
            # A fault in the middle of a wrapped game spoils that game. Any other is its own.
            goes_on = re.match(
                rf"(?:[0-9]+\W+)?(?!{'|'.join(_OPENINGS)})(?:{MOVE})", row.text.lower()
            )
            is_whole = len(row.text) >= _WHOLE_TRANSCRIPT
            yield _Line(row, None, [], is_whole or not goes_on, False, False, line)


def _unwrapped(rows: Iterable[Row | ValueError]) -> Iterator[Row | ValueError]:
    """Lines are joined where one ends in the middle of a move."""
    first: Row | None = None
    pieces: list[str] = []
    end, is_large = "", False
    for row in itertools.chain(rows, [Row(0, "")]):
        if first and isinstance(row, Row):
            seam = f"{end}\n{row.text[:2]}"
            if _HALF_MOVE.search(seam) or (is_large and _HALF_MOVE_OF_MANY.search(seam)):
                pieces.append(row.text)
                end = "" if _COMMENT.search(row.text) else (end + row.text[-6:])[-6:]
                continue
        if first:
            yield first._replace(text="".join(pieces)) if pieces[1:] else first
        if isinstance(row, ValueError):
            first = None
            yield row
        else:
            first, pieces, end = row, [row.text], "" if _COMMENT.search(row.text) else row.text[-6:]
            size = _SIZE.match(row.text)
            is_large = int(size[1]) > 8 if size else is_large and bool(row.text)


def _games(lines: Iterator[_Line]) -> Iterator[_Line]:
    """Lines are whole games if each could be one. Otherwise a game runs over several."""
    game = None
    while batch := list(itertools.islice(lines, _LONGEST_GAME)):
        one_each = all(line.can_open for line in batch) and (batch[1:] or not game)
        for line in batch:
            if game and not _starts_anew(line, game, bool(one_each)):
                game.moves += line.moves
                game.fault = game.fault or line.fault or _length_fault(game)
                if game.fault:
                    game.moves.clear()
                continue
            if game:
                yield game
            game = line
    if game:
        yield game


def _length_fault(game: _Line) -> ValueError | None:
    try:
        check_length(len(game.moves))
    except ValueError as error:
        return placed(f"line {game.row.number}", error)
    return None


def _starts_anew(line: _Line, game: _Line, one_each: bool) -> bool:
    """A wrapped line may begin with an opening move by chance. Then the rules tell."""
    if line.start or line.fault or game.fault:
        return line.can_open
    if game.is_size and not game.moves:
        return game.is_as_saved and line.is_as_saved and line.can_open
    if len(game.moves) > _LONGEST_GAME:
        return one_each
    cells = set(line.moves).difference(_PASSES)
    repeated = cells.intersection(game.moves)
    if not line.can_open:
        return len(repeated) > max(len(cells) // 2, 2)
    if game.start or repeated:
        return one_each or (len(line.moves) > 1 and line.moves[0] in repeated)
    joined = _board_after(game.moves + line.moves)
    if not _board_after(line.moves):
        return one_each and not joined
    return one_each and not joined.is_over() if joined else one_each or len(line.moves) > 1


def _board_after(moves: list[str]) -> BaseBoard | None:
    try:
        return Record(GAMES["othello"], 8, parse_move, run=moves).replay()
    except ValueError:
        return None


class _Numbering:
    """A number with no dot must count up, or be an id. Any other may be a size, or a slip."""

    def __init__(self) -> None:
        self.last = {True: 0, False: 0}
        self.has_ids = False

    def without_id(self, line: str) -> str:
        """Moves are numbered from 1, so once a line's number is an id, all are."""
        match = _ID.match(line)
        if not match:
            return line
        number = int(match[1][:9])
        # In Hex's lines, the number before the moves is the size.
        if number != 1 and all(number - last not in (1, 2) for last in self.last.values()):
            self.has_ids |= number > _LARGEST_SIZE or bool(_ID_AND_TRANSCRIPT.match(line))
        return line[match.end() :] if self.has_ids else line

    def takes(self, digits: str, *, has_dot: bool, is_first: bool) -> bool:
        """Games and moves are numbered apart, and a game's number is the first of its line."""
        number = int(digits[:9])
        counts_up = any(number - last in (1, 2) for last in self.last.values())
        self.last[is_first] = number
        return has_dot or number == 1 or counts_up


def _parse_line(row: Row, numbering: _Numbering) -> _Line:
    text = _COMMENT.split(row.text, 1)[0].strip()
    is_as_saved = bool(_SAVED.fullmatch(text))
    start, text = None, numbering.without_id(text)
    if size := _SIZE.match(text):
        start, text = Board(int(size[1])), text[size.end() :]
    elif _POSITION.match(text):
        text, _, rest = text.partition(";")
        move = _FIRST_MOVE.search(text)
        end = move.start() if move else len(text)
        start = Board.from_obf(text[:end])
        text = (text[end:] + ("" if _REMARK.match(rest) else f" {rest}")).rstrip()
    moves: list[str] = []
    position = 0
    if _PLAIN.fullmatch(text):
        check_length(len(text) // 2)
        moves, position = re.findall("..", text.lower()), len(text)
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token:
            raise ValueError(
                f"{excerpt(text[position:].split()[0])!r}, after {len(moves)} moves, is not a move"
                if moves
                else f"{excerpt(text)!r} is not SGF, a list of moves or any other known format"
            )
        if token[1]:
            moves.append(token[1].lower())
            check_length(len(moves))
        elif token[2] and not numbering.takes(
            token[2], has_dot=bool(token[3]), is_first=not position
        ):
            raise ValueError(
                f"{excerpt(token[2])!r}, in {excerpt(text)!r}, is neither a move of Othello "
                "nor the next number"
            )
        position = token.end()
    opens = bool(moves) and moves[0] in _OPENINGS and not _LATER_MOVE.match(text)
    is_size = bool(size and not moves)
    return _Line(row, start, moves, opens or start is not None, is_size, is_as_saved)


def write_transcript(board: BaseBoard, header: Header) -> str:
    start, moves = board.root(), board.moves
    # Passes are left out, as is the custom, but the last one decides whose turn it is.
    names = "".join(map(notation.format_move, filter(PASS.__ne__, moves)))
    if moves[-1:] == [PASS]:
        names += " pass"
    if start != Board(board.size):
        names = f"{format_obf(start)} {names.strip()}"
    elif board.size != 8 or not moves:
        names = f"{board.size}x{board.size} {names}"
    # The blank line keeps a size alone from being the next game's.
    return names.strip() + ("\n" if moves or start != Board(board.size) else "\n\n")


def write_obf(board: BaseBoard, header: Header) -> str:
    return format_obf(board) + ";\n"
