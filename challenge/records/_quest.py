"""Othello Quest's JSON, which has an object for each game:

{"gtype": "reversi", "players": [{"name": "ann"}, {"name": "ben"}],
 "position": {"moves": [{"m": "f5"}, {"m": "-"}, {"s": "LOSE:RESIGN"}]}}
"""

import re
from collections.abc import Iterator
from typing import Any

from challenge._core.messages import excerpt
from challenge._games import GAMES
from challenge.records._faults import attempt
from challenge.records._header import Header, iso_date
from challenge.records._json import first_text, member, values
from challenge.records._limits import check_length
from challenge.records._record import Play, Record, skip_forced_pass
from challenge.records._source import Source
from challenge.records._transcript import parse_move

_ENDINGS = {"RESIGN": "R", "TIMEUP": "T", "TIMEOUT": "T", "DISCONNECT": "F"}


def recognises(source: Source) -> bool:
    if not re.search(r"""["']gtype["']|["']position["']\s*:\s*\{""", source.head):
        return False
    return first_text(source)[:1] in ("{", "[")


def read(source: Source) -> Iterator[Record | ValueError]:
    for each in values(source):
        yield each if isinstance(each, ValueError) else attempt(f"line {each[0]}", _record, *each)


def _record(line: int, game: Any) -> Record:
    kind, position = member(game, "gtype", str), member(game, "position", dict)
    if kind and not kind.strip().lower().startswith("reversi"):
        raise ValueError(f"the game is {excerpt(kind)}, not Othello")
    if "moves" not in position:
        raise ValueError('the game has no "position" with "moves"')
    for name in position.keys() - {"moves", "size"}:
        if position[name]:
            raise ValueError(f"the key {name!r:.40} may change the position, and cannot be read")
    entries = member(position, "moves", list)
    check_length(len(entries))
    black, white, *_ = [member(each, "name", str) for each in member(game, "players", list)] + [
        ""
    ] * 2
    header = Header((black, white), date=iso_date(member(game, "created", str)))
    size = GAMES["othello"].new_board(member(position, "size", int) or 8).size
    record, status = Record(GAMES["othello"], size, parse_move, header, line=line), ""
    for entry in entries:
        move, status = member(entry, "m", str), member(entry, "s", str) or status
        if move:
            record.steps.append(Play("pass" if move == "-" else move))
        elif not status:
            raise ValueError(f'move {len(record.steps) + 1} has no "m"')
    if status:
        record.header = header._replace(result=_result(record, status))
    return record


def _result(record: Record, status: str) -> str:
    """A status such as LOSE:RESIGN speaks of the side to move."""
    verdict, _, reason = status.partition(":")
    if verdict not in ("WIN", "LOSE") or reason not in _ENDINGS:
        return ""
    board = attempt("", record.replay)
    if isinstance(board, ValueError):
        return ""
    skip_forced_pass(board)
    return f"{'BW'[board.turn if verdict == 'WIN' else board.turn.opponent]}+{_ENDINGS[reason]}"
