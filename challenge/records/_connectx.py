"""Kaggle's ConnectX. A board is its cells row by row from the top: 0 empty, 1 first, 2 second.

It may stand alone, in an agent's observation, or in each step of an episode. A configuration of
`columns`, `rows` and `inarow` gives another size than 7x6x4.
"""

import re
from collections.abc import Iterator
from typing import Any

from challenge._core.board.sizes import size_label
from challenge._core.types import Size
from challenge.records._columns import GAME, position_record
from challenge.records._faults import attempt
from challenge.records._header import Header
from challenge.records._json import first_text, member, values
from challenge.records._limits import check_length
from challenge.records._record import Record, shared_play
from challenge.records._source import Source

_SIGNATURE = re.compile(r"""\[\s*(?:[012]\s*,\s*){8}|["'](?:inarow["']|board["']\s*:\s*\[)""")


def recognises(source: Source) -> bool:
    return bool(_SIGNATURE.search(source.head)) and first_text(source)[:1] in ("{", "[")


def read(source: Source) -> Iterator[Record | ValueError]:
    for each in values(source):
        if isinstance(each, ValueError):
            yield each
        else:
            yield attempt(f"line {each[0]}", _record, *each, source.size)


def _record(line: int, value: Any, default: Size | None) -> Record:
    terms, usual = member(value, "configuration", dict) or value, GAME.new_board(default).size
    given = (member(terms, name, int) for name in ("columns", "rows", "inarow"))
    size = GAME.new_board(tuple(new or old for new, old in zip(given, usual, strict=True))).size
    # In a step, only the first agent's observation is sure to have the board.
    states = [
        step[0] if step and isinstance(step, list) else step
        for step in member(value, "steps", list)
    ]
    check_length(len(states))
    start, *later = (_cells(state, size) for state in states or [value])
    first, second = (
        [divmod(at, size[0]) for at, mark in enumerate(start) if mark == side] for side in (1, 2)
    )
    record = position_record(size, first, second, line)
    for number, (before, after) in enumerate(zip([start, *later], later, strict=False), 1):
        record.steps += map(shared_play, _column_played(before, after, size[0], number))
    names = member(member(value, "info", dict), "TeamNames", list)
    if len(names) == 2:
        record.header = Header((str(names[0]), str(names[1])), _result(value))
    else:
        record.header = Header(result=_result(value))
    return record


def _cells(state: Any, size: tuple[int, ...]) -> list[int]:
    cells: list[Any] = state
    if not isinstance(state, list):
        cells = member(member(state, "observation", dict) or state, "board", list)
    if len(cells) == size[1] and all(type(row) is list and len(row) == size[0] for row in cells):
        cells = [mark for row in cells for mark in row]
    if not cells or not all(type(mark) is int and 0 <= mark <= 2 for mark in cells):
        raise ValueError('a ConnectX "board" is a list of 0, 1 and 2')
    if len(cells) != size[0] * size[1]:
        raise ValueError(
            f"a board of {len(cells)} cells is not {size_label(size[:2])}: "
            'give "columns", "rows" and "inarow" beside "board"'
        )
    return cells


def _column_played(before: list[int], after: list[int], cols: int, number: int) -> list[str]:
    """Nothing for a step in which an agent failed."""
    changed = [at for at, mark in enumerate(after) if mark != before[at]]
    if not changed:
        return []
    at, mover = changed[0], 1 + before.count(1) - before.count(2)
    if changed[1:] or before[at] or after[at] != mover or after[at + cols :][:1] == [0]:
        raise ValueError(f"step {number} is not one move after the step before it")
    return [str(at % cols + 1)]


def _result(episode: Any) -> str:
    """An agent that failed has no reward. Equal rewards may also be those of a game in progress."""
    match member(episode, "rewards", list):
        case [None, int() | float()]:
            return "W+F"
        case [int() | float(), None]:
            return "B+F"
        case [int() | float() as first, int() | float() as second] if first != second:
            return "B+" if first > second else "W+"
    return ""
