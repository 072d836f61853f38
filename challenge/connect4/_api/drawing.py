"""A Connect Four board as text and as SVG. Columns count from 1, and rows from 1 at the bottom."""

from challenge._core.board.drawing import UNIT, board_text, svg_document, svg_label, svg_pieces
from challenge._core.board.protocol import BaseBoard
from challenge.connect4._api.notation import format_move

_COLOURS = "#b3202c", "#f4c430"
_MARGIN = 1.25 * UNIT


def board_lines(board: BaseBoard) -> str:
    rows, cols = board.shape
    labels = {row: str(rows - row) for row in board._shown_rows()}
    text = board_text(board, "XO", columns=[format_move(col) for col in range(cols)], rows=labels)
    dead = rows - len(labels)
    return f"{text}\n({dead} dead row{'s' * (dead > 1)} below)" if dead else text


def cell_centre(row: int, col: int) -> tuple[float, float]:
    return _MARGIN + (col + 0.5) * UNIT, (row + 1.25) * UNIT


def board_svg(board: BaseBoard) -> str:
    rows, cols = board.shape
    shown = board._shown_rows()
    xs = [cell_centre(0, col)[0] for col in range(cols)]
    ys = {row: cell_centre(row, 0)[1] for row in shown}
    top, width, height = 0.75 * UNIT, cols * UNIT, len(shown) * UNIT
    # A round dash of no length is a hole, so one line draws a whole row.
    holes = "".join(f"M{xs[0]:g} {y:g}h{width - UNIT + 1:g}" for y in ys.values())
    shapes = [
        f'<rect x="{_MARGIN:g}" y="{top:g}" width="{width}" height="{height}" fill="#2456a6"/>',
        f'<path d="{holes}" stroke="#fff" stroke-width="{UNIT * 0.8:g}" '
        f'stroke-linecap="round" stroke-dasharray="0 {UNIT}"/>',
        *(svg_label(x, top / 2, format_move(col)) for col, x in enumerate(xs)),
        *(svg_label(_MARGIN / 2, y, str(rows - row)) for row, y in ys.items()),
    ]
    discs = (cell for side in (board.turn, board.turn.opponent) for cell in board.cells(side))
    centres = {(row, col): (xs[col], ys[row]) for row, col in discs if row in ys}
    shapes += svg_pieces(board, centres, _COLOURS)
    title = f"Connect Four, {cols}x{rows}"
    return svg_document(_MARGIN + width + UNIT / 4, height + UNIT, title, shapes)
