"""Reads the plain format: one value, range, block or exclusion on each line."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator

from challenge._core.titles import MAX_TITLE_LINES, title_length
from challenge.router import _module
from challenge.router._api.readers.entries import ADDRESS_LIKE, Contents
from challenge.router._api.readers.remarks import takes_back
from challenge.router._api.values import MAX_BITS, check_bits

# Not the // of 10.0.0.0//8, nor a semicolon between a spreadsheet's cells.
_COMMENT = re.compile(r"#|(?<!\S)//|//(?!\s*[0-9])|(?:(?<=\s);\s*|;\s+)(?=[^\W\d])")
_CELL_OF_DATA = re.compile(r';"?!?(?:[0-9]|[0-9a-f]*:[0-9a-f]*:)[\w.:/-]*"?\s*(?:;|$)', re.I)
# An address, and further cells that each start with a letter.
_ROW = re.compile(r'("?!?[0-9a-f]*[.:][0-9a-f.:/-]+"?) *([,;\t][\s"]*[^\W\d].*)', re.I)
_NUMBER_CELL = re.compile(r'[,;\t][\s"]*/?[0-9]+[\s"]*(?:[,;\t]|$)')
_HEADER = re.compile(r"(?:num)?bits[\s:=,;]+([0-9]{1,9})", re.IGNORECASE)
# A number, an exclusion, one word (a host's name, perhaps), or a rule in words.
_MEANT = re.compile(
    r"\W*[0-9]|!|\W*\w\S*(?<!:)$|bits\b|(?:permit|allow|deny)\b.*\b(?:any|all)\b|.*\bexcept:?$",
    re.IGNORECASE,
)
HEADING = re.compile(
    r"(?:[a-z]+[46]?_)*(?:value|addr|address|ip|ipv4|ipv6|cidr|netblock|network|subnet|prefix|host|range)"
    r"(?:e?s|_block)?|[-=*]{3,}",
    re.IGNORECASE,
)


def read_lines(text: str, bits: int | None, deny: bool) -> Contents:
    """`bits` overrides a line `bits N`."""
    lines = enumerate(text.split("\n"), 1)
    top = list(itertools.islice(_entries(lines, deny), MAX_TITLE_LINES + 1))
    start = title_length((entry for _, _, entry in top), may_be_entry)
    reader = _Reader(bits, tuple(entry for _, _, entry in top[:start]))
    for number, cell, entry in itertools.chain(top[start:], _entries(reader.sift(lines), deny)):
        try:
            reader.read(number, cell, entry)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if reader.heading and reader.column is None:
        raise ValueError(f"line {reader.heading}: the heading has no entry under it")
    return reader.contents


class _Reader:
    def __init__(self, bits: int | None, title: tuple[str, ...]) -> None:
        self.contents = Contents(bits or MAX_BITS, title=title)
        self.given = bits
        self.stated: int | None = None  # By a line `bits N`.
        self.column: int | None = None  # Of the entries so far.
        self.heading: int | None = None  # The number of its line.

    def read(self, number: int, cell: int, entry: str) -> None:
        if self.column is None and HEADING.fullmatch(entry):
            self.heading = number
        elif header := _HEADER.fullmatch(entry):
            if self.stated is None and self.column is None:
                self.stated = check_bits(int(header[1]))
                self.contents.bits = self.given or self.stated
            elif int(header[1]) not in (self.contents.bits, self.stated):  # Joined files repeat it.
                raise ValueError("`bits` must come once, before the values")
        else:
            self.contents.add(entry)
            if self.column not in (None, cell):
                raise ValueError(f"{entry} is in another column than the entries above it")
            self.column = cell

    def sift(self, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        """Take the lines that are just a block at once, and pass on the others."""
        listed4, listed6 = self.contents.listed[4], self.contents.listed[6]
        for number, line in lines:
            is_ready = self.column == 0 and self.contents.bits == MAX_BITS
            if not (is_ready and _module.take_plain(line, listed4, listed6)):
                yield number, line


def _entries(lines: Iterable[tuple[int, str]], deny: bool) -> Iterator[tuple[int, int, str]]:
    """(line number, column, entry), less comments and a spreadsheet's quotes and empty cells."""
    for number, line in lines:
        if line.isdigit():
            yield number, 0, line
            continue
        content = _without_cells(_without_comment(line, deny).strip(), deny)
        entry = content.strip(",;\t \"'")
        if entry and not _is_remark(content if content[0] == ";" else entry):
            before = content[: content.index(entry)]
            yield number, before.count(",") + before.count(";"), entry


def _without_comment(line: str, deny: bool) -> str:
    """What follows a semicolon stays if it may be a second column, and the line is then refused."""
    content = _COMMENT.split(line, maxsplit=1)[0]
    remark = re.split("#|//", line[len(content) :], maxsplit=1)[0]
    has_entry = re.match(r"[^\w;]*[0-9]|;+[0-9]|[^\w;]*\w*:\w*:", content)
    return content + remark if has_entry and remark and takes_back(remark, deny) else content


def _without_cells(content: str, deny: bool) -> str:
    """The first cell of a table with no headings, if the others can only be remarks."""
    row = _ROW.fullmatch(content)
    if not row or row[2].count('"') % 2 or takes_back(row[2], deny) or _NUMBER_CELL.search(row[2]):
        return content
    return row[1]


def may_be_entry(entry: str) -> bool:
    """Whether it may stand for addresses, rightly written or not, and so is never a title."""
    return bool(_MEANT.match(entry) or ADDRESS_LIKE.search(entry) or _HEADER.fullmatch(entry))


def _is_remark(line: str) -> bool:
    """Whether a line that starts with ; or ! is a comment, and no empty cell or exclusion."""
    if line[0] == ";":
        return not _CELL_OF_DATA.search(line)
    if line[0] != "!":
        return False
    words = line.lstrip("!").split()
    if not any(map(str.isalnum, line)):
        return "::" not in line
    if words[0][0].isdigit() or ADDRESS_LIKE.search(line):
        return False
    # One word may be the name of a host, unless it is a plain one and stands apart.
    return len(words) > 1 or (words[0].strip(".:!").isalpha() and line.lstrip("!")[0].isspace())
