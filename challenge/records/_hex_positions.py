"""Hex positions in our own JSON, which the game's notation reads."""

import re
from collections.abc import Iterator

from challenge._core.board.notation import parse_move
from challenge._core.types import Side
from challenge.records._hex_moves import GAME
from challenge.records._record import Record, SetUp, has_moves, shared_play
from challenge.records._source import Source
from challenge.records._text import below_title


def recognises(source: Source) -> bool:
    sign = r"(?m)^[ \t\[]*\{" if source.game is GAME else r'(?i)"to_move"\s*:\s*"[VH]"'
    return bool(re.search(sign, source.head))


def read(source: Source) -> Iterator[Record]:
    assert GAME.read_positions
    numbered = list(below_title(source, has_moves))
    text = "\n" * (numbered[0][0] - 1) + "\n".join(line for _, line in numbered)
    for line, board in GAME.read_positions(text):
        start = board.root()
        step = SetUp({cell: side for side in Side for cell in start.cells(side)}, start.turn)
        names = (GAME.notation.format_move(move, board.size) for move in board.moves)
        yield Record(
            GAME, board.size, parse_move, steps=[step, *map(shared_play, names)], line=line
        )
