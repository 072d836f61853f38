"""WTHOR, the database of the Fédération Française d'Othello: a header, then 68 bytes a game.

A game has the numbers of its tournament and players, Black's discs, a theoretical score, and 60
moves, each 10 * row + column from 1. The names are in WTHOR.TRN and WTHOR.JOU, beside the games.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter
from pathlib import Path

from challenge._games import GAMES
from challenge.records._header import Header, lead_code
from challenge.records._limits import check_counts
from challenge.records._record import Record
from challenge.records._source import Source
from challenge.records._transcript import parse_move

# When it was made (century, year, month, day); the games; the names; their year; size; kind.
_HEADER = struct.Struct("<4BIHHBB2x")
_GAME = struct.Struct("<3HBx60s")
_CELLS = {10 * row + col: f"{'_abcdefgh'[col]}{row}" for row in range(1, 9) for col in range(1, 9)}
_MOVES = [_CELLS.get(code, f"code {code}") for code in range(256)]
_RESULTS = [lead_code(2 * discs - 64) if discs <= 64 else "" for discs in range(256)]


def recognises(source: Source) -> bool:
    """No text begins with the bytes of a century."""
    start = source.read(0, _HEADER.size)
    return len(start) == _HEADER.size and 19 <= start[0] <= 21 and start[2] <= 12 and start[3] <= 31


def read(source: Source) -> Iterator[Record | ValueError]:
    if source.length < _HEADER.size:
        raise ValueError("it is too short for a WTHOR file")
    *_, count, names, year, size, kind = _HEADER.unpack(source.read(0, _HEADER.size))
    if size not in (0, 8) or kind:
        raise ValueError("of WTHOR's files, only those with games of 8x8 can be read")
    if names and not count:
        raise ValueError("this file of WTHOR has only names: the games are in the .wtb files")
    found, extra = divmod(source.length - _HEADER.size, _GAME.size)
    check_counts(found)
    players = _names(source.folder, "WTHOR.JOU", 20)
    events = _names(source.folder, "WTHOR.TRN", 26)
    game, date = GAMES["othello"], str(year or "")
    for data in source.byte_blocks(_HEADER.size, 100 * _GAME.size):
        whole = data[: len(data) - len(data) % _GAME.size]
        for event, black, white, discs, codes in _GAME.iter_unpack(whole):
            pair = players.get(black, ""), players.get(white, "")
            header = Header(pair, _RESULTS[discs], None, date, events.get(event, ""))
            run = itemgetter(*codes)(_MOVES)[: len(codes.rstrip(b"\0"))]
            yield Record(game, 8, parse_move, header, run=run)
    if found != count or extra:
        yield ValueError(
            f"it is cut short or damaged: its header counts {count:,} games, "
            f"but it has {found:,}{' and a part of one' * bool(extra)}"
        )


def _names(folder: Path | None, name: str, width: int) -> dict[int, str]:
    """By their numbers. None if there is no such file."""
    for path in (folder / name, folder / name.lower()) if folder else ():
        if path.is_file():
            with suppress(OSError), path.open("rb") as file:
                data = file.read(_HEADER.size + (width << 16))[_HEADER.size :]
                slots = (data[start : start + width] for start in range(0, len(data), width))
                return dict(
                    enumerate(slot.split(b"\0")[0].decode("latin-1").strip() for slot in slots)
                )
    return {}
