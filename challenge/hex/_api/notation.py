"""Files of positions: JSON objects, or lines of a size followed by moves."""

import json
import re
from collections.abc import Iterator
from typing import Any

from challenge._core.board.notation import parse_move
from challenge._core.types import IllegalMoveError, Move, Side
from challenge.hex._api.board import Board

# Blank space, comments, and the brackets and commas of a JSON array.
_BETWEEN = re.compile(r"(?:[\s\[\],\ufeff]|(?:#|//).*)*")
_MOVE_LIST = re.compile(r"([0-9]{1,9})(?:[x×]\1)?(?![^\s,;:]):?(.*)", re.IGNORECASE)
_MOVE = re.compile(r"[a-z]+[0-9]+|[^\s,;]+", re.IGNORECASE)
_SIDES = {"V": Side.FIRST, "H": Side.SECOND}
_KEYS = ("size", "v", "h", "to_move")
# A label or an answer cannot change the position. Any other key might.
_SKIPPED = re.compile(
    r"(?:\w+_)?id|name|title|label|comment|notes?|description|source|author|date|tags|difficulty"
    r"|winning(?:_moves)?|winner|result|score|value|best(?:_moves?)?|solution|nodes|seconds"
)


def read_positions(text: str) -> Iterator[tuple[int, Board]]:
    """Each position, with the number of the line on which it starts."""
    start = end = 0
    line, decoder = 1, json.JSONDecoder(parse_float=_number, parse_int=_number)
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            if text[start] == "{":
                fields, end = decoder.raw_decode(text, start)
                board = _from_fields({name.lower(): value for name, value in fields.items()})
            else:
                end = text.find("\n", start) % (len(text) + 1)
                board = _from_moves(text[start:end].partition("#")[0])
        except (ValueError, RecursionError) as error:
            raise ValueError(f"line {line}: {error}") from None
        yield line, board


def _number(text: str) -> float:
    """Some writers of JSON put 8.0 for 8. An endless number becomes infinity."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _from_moves(text: str) -> Board:
    match = _MOVE_LIST.match(text)
    if not match:
        raise ValueError("a position is a size and moves, such as `9 e5 d6`, or a JSON object")
    board = Board(int(match[1]))
    for name in _MOVE.findall(match[2]):
        try:
            board.push(parse_move(name, board.size))
        except IllegalMoveError as error:
            raise ValueError(f"{name} is illegal:{str(error).partition(':')[2]}") from None
    return board


def _from_fields(fields: dict[str, Any]) -> Board:
    for name in _KEYS:
        if name not in fields:
            raise ValueError(f'the position has no "{name}"')
    for name in fields:
        if name not in _KEYS and not _SKIPPED.fullmatch(name):
            raise ValueError(f"the key {name!r:.40} may change the position, and cannot be read")
    size, turn = fields["size"], _SIDES.get(str(fields["to_move"]).strip().upper())
    if type(size) is not int:
        raise ValueError(f'"size" must be a whole number, not {size!r:.40}')
    if turn is None:
        raise ValueError(f'"to_move" must be "V" or "H", not {fields["to_move"]!r:.40}')
    return Board.from_cells(size, _cells(fields, "v"), _cells(fields, "h"), turn)


def _cells(fields: dict[str, Any], side: str) -> list[Move]:
    cells = fields[side]
    if not isinstance(cells, list) or not all(
        isinstance(cell, list) and [type(part) for part in cell] == [int, int] for cell in cells
    ):
        raise ValueError(f'"{side}" must be a list of [row, column] pairs of whole numbers')
    return [(row, col) for row, col in cells]
