"""What stands above lists of moves: a title, or the header row of a table."""

import csv
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from challenge._core.board.sizes import size_label, size_numbers
from challenge._core.messages import errors_from, excerpt
from challenge._core.types import Size
from challenge.records._faults import attempt
from challenge.records._header import NO_HEADER, Header, iso_date, score_code
from challenge.records._record import has_moves
from challenge.records._source import Source
from challenge.records._text import data_lines, title_lines, without_comment

# The names of the column with the moves, the likeliest first. All but the first may mean more.
_MOVES = (r"moves?|move.?(?:list|sequence|string)|transcript|sequence", "position|columns", "game")
_ID = re.compile(r"(?:\w+[ _]|game|match)?id|n[or]\.?|num(?:ber)?|index|idx|key|match")
_OUTCOME = re.compile("winner|result|outcome")
# The words in the names of columns that say nothing of the board, though they hold small numbers.
_HARMLESS = re.compile(
    r"^$|\b(?:id|no|nr|index|game|round|seed|unnamed|winner|result|outcome|score|value|eval|reward"
    r"|best|move|ply|plies|turn|depth|node|player|black|white|red|yellow|elo|rating|level|time"
    r"|second|duration|date|day|month|year)s?\b|^length$"
)
_SHAPE = re.compile(
    r"(?:n|num|board)?[ _]?(?:rows|cols|columns|width|height)|connect|in.?a.?row|komi|handicap"
    r"|start|fen|variant|rules|board"
)
_PLAYERS = (
    *(("red", "yellow"), ("red", "black"), ("black", "white"), ("first", "second")),
    *(("player1", "player2"), ("p1", "p2")),
)
_WINNERS = {"red": "B+", "first": "B+", "yellow": "W+", "white": "W+", "second": "W+"}
_WINNERS |= {"draw": "0", "tie": "0"}
_MAX_LINES_IN_A_ROW = 1000
_SIZE = re.compile(r"(?:board[ _]?)?size")
_SIDES = r"[0-9]{1,4}(?: ?[x×] ?[0-9]{1,4}){1,2}"
_LIKE_A_SIZE = re.compile(rf"{_SIDES}|[1-9][0-9]?(?:\.0)?", re.IGNORECASE)
_CELLS = re.compile(r"\b[a-z][0-9]+ ?[a-z][0-9]", re.IGNORECASE)

_STATED_SIZE = re.compile(rf"\b{_SIDES}\b|\bsize\W{{1,3}}[0-9]{{1,4}}\b(?! ?[x×])")
# The columns, the rows and how many to connect.
_STATED_NUMBERS = (
    r"\b(?:width|cols|columns)\W{1,3}([0-9]{1,4})\b|\b([0-9]{1,2})\W?(?:wide|cols|columns)\b",
    r"\b(?:height|rows)\W{1,3}([0-9]{1,4})\b|\b([0-9]{1,2})\W?(?:high|tall|rows)\b",
    r"\b(?:connect|in.?a.?row)\W{0,3}([0-9]{1,2})\b|\b([0-9]{1,2})\W?in.a.row\b",
)
_NUMBER_WORDS = "three four five six seven eight nine ten eleven twelve"


class Row(NamedTuple):
    """A line of moves, with what the other columns of its table say."""

    number: int
    text: str
    header: Header = NO_HEADER
    comment: str = ""


@dataclass(frozen=True)
class Table:
    source: Source
    number: int
    """The header's line."""
    header: str
    separator: str
    names: list[str]
    column: int
    """Of the moves."""

    def rows(self) -> Iterator[Row | ValueError]:
        others = {index: name for index, name in enumerate(self.names) if index != self.column}
        sizes = [index for index, name in others.items() if _SIZE.fullmatch(name)]
        unknown = [
            index
            for index, name in others.items()
            if not (_is_known(name) or _HARMLESS.search(name.replace("_", " ")))
        ]
        keys = [re.sub(r"\W|_|name$|(?<=[a-z_ ]{3})player", "", name) for name in self.names]
        for number, line in table_lines(self.source, self.number, self.separator):
            yield attempt(f"line {number}", self._row, number, line, sizes, unknown, keys)

    def _row(
        self, number: int, line: str, sizes: list[int], unknown: list[int], keys: list[str]
    ) -> Row:
        # A name may have a #, so a comment is cut off only where it is in the way.
        cells = fields(line, self.separator)
        if len(cells) != len(self.names):
            cells = fields(without_comment(line), self.separator)
        if len(cells) != len(self.names) or not re.search("[0-9]|[-xoXO]{8}", cells[self.column]):
            raise ValueError(f"{excerpt(line)!r} does not fit the header {excerpt(self.header)!r}")
        moves = " ".join(without_comment(cells[self.column]).split())
        # Othello's cells tell themselves from numbers, and are illegal on another size.
        has_cells = bool(re.search("[a-zA-Z]", moves))
        for index in () if has_cells else unknown:
            value = without_comment(cells[index])
            if value.isdigit() and not re.fullmatch(_MOVES[0], self.names[self.column]):
                raise ValueError("the table has no column called moves")
            if _LIKE_A_SIZE.fullmatch(value):
                raise _unread_column(self.names[index])
        stated = (without_comment(cells[index]) for index in sizes)
        words = [f"{size}x{size}" if size.isdigit() else size for size in stated]
        named = dict(zip(keys, cells, strict=True))
        comment = _first(named, "comment", "comments", "note", "notes")
        return Row(number, " ".join([*words, moves]), _header(named, has_cells), comment)


def find_table(source: Source) -> Table | None:
    """None if no header row stands above the moves."""
    titles = title_lines(source, has_moves)
    lines = [*titles[-1:], *data_lines(source, has_moves, most=2)]
    # Names such as p1 look like cells, so a header need not pass for a title.
    below = lines[len(titles[-1:]) :]
    if below[1:] and re.search(
        rf'(?i)(?:^|[,;|\t]) ?"?(?:{_MOVES[0]})"?(?:[,;|\t]|$)', below[0][1]
    ):
        lines = below
    elif not titles:
        return None
    (number, header), (_, first_row) = lines[:2]
    separator = next((each for each in "\t;,|" if each in header), " ")
    with errors_from(f"line {number}"):
        names = [name.lower() for name in fields(header, separator)]
        column = _find_moves(names, first_row, separator)
        if column is None:
            return None
        if re.search(_SIDES, first_row, re.IGNORECASE):
            names = ["size" if name == "board" else name for name in names]
        if shape := next(filter(_SHAPE.fullmatch, names[:column] + names[column + 1 :]), None):
            raise _unread_column(shape)
    return Table(source, number, header, separator, names, column)


def table_lines(source: Source, header: int, separator: str) -> Iterator[tuple[int, str]]:
    """The rows below this line. As in RFC 4180, a value in quotes may run over several lines."""
    lines = itertools.islice(enumerate(source, 1), header, None)
    for number, line in lines:
        # Below such a header, a line that begins with ; has an empty cell, not a comment.
        row = '""' + line if line[:1] == separator == ";" else line.strip(" ")
        if not without_comment(row).strip(',;" \t'):
            continue
        if row.count('"') % 2 and row[: row.replace('""', "__").rfind('"')][-1:] in separator:
            for _, more in itertools.islice(lines, _MAX_LINES_IN_A_ROW):
                row += f"\n{more}"
                if more.count('"') % 2:
                    break
        yield number, row.strip()


def _first(named: dict[str, str], *keys: str) -> str:
    return next((named[key] for key in keys if key in named), "")


def _header(named: dict[str, str], has_cells: bool) -> Header:
    """A winner that is a number is left out, as tables differ on what 0, 1 and 2 mean."""
    pair = next((pair for pair in _PLAYERS if named.keys() >= {*pair}), ("", ""))
    players = named.get(pair[0], ""), named.get(pair[1], "")
    winners = _WINNERS | ({"black": "B+"} if has_cells else {})
    for words in (pair, players):
        if words[0] != words[1]:
            winners |= {words[0].lower(): "B+", words[1].lower(): "W+"}
    stated = _first(named, "result", "winner", "outcome")
    result = stated if re.match(r"[BW]\+", stated) else score_code(stated)
    return Header(
        players,
        result or (winners.get(stated.lower(), "") if stated else ""),
        date=iso_date(named.get("date", "")),
        event=_first(named, "event", "tournament"),
    )


def _find_moves(names: list[str], row: str, separator: str) -> int | None:
    """The column of the moves. None if these names are only a title above this row."""
    column = next(
        (names.index(name) for form in _MOVES for name in names if re.fullmatch(form, name)), None
    )
    # The readers know "moves score" by themselves.
    if not any(names[1:]) or (column == 0 and names[1:] == ["score"]):
        return None
    width = len(fields(row, separator))
    # Not a title such as "Key moves" above 4453, or "7 columns and 6 rows".
    has_known = any(map(_is_known, names)) and width > 1
    has_known &= separator != " " or not any(map(str.isdigit, names))
    if column is not None and (has_known or separator != " "):
        return column
    if _CELLS.search(row) and not any(map(_SHAPE.fullmatch, names)):
        return None
    fits = width == len(names)
    # With spaces, it is more likely a title such as "Games of May" above 4 4 5.
    if (fits and _ID.fullmatch(names[0])) if separator == " " else (fits or has_known):
        raise ValueError("the table has no column called moves")
    return None


def _is_known(name: str) -> bool:
    return any(form.fullmatch(name) for form in (_ID, _OUTCOME, _SHAPE, _SIZE))


def _unread_column(name: str) -> ValueError:
    return ValueError(
        f"the column {excerpt(name)!r} may change the game, and cannot be read: "
        "remove it, or give the board in a column size, as in 9x7x5"
    )


def fields(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"it is not a row of a table: {error}") from None
    return [cell.strip() for cell in cells]


def check_title(source: Source, size: Size) -> None:
    """A title is skipped, so it must not be the only place that gives the size."""
    for number, title in title_lines(source, has_moves):
        if not _fits(title.lower(), size_numbers(size)):
            raise ValueError(
                f"line {number}: the title {excerpt(title)!r} does not fit the size "
                f"{size_label(size)}; write the size before the moves, as in 10x10 or 9x7x5"
            )


def _fits(title: str, size: tuple[int, ...]) -> bool:
    numbers = [*(size * 2)[:2], *size[2:]]
    for value, word in enumerate(_NUMBER_WORDS.split(), 3):
        title = re.sub(rf"(?:\b|(?<=connect)){word}\b", str(value), title)
    title = re.sub(r"connect\W{0,3}4\b", "", title)  # Only the game's name.
    title = re.sub(r"(?<=[0-9])[ -]?(?:by|\*)[ -]?(?=[0-9])", "x", title)
    if match := _STATED_SIZE.search(title):
        stated = [*map(int, re.findall("[0-9]+", match[0]))]
        if sorted((stated * 2)[:2]) != sorted(numbers[:2]) or stated[2:] not in ([], numbers[2:]):
            return False
    # In one pass, so that the 7 of "cols 7 rows 6" is not taken for the rows too.
    for match in re.finditer("|".join(_STATED_NUMBERS), title):
        group = match.lastindex or 1
        if numbers[(group - 1) // 2 :][:1] != [int(match[group])]:
            return False
    return True
