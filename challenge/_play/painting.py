"""A board in colour. Without colour it is the board's own text, so nothing is lost."""

from __future__ import annotations

from dataclasses import dataclass

from rich.text import Text

from challenge._core.board import BaseBoard
from challenge._core.notation import column_name
from challenge._core.types import PASS, Move, Side
from challenge.records._record import game_of

# Numbered colours, as a terminal's theme may redefine the named ones.
_PIECES = ("color(16)", "color(231)")
_EMPTY = "color(235)"
_LAST_MOVE = "color(173)"


@dataclass(frozen=True)
class _Look:
    ground: str
    marks_moves: bool
    """Whether to point out the legal moves, which in Hex are all the empty cells."""
    slanted: bool
    goals: tuple[str, str] = ("", "")


_LOOKS = {
    "othello": _Look("color(29)", marks_moves=True, slanted=False),
    "hex": _Look(
        "color(137)",
        marks_moves=False,
        slanted=True,
        goals=("join top and bottom", "join left and right"),
    ),
}


def goal(board: BaseBoard, side: Side) -> str:
    return _LOOKS[game_of(board).name].goals[side]


def paint(board: BaseBoard, columns: int, *, with_moves: bool) -> Text:
    """The board, with wide cells if they fit in this many columns."""
    look, size = _LOOKS[game_of(board).name], board.size
    widths = (4, 2) if look.slanted else (3, 2)
    shift = (size - 1) / 2 * look.slanted
    width = next((each for each in widths if (size + shift) * each + 10 <= columns), 2)
    legal = set(board.legal_moves()) if with_moves and look.marks_moves else set()
    last = next((move for move in reversed(board.moves) if move != PASS), None)

    def cell(place: Move) -> tuple[str, str]:
        side, ground = board[place], _LAST_MOVE if place == last else look.ground
        if side is not None:
            symbol, colour = "●", _PIECES[side]
        else:
            symbol, colour = ("+", "color(226)") if place in legal else ("·", _EMPTY)
        return _centred(symbol, width), f"{colour} on {ground}"

    # In Hex, each side's edges have the colour of its stones.
    rim = ("╲" * look.slanted, f"bold {_PIECES[Side.SECOND]} on {look.ground}")
    edge = ("━" * (size * width + 2), f"{_PIECES[Side.FIRST]} on {look.ground}")
    headings = [" " * (3 + look.slanted) + names for names in _column_names(size, width)]
    lines = list(map(Text, headings))
    if look.slanted:
        lines.append(Text.assemble("   ", edge))
    for row in range(size):
        indent = " " * (row * width // 2 * look.slanted)
        cells = (cell((row, col)) for col in range(size))
        lines.append(Text.assemble(f"{indent}{row + 1:2} ", rim, *cells, rim))
    if look.slanted:
        lines.append(Text.assemble(indent + "   ", edge))
        lines += (Text(indent + heading) for heading in headings)
    return Text("\n").join(lines)


def _centred(symbol: str, width: int) -> str:
    return (" " * (width > 2) + symbol).ljust(width)


def _column_names(size: int, width: int) -> list[str]:
    """One line, or two where the names have two letters, to be read downwards."""
    names = [column_name(col).rjust(len(column_name(size - 1))) for col in range(size)]
    return [
        "".join(_centred(letter, width) for letter in letters)
        for letters in zip(*names, strict=True)
    ]
