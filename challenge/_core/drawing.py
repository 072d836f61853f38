"""Text and SVG for boards. Each game says where its cells lie; the rest is the same."""

from collections.abc import Iterable

from challenge._core.board import BaseBoard
from challenge._core.notation import column_name
from challenge._core.types import PASS, Move, Side

UNIT = 32
"""The distance between the centres of neighbouring cells."""

_MAX_PIXELS = 900


def board_text(board: BaseBoard, symbols: str, *, slanted: bool = False) -> str:
    """Rows of symbols under column names. A slanted board shifts each row by half a cell."""
    size = board.size
    width, margin = len(column_name(size - 1)) + 1, len(str(size))
    if slanted:
        width += width % 2
    lines = [" " * margin + "".join(column_name(col).rjust(width) for col in range(size))]
    for row in range(size):
        sides = (board[row, col] for col in range(size))
        cells = "".join(("." if side is None else symbols[side]).rjust(width) for side in sides)
        lines.append(" " * (row * width // 2 * slanted) + str(row + 1).rjust(margin) + cells)
    return "\n".join(lines)


def svg_label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:g}" y="{y + 4.5:g}">{text}</text>'


def svg_pieces(board: BaseBoard, centres: dict[Move, tuple[float, float]]) -> Iterable[str]:
    """Black for the first side and white for the second, with a dot on the last move."""
    for side, colour in ((Side.FIRST, "#1b1b1b"), (Side.SECOND, "#fafafa")):
        yield f'<g fill="{colour}" stroke="#111">'
        for cell in board.cells(side):
            x, y = centres[cell]
            yield f'<circle cx="{x:g}" cy="{y:g}" r="{UNIT * 0.4:g}"/>'
        yield "</g>"
    placed = [move for move in board.moves if move != PASS]
    if placed:
        x, y = centres[placed[-1]]
        yield f'<circle cx="{x:g}" cy="{y:g}" r="{UNIT * 0.11:g}" fill="#e4572e"/>'


def svg_document(width: float, height: float, title: str, shapes: Iterable[str]) -> str:
    scale = min(1, _MAX_PIXELS / width)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width * scale:.0f}" height="{height * scale:.0f}" role="img" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">'
        f'<title>{title}</title><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(shapes)}</svg>"
    )
