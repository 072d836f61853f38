"""Text and SVG for boards. Each game says where its cells lie; the rest is the same."""

from collections.abc import Iterable, Mapping, Sequence

from challenge._core.board.notation import column_name
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Move, Side

UNIT = 32
"""The distance between the centres of neighbouring cells."""

_MAX_PIXELS = 900


def board_text(
    board: BaseBoard,
    symbols: str,
    *,
    slanted: bool = False,
    columns: Sequence[str] | None = None,
    rows: Mapping[int, str] | None = None,
) -> str:
    """Rows of symbols under column names. A slanted board shifts each row by half a cell.

    `rows` has the label of each row to show. By default a1 is the top left cell.
    """
    height, length = board.shape
    columns = columns or [column_name(col) for col in range(length)]
    rows = rows or {row: str(row + 1) for row in range(height)}
    width, margin = max(map(len, columns)) + 1, max(map(len, rows.values()))
    if slanted:
        width += width % 2
    lines = [" " * margin + "".join(name.rjust(width) for name in columns)]
    for row, label in rows.items():
        sides = (board[row, col] for col in range(length))
        cells = "".join(("." if side is None else symbols[side]).rjust(width) for side in sides)
        lines.append(" " * (row * width // 2 * slanted) + label.rjust(margin) + cells)
    return "\n".join(lines)


def grid_centre(row: int, col: int) -> tuple[float, float]:
    """Of a cell on a square grid, which has a margin for its labels."""
    return (col + 1.5) * UNIT, (row + 1.5) * UNIT


def svg_label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:g}" y="{y + 4.5:g}">{text}</text>'


def svg_pieces(
    board: BaseBoard,
    centres: Mapping[Move, tuple[float, float]],
    colours: tuple[str, str] = ("#1b1b1b", "#fafafa"),
) -> Iterable[str]:
    """The pieces on the cells that have a centre, with a dot on the last move."""
    for side in Side:
        yield f'<g fill="{colours[side]}" stroke="#111">'
        for x, y in (centres[cell] for cell in board.cells(side) if cell in centres):
            yield f'<circle cx="{x:g}" cy="{y:g}" r="{UNIT * 0.4:g}"/>'
        yield "</g>"
    if (last := board._last_cell()) and last in centres:
        x, y = centres[last]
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
