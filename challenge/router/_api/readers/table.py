"""Reads a table with a row of headings (CSV, RFC 4180): one column of addresses, and remarks."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from challenge._core.messages import excerpt
from challenge._core.titles import MAX_TITLE_LINES, title_length
from challenge.router._api.readers.entries import ADDRESS_LIKE, Contents
from challenge.router._api.readers.lines import HEADING, may_be_entry
from challenge.router._api.readers.remarks import is_verdict

_ADDRESSES = re.compile(r"[!\s]*[0-9a-f]*[.:][0-9a-f.:/\s,;–-]*", re.IGNORECASE)
_EXTENT = re.compile(
    r"prefix|len|mask|cidr|bits|size|count\b|hosts|end\b|last$|^to$", re.IGNORECASE
)
_COUNTRY = re.compile("country|^cc$", re.IGNORECASE)
_SWITCH = re.compile(r"enabled?|active|allow(?:ed)?|permit(?:ted)?|block(?:ed)?|den(?:y|ied)")


class Headings(NamedTuple):
    """The row above the data."""

    number: int
    delimiter: str
    names: list[str]
    title: tuple[str, ...]


def find_headings(text: str) -> Headings | None:
    """A row of several cells at the top, one of which names a column of addresses."""
    lines = ((number, line[0].strip()) for number, line in enumerate(re.finditer(".*\n?", text), 1))
    top = list(
        itertools.islice((each for each in lines if _has_data(each[1])), MAX_TITLE_LINES + 1)
    )
    start = title_length((line.strip(',;\t"') for _, line in top), _ends_title)
    for number, line in top[start : start + 1]:
        if delimiter := _delimiter_of(line):
            whole = text.split("\n", number)[number - 1]
            title = tuple(line.strip(',;\t"') for _, line in top[:start])
            return Headings(number, delimiter, _cells(whole, delimiter), title)
    return None


def read_table(text: str, headings: Headings, bits: int, deny: bool) -> Contents:
    contents = Contents(bits, title=headings.title)
    named = [index for index, name in enumerate(headings.names) if _names_addresses(name)]
    column = None
    for number, cells in _rows(text, headings):
        try:
            if any(cells[len(headings.names) :]):
                raise ValueError("the row has more cells than there are headings")
            cells += [""] * (len(headings.names) - len(cells))
            if column is None:
                # `host` may be a column of names.
                column = next((at for at in named if ADDRESS_LIKE.search(cells[at])), named[0])
            for index, name in enumerate(headings.names):
                if index != column and cells[index]:
                    _check_remark(name, cells[index], cells[column], deny)
            if not cells[column]:
                raise ValueError(f"there is no address under {headings.names[column]!r}")
            contents.add(cells[column])
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    if column is None:
        raise ValueError(f"line {headings.number}: the heading has no entry under it")
    return contents


def _has_data(line: str) -> bool:
    return bool(line.strip(',;\t "')) and not line.lstrip('"').startswith(("#", "//"))


def _ends_title(line: str) -> bool:
    return bool(_delimiter_of(line)) or may_be_entry(line)


def _cells(line: str, delimiter: str) -> list[str]:
    rows = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(rows)]


def _delimiter_of(line: str) -> str | None:
    """If the line is a row of headings."""
    if ADDRESS_LIKE.search(line) or re.match(r"\W*[0-9]|[!;] ", line):
        return None
    for delimiter in "\t;,":
        names = list(filter(None, _cells(line, delimiter)))
        if len(names) > 1 and any(map(_names_addresses, names)):
            return delimiter
    return None


def _names_addresses(name: str) -> bool:
    return name[:1].isalpha() and bool(HEADING.fullmatch(re.sub("[ /-]", "_", name)))


def _rows(text: str, headings: Headings) -> Iterator[tuple[int, list[str]]]:
    """The rows under the headings, each with the number of its first line."""
    lines = itertools.islice(io.StringIO(text), headings.number, None)
    # Strict, or a quote that is left open would swallow the rows after it.
    reader = csv.reader(
        (line.rstrip(" \n") + "\n" for line in lines),
        delimiter=headings.delimiter,
        skipinitialspace=True,
        strict=True,
    )
    number = headings.number + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if _has_data("".join(cells)) and cells != headings.names:  # Joined files repeat them.
                yield number, cells
            number = headings.number + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {number}: cannot read the row: {error}") from None


def _check_remark(name: str, cell: str, entry: str, deny: bool) -> None:
    if cell == "NO" and _COUNTRY.search(name):
        return  # Norway
    if ADDRESS_LIKE.search(cell) and _ADDRESSES.fullmatch(cell):
        problem = "is a second column of addresses; write a range as FIRST-LAST in one cell"
    elif "/" not in entry and re.match(
        "/[0-9]|[0-9]+$" if _EXTENT.search(name) else "/[0-9]", cell
    ):
        problem = "may be the size of a block; write ADDRESS/LENGTH in one cell"
    elif is_verdict(cell, deny) or _is_switched_off(name.lower(), cell.lower(), deny):
        problem = "may take the entry back; start an exclusion with !"
    else:
        return
    raise ValueError(f"{excerpt(cell)!r} under {excerpt(name)!r} {problem}, or remove the column")


def _is_switched_off(name: str, cell: str, deny: bool) -> bool:
    """As by 0 under `enabled`, or by anything but 0 under `excluded`."""
    if is_verdict(name, deny):
        return cell != "0"
    return cell in ("0", "n", "f") and bool(_SWITCH.fullmatch(name))
