"""The Go board for Python programs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from challenge._core.board.drawing import board_text, grid_centre
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Move, Side
from challenge.go import _module
from challenge.go._api.drawing import board_svg
from challenge.go._api.notation import COLUMNS, format_move, handicap_points

if TYPE_CHECKING:
    from typing_extensions import Self


class Board(_module.CompiledBoard, BaseBoard):
    """A Go game on a board from 2x2 to 19x19: area scoring, positional superko, no suicide.

    Args:
        size: the number of lines each way.
        komi: what White adds to its area; any finite number.

    Raises:
        ValueError: the size is out of range, or the komi is not finite.

    >>> from challenge import go
    >>> board = go.Board(9)
    >>> board.push((2, 6))
    >>> board.turn == go.WHITE, board.score()
    (True, 73.5)
    """

    __module__ = "challenge.go"
    __slots__ = ()
    _GAME_ID = 3

    @classmethod
    def with_handicap(cls, size: int, stones: int, komi: float = 0.5) -> Self:
        """A board with Black's handicap stones on their fixed points, and White to move.

        Args:
            size: 7 to 19.
            stones: 2 to 9; at most 4 on 7x7 and on even sizes.
            komi: what White adds to its area.

        Raises:
            ValueError: this size has no fixed places for so many stones.

        >>> from challenge import go
        >>> go.Board.with_handicap(19, 2).cells(go.BLACK)
        [(3, 15), (15, 3)]
        """
        return cls.from_cells(size, handicap_points(size, stones), [], Side.SECOND, komi=komi)

    def _arguments(self) -> tuple[Any, ...]:
        return self.size, self.komi

    def _setup(self) -> tuple[Any, ...]:
        return (*super()._setup(), self.ko)

    def __str__(self) -> str:
        rows = {row: str(self.size - row) for row in range(self.size)}
        return board_text(self, "XO", columns=COLUMNS[: self.size], rows=rows)

    def _repr_svg_(self) -> str:
        return board_svg(self)

    def _svg_centre(self, move: Move) -> tuple[float, float]:
        return grid_centre(*move)

    def _move_name(self, move: Move) -> str:
        return format_move(move, self.size)
