"""Standings as CSV, in which a spreadsheet takes no name for anything but text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from challenge.arena._results.tournament_result import TournamentResult

# What a spreadsheet would take for a formula, also where it splits a line at semicolons or tabs.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@])')
# What it would show otherwise than it was written: 007 as 7, 1e5 as 100000, 3-4 or mar1 as a date.
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_VALUE = re.compile(
    rf"(?![1-9][0-9]{{0,10}}$)(?=.*\d)(?:[-+\d\s.,:/%$()]|(?<=\d)(?:e(?=[-+\d])|[ap]m$)|{_MONTH})+"
    "|true|false",
    re.IGNORECASE,
)


def standings_csv(result: TournamentResult) -> str:
    """A row for each entry, with the keys of the JSON as columns."""
    return table_csv(result.to_json()["standings"])


def table_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    """The first row's keys are the columns."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0])
    writer.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """An apostrophe marks text."""
    if not isinstance(value, str):
        return value
    marked = _FORMULA.sub("'", value)
    return f"'{marked}" if _VALUE.fullmatch(marked) else marked
