"""An analysis as a table, and as SVG: the board with the candidates' values on it."""

import math
from collections.abc import Iterator, Sequence

from challenge._core.board.drawing import UNIT
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import PASS, Line

_SHOWN_PLIES = 10
_BEST, _GOOD, _POOR = "#8fd3ff", "#c9f0b0", "#ffc9b8"
_GOOD_WITHIN = 0.1
"""Of the best line's value."""


def value_text(line: Line) -> str:
    if line.exact:
        return "win" if line.value > 0 else "loss" if line.value < 0 else "draw"
    # An estimate is never rounded up to a certainty.
    return f"{max(-0.99, min(round(line.value, 2), 0.99)) + 0:+.2f}"


def score_text(line: Line) -> str:
    if line.score is None:
        return ""
    return f"{line.score + 0:+g}" if line.exact else f"{round(line.score, 1) + 0:+.1f}"


def analysis_text(board: BaseBoard, lines: Sequence[Line]) -> str:
    columns = {
        "value": [value_text(line) for line in lines],
        "score": [score_text(line) for line in lines],
        "visits": ["" if line.visits is None else f"{line.visits:,}" for line in lines],
    }
    padded = [
        [cell.rjust(max(map(len, [name, *cells]))) for cell in [name, *cells]]
        for name, cells in columns.items()
        if any(cells)
    ]
    plays = ["line", *(_play_text(board, line) for line in lines)]
    return "\n".join("  ".join(row) for row in zip(*padded, plays, strict=True))


def analysis_svg(
    board: BaseBoard, lines: Sequence[Line], ownership: Sequence[Sequence[float]] | None
) -> str:
    marks = [*_owner_marks(board, ownership or ())]
    marks += (_candidate_mark(board, line, lines[0]) for line in lines)
    return f"{board._repr_svg_().removesuffix('</svg>')}{''.join(marks)}</svg>"


def _play_text(board: BaseBoard, line: Line) -> str:
    return " ".join(map(board._move_name, line.pv[:_SHOWN_PLIES]))


def _owner_marks(board: BaseBoard, ownership: Sequence[Sequence[float]]) -> Iterator[str]:
    """Squares whose areas show how sure the owner is. Stones get one only if they may be dead."""
    for row, shares in enumerate(ownership):
        for col, share in enumerate(shares):
            owner, side = int(share < 0), 0.5 * UNIT * math.sqrt(abs(share))
            if abs(share) > 0.1 and board[row, col] != owner:
                x, y = (each - side / 2 for each in board._svg_centre((row, col)))
                yield (
                    f'<rect x="{x:.1f}" y="{y:.1f}" width="{side:.1f}" height="{side:.1f}" '
                    f'fill="{"#fff" if owner else "#000"}" opacity="0.7"/>'
                )


def _candidate_mark(board: BaseBoard, line: Line, best: Line) -> str:
    """A disc with the value, and the line of play as its tooltip. A pass is in the top corner."""
    x, y = (UNIT / 2, UNIT / 2) if line.move == PASS else board._svg_centre(line.move)
    colour = _BEST if line is best else _GOOD if best.value - line.value < _GOOD_WITHIN else _POOR
    labels = [value_text(line), "pass" if line.move == PASS else score_text(line)]
    heights = (-1, 8) if labels[1] else (3,)
    texts = "".join(
        f'<text x="{x:g}" y="{y + height:g}">{label}</text>'
        for label, height in zip(labels, heights, strict=False)
    )
    return (
        f'<g font-size="9"><title>{_play_text(board, line)}</title><circle cx="{x:g}" cy="{y:g}" '
        f'r="{UNIT * 0.47:g}" fill="{colour}" stroke="#333" stroke-width="{1 + (line is best)}"/>'
        f"{texts}</g>"
    )
