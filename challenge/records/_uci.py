"""John Tromp's Connect-4 data set, from the UCI Machine Learning Repository.

A row is the 42 cells, column by column from the bottom (x first, o second, b blank), and then the
position's value for the first player. A header may give the cells, a1 to g6, in another order.
"""

import itertools
import re
from collections.abc import Iterator

from challenge._core.messages import excerpt
from challenge.records._columns import position_record
from challenge.records._faults import attempt
from challenge.records._header import add_comment
from challenge.records._record import Record
from challenge.records._source import Source
from challenge.records._text import data_lines

_NAMES = [f"{col}{level}" for col in "abcdefg" for level in range(1, 7)]
_CELLS = [(5 - level, col) for col in range(7) for level in range(6)]
_ROW = re.compile(r"""\b(?:[xob]["']? ?[,;\t ] ?["']?){30}""", re.IGNORECASE)
_VALUES = {"win": "Red wins", "loss": "Yellow wins", "draw": "A draw"}


def recognises(source: Source) -> bool:
    lines = data_lines(source.head, _is_data, most=2)
    return any(_is_data(line) and len(_fields(line)) in range(42, 48) for _, line in lines)


def read(source: Source) -> Iterator[Record | ValueError]:
    lines = data_lines(source, _is_data)
    first = list(itertools.islice(lines, 1))
    names = _fields(first[0][1]) if first else []
    has_header = {*_NAMES} <= {*names}
    columns = [*map(names.index, _NAMES)] if has_header else [*range(42)]
    widths = (len(names),) if has_header else (42, 43)
    for number, line in itertools.chain([] if has_header else first, lines):
        yield attempt(f"line {number}", _record, number, line, columns, widths)


def _is_data(line: str) -> bool:
    return bool(_ROW.search(line)) or {*_NAMES} <= {*_fields(line)}


def _fields(line: str) -> list[str]:
    return re.split(r" *[,;\t] *| +", re.sub("[\"']", "", line[:1000].lower()).rstrip(",; "))


def _record(number: int, line: str, columns: list[int], widths: tuple[int, ...]) -> Record:
    fields = _fields(line)
    marks = [fields[column] for column in columns] if len(fields) in widths else [""]
    if not {*marks} <= {"x", "o", "b"} or (len(widths) > 1 and {*fields[42:]} - _VALUES.keys()):
        raise ValueError(f"{excerpt(line)!r} is not 42 cells of x, o or b and win, loss or draw")
    first, second = (
        [cell for cell, mark in zip(_CELLS, marks, strict=True) if mark == side] for side in "xo"
    )
    record = position_record((7, 6, 4), first, second, number)
    for value in _VALUES.keys() & fields:
        add_comment(record.comments, 0, f"{_VALUES[value]} with best play.")
    return record
