"""A Hex board as SVG. Each side's two edges have the colour of its stones."""

import math

from challenge._core.board.drawing import UNIT, svg_document, svg_label, svg_pieces
from challenge._core.board.notation import column_name
from challenge._core.board.protocol import BaseBoard

_RADIUS = round(UNIT / math.sqrt(3), 1)
_HALF = UNIT / 2
_HEXAGON = (
    f"m0 {-_RADIUS:g}l{_HALF:g} {_RADIUS / 2:g}v{_RADIUS:g}l{-_HALF:g} {_RADIUS / 2:g}"
    f"l{-_HALF:g} {-_RADIUS / 2:g}v{-_RADIUS:g}z"
)


def cell_centre(row: float, col: float) -> tuple[float, float]:
    return round((col + row / 2 + 2.1) * UNIT, 2), round((row + 1.9) * 1.5 * _RADIUS, 2)


def _edges(size: int) -> list[str]:
    """Four triangles, of which only the rims show from under the cells."""
    low, middle, high = -0.9, (size - 1) / 2, size - 0.1
    corners = [(low, low), (low, high), (high, high), (high, low)]
    shapes = []
    for index, colour in enumerate(("#1b1b1b", "#fafafa") * 2):
        places = corners[index], corners[(index + 1) % 4], (middle, middle)
        points = " ".join("{:g},{:g}".format(*cell_centre(*place)) for place in places)
        shapes.append(f'<polygon points="{points}" fill="{colour}" stroke="#555"/>')
    return shapes


def board_svg(board: BaseBoard) -> str:
    size = board.size
    centres = {(row, col): cell_centre(row, col) for row in range(size) for col in range(size)}
    cells = "".join(f"M{x:g} {y:g}{_HEXAGON}" for x, y in centres.values())
    shapes = [
        *_edges(size),
        f'<path d="{cells}" fill="#e3c385" stroke="#7a6233"/>',
        *(svg_label(*cell_centre(-1.35, col), column_name(col)) for col in range(size)),
        *(svg_label(*cell_centre(row, -1.45), str(row + 1)) for row in range(size)),
        *svg_pieces(board, centres),
    ]
    return svg_document(*cell_centre(size + 0.2, size + 0.1), f"Hex, {size}x{size}", shapes)
