"""What `analyse` returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from challenge._core.analysis.drawing import analysis_svg, analysis_text
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Line


@dataclass(frozen=True)
class Analysis:
    """What the engine makes of a position. It prints as a table, and in a notebook as a board."""

    __module__ = "challenge"

    lines: tuple[Line, ...]
    """Best first."""
    nodes: int
    seconds: float = field(compare=False)
    """Of CPU time."""
    board: BaseBoard = field(repr=False, hash=False)
    """A copy of the position."""
    ownership: tuple[tuple[float, ...], ...] | None = field(default=None, repr=False)
    """In Go, by row and column: from 1 if the point is surely Black's, to -1 if White's."""

    def __str__(self) -> str:
        return analysis_text(self.board, self.lines)

    def _repr_svg_(self) -> str:
        return analysis_svg(self.board, self.lines, self.ownership)
