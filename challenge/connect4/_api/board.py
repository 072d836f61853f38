"""The Connect Four board for Python programs."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, SupportsIndex

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import IllegalMoveError
from challenge.connect4 import _module
from challenge.connect4._api.drawing import board_lines, board_svg, cell_centre
from challenge.connect4._api.notation import format_move, parse_moves

if TYPE_CHECKING:
    from typing_extensions import Self

_ALWAYS_SHOWN_WHOLE = 8


class Board(_module.CompiledBoard, BaseBoard):
    """A game on up to 1,024 columns and rows, won by `connect` in a row. A move is a column.

    Args:
        cols, rows: each from 1 to 1,024.
        connect: how many in a row win, from 1 to 1,024.

    Raises:
        ValueError: one of them is out of range.

    >>> from challenge import connect4
    >>> board = connect4.Board()
    >>> board.push(3)
    >>> board[5, 3] == connect4.RED
    True
    """

    __module__ = "challenge.connect4"
    __slots__ = ()
    _GAME_ID = 4

    @classmethod
    def from_moves(cls, moves: str, cols: int = 7, rows: int = 6, connect: int = 4) -> Self:
        """The board after a string of moves, such as `4453`, whose columns count from 1.

        Args:
            moves: a digit for each move. Above nine columns, put spaces or commas between moves.
            cols, rows, connect: as for `Board`.

        Raises:
            ValueError: the text names something that is no column of this board.
            IllegalMoveError: a column is full, or the game is over before the last move.

        >>> from challenge import connect4
        >>> connect4.Board.from_moves("4453").moves
        [3, 3, 4, 2]
        """
        board = cls(cols, rows, connect)
        for number, col in enumerate(parse_moves(moves, cols), 1):
            try:
                board.push(col)
            except IllegalMoveError as error:
                reason = str(error).partition(": ")[2]
                raise IllegalMoveError(
                    f"move {number}, in column {format_move(col)}, is illegal: {reason}"
                ) from None
        return board

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self.rows, self.cols

    def to_action(self, move: SupportsIndex) -> int:
        """A move's number, which in this game is the move itself.

        Args:
            move: a column, open or full.

        Raises:
            IllegalMoveError: it is off the board.
            TypeError: it is not an integer.
        """
        col = operator.index(move)
        if not 0 <= col < self.cols:
            raise IllegalMoveError(f"{col} is illegal: it is off the board")
        return col

    def to_move(self, action: SupportsIndex) -> int:
        """The column that has this number.

        Args:
            action: an index of `mask()`.

        Raises:
            IllegalMoveError, TypeError: as `to_action` does.
        """
        return Board.to_action(self, action)

    def dead_rows(self) -> int:
        """How many rows at the bottom lie too far below every playable cell to matter.

        Once the game is over the last disc counts as playable, so a winning line is never dead.
        """
        lowest = min(map(self.height, range(self.cols)))
        if self.is_over():
            last = self._last_cell()
            lowest = min(lowest, self.rows - 1 - last[0]) if last else 0
        return max(0, lowest - (self.connect - 1))

    def _shown_rows(self) -> range:
        return range(self.rows - (self.dead_rows() if self.rows > _ALWAYS_SHOWN_WHOLE else 0))

    def __str__(self) -> str:
        return board_lines(self)

    def _repr_svg_(self) -> str:
        return board_svg(self)

    def _svg_centre(self, move: int) -> tuple[float, float]:
        return cell_centre(self.rows - 1 - self.height(move), move)

    def _move_name(self, move: int) -> str:
        return format_move(move)
