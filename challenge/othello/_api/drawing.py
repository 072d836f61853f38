"""An Othello board as SVG."""

from challenge._core.board.drawing import UNIT, grid_centre, svg_document, svg_label, svg_pieces
from challenge._core.board.notation import column_name
from challenge._core.board.protocol import BaseBoard


def board_svg(board: BaseBoard) -> str:
    size, span = board.size, board.size * UNIT
    centres = {(row, col): grid_centre(row, col) for row in range(size) for col in range(size)}
    grid = "".join(
        f"M{UNIT} {offset}h{span}M{offset} {UNIT}v{span}"
        for offset in range(UNIT, span + 2 * UNIT, UNIT)
    )
    shapes = [
        f'<rect x="{UNIT}" y="{UNIT}" width="{span}" height="{span}" fill="#2f8f5b"/>',
        f'<path d="{grid}" stroke="#17482d"/>',
        *(svg_label((col + 1.5) * UNIT, UNIT * 0.6, column_name(col)) for col in range(size)),
        *(svg_label(UNIT * 0.6, (row + 1.5) * UNIT, str(row + 1)) for row in range(size)),
        *svg_pieces(board, centres),
    ]
    return svg_document(span + 1.5 * UNIT, span + 1.5 * UNIT, f"Othello, {size}x{size}", shapes)
