"""The Othello board for Python programs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from challenge._core.board.drawing import board_text, grid_centre
from challenge._core.board.notation import format_move
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Move
from challenge.othello import _module
from challenge.othello._api.drawing import board_svg
from challenge.othello._api.notation import format_obf, parse_obf

if TYPE_CHECKING:
    from typing_extensions import Self


class Board(_module.CompiledBoard, BaseBoard):
    """An Othello game, from the starting position. Black moves first.

    Args:
        size: the number of squares along a side; even, from 4 to 64.

    Raises:
        ValueError: `size` is odd or out of range.

    >>> from challenge import othello
    >>> board = othello.Board(8)
    >>> board.push(othello.parse_move("d3"))
    >>> board.discs()
    (4, 1)
    """

    __module__ = "challenge.othello"
    __slots__ = ()
    _GAME_ID = 1

    @classmethod
    def from_obf(cls, text: str) -> Self:
        """Read a position in OBF, the one-line form of the FFO endgames.

        Args:
            text: the squares row by row (X black, O white, - empty), then the side to move.
                Spaces, and anything after a semicolon, are ignored.

        Raises:
            ValueError: a symbol is unknown, or their number fits no board.
            TypeError: `text` is not a str.

        >>> from challenge import othello
        >>> othello.Board.from_obf("---- -OX- -XO- ---- X") == othello.Board(4)
        True
        """
        return cls.from_cells(*parse_obf(text))

    def to_obf(self) -> str:
        """The position as `from_obf` reads it."""
        return format_obf(self)

    def __str__(self) -> str:
        return board_text(self, "XO")

    def _repr_svg_(self) -> str:
        return board_svg(self)

    def _svg_centre(self, move: Move) -> tuple[float, float]:
        return grid_centre(*move)

    def _move_name(self, move: Move) -> str:
        return format_move(move)
