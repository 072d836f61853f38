"""The Hex board for Python programs."""

from __future__ import annotations

from typing import Any

from challenge._core.board.drawing import board_text
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Move, Side
from challenge.hex import _module
from challenge.hex._api.drawing import board_svg, cell_centre
from challenge.hex._api.names import format_move


class Board(_module.CompiledBoard, BaseBoard):
    """A Hex game on a board from 2x2 to 64x64. V moves first, and joins top and bottom.

    Args:
        size: the number of cells along a side; 11 by default.
        swap: whether H may answer the first move with SWAP, which mirrors that stone in the long
            diagonal and makes it H's.

    Raises:
        ValueError: `size` is out of range.
        TypeError: `swap` is not a bool.

    >>> from challenge import hex
    >>> board = hex.Board(2)
    >>> for move in (0, 1), (0, 0), (1, 0):
    ...     board.push(move)
    >>> board.winner() == hex.VERTICAL
    True
    """

    __module__ = "challenge.hex"
    __slots__ = ()
    _GAME_ID = 2
    _LAST_ACTION = _module.SWAP

    def __eq__(self, other: object) -> bool:
        """As for any board. The swap rule counts only while it can still be used."""
        if not isinstance(other, Board) or not (
            isinstance(other, type(self)) or isinstance(self, type(other))
        ):
            return NotImplemented
        return self._position() == other._position()

    def _position(self) -> tuple[Any, ...]:
        return self.size, self._awaits_swap(), self._setup()

    def _arguments(self) -> tuple[Any, ...]:
        return (self.size, True) if self.swap else (self.size,)

    def _without_swap_rule(self) -> Board:
        """The same position in a plain game. After a swap, that starts with H's stone."""
        board, moves = self._plain_copy(), list[Move]()
        while board.moves[-1:] not in ([], [_module.SWAP]):
            moves.append(board.pop())
        plain = Board(self.size)
        plain._set_up(*board._setup())
        for move in reversed(moves):
            plain._force(move)
        return plain

    def _last_cell(self) -> Move | None:
        last = super()._last_cell()
        return self.cells(Side.SECOND)[0] if last == _module.SWAP else last

    def __str__(self) -> str:
        return board_text(self, "VH", slanted=True)

    def _repr_svg_(self) -> str:
        return board_svg(self)

    def _svg_centre(self, move: Move) -> tuple[float, float]:
        """A swap is drawn on the stone that it would take."""
        return cell_centre(*(self.cells(Side.FIRST)[0] if move == _module.SWAP else move))

    def _move_name(self, move: Move) -> str:
        return format_move(move)
