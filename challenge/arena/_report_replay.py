"""Games as the report's script wants them: as changes to cells, so that it needs no rules.

A cell is row * size + col. A move is a list: its cell, then the cells that it turned to the
mover's colour, each as a distance from the one before. A pass is an empty list.
"""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from challenge._core.board import BaseBoard
from challenge._core.types import PASS, Move, Side


def pack_start(board: BaseBoard) -> list[list[int]]:
    return [[row * board.size + col for row, col in board.cells(side)] for side in Side]


def pack_moves(board: BaseBoard, moves: Iterable[Move]) -> str:
    """Play the moves, and give their changes as JSON, deflated and in base64."""
    size, neighbours = board.size, _neighbours(board.size)
    owned = [set(cells) for cells in pack_start(board)]
    changes = []
    for move in moves:
        mover = board.turn
        board.push(move)
        mine, theirs = owned[mover], owned[1 - mover]
        cells = [] if move == PASS else [move[0] * size + move[1]]
        # What a move changes hangs together, so search outwards from it. The list grows meanwhile.
        for cell in cells:
            for other in neighbours[cell] & theirs:
                if board[divmod(other, size)] is mover:
                    theirs.remove(other)
                    cells.append(other)
        mine.update(cells)
        cells[1:] = sorted(cells[1:])
        changes.append([after - before for before, after in pairwise([0, *cells])])
    text = json.dumps(changes, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()


@cache
def _neighbours(size: int) -> list[frozenset[int]]:
    near = [range(max(index - 1, 0), min(index + 2, size)) for index in range(size)]
    return [
        frozenset(row * size + col for row in rows for col in cols)
        for rows in near
        for cols in near
    ]
