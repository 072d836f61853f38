"""Games as replay.js wants them: as changes to cells, so that it needs no rules.

A cell is row * columns + col. A move is a list: its cell, "pass" or "swap", and then the other
cells that it changed. Each of those is 3 * its distance from the one before + what it now holds:
0 for nothing, 1 for the first side and 2 for the second.
"""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_label, size_text
from challenge._core.types import PASS, AnyMove, Move, Side, Size


def game_data(game: Game) -> dict[str, Any]:
    """What a Replay is constructed with."""
    return {
        "style": asdict(game.style),
        "counts": game.count(game.new_board()) is not None,
        "sides": [game.side_label(side) for side in Side],
    }


def board_data(game: Game, size: Size) -> dict[str, Any]:
    rows, cols = game.new_board(size).shape
    return {
        "size": size_text(size),
        "label": board_label(size),
        "rows": [game.notation.row_name(row, rows) for row in range(rows)],
        "cols": [game.notation.column_name(col) for col in range(cols)],
    }


def board_label(size: Size) -> str:
    return size_label(size).replace("x", "×")


def cell_numbers(board: BaseBoard, cells: Iterable[Move]) -> list[int]:
    width = board.shape[1]
    return [row * width + col for row, col in cells]


def play_through(
    board: BaseBoard, moves: Iterable[AnyMove], *, force: bool = False
) -> dict[str, Any]:
    """Play the moves on this board, and give its start and their changes.

    `force` allows what only other people's rules do, as a record may need.
    """
    start, turn = [cell_numbers(board, board.cells(side)) for side in Side], board.turn
    rows, cols = board.shape
    area, push = rows * cols, board._force if force else board.push
    owners, changes = _owners(board, area), []
    for ply, move in enumerate(moves, turn):
        push(move)
        row, col = move if isinstance(move, tuple) else board._last_cell() or PASS
        change: list[int | str] = ["pass" if move == PASS else "swap"]
        if row >= 0:
            change = [row * cols + col]
            owners += (1 + ply % 2) << 8 * (row * cols + col)
        before, owners = owners, _owners(board, area)
        if before != owners:
            differs = (before ^ owners).to_bytes(area, "little").translate(_IS_SET)
            now, last = owners.to_bytes(area, "little"), 0
            cell = differs.find(1)
            while cell >= 0:
                change.append(3 * (cell - last) + now[cell])
                last, cell = cell, differs.find(1, cell + 1)
        changes.append(change)
    return {"start": start, "turn": turn, "moves": changes}


_IS_SET = bytes(map(bool, range(256)))


def _owners(board: BaseBoard, area: int) -> int:
    """What each cell holds, a byte a cell, as one number: so positions are compared at once."""
    planes = board._planes()
    mover = int.from_bytes(planes[:area], "little")
    other = int.from_bytes(planes[area : 2 * area], "little")
    return other | mover << 1 if board.turn else mover | other << 1


def compact_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def pack(text: str) -> str:
    """Deflated and in base64, for `unpack` in replay.js."""
    return base64.b64encode(zlib.compress(text.encode())).decode()
