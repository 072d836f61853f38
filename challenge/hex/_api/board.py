"""The Hex board for Python programs."""

from challenge._core.board.drawing import board_text
from challenge._core.board.notation import format_move
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import Move
from challenge.hex import _module
from challenge.hex._api.drawing import board_svg, cell_centre


class Board(_module.CompiledBoard, BaseBoard):
    """A Hex game on a board from 2x2 to 64x64. V moves first, and joins top and bottom.

    Args:
        size: the number of cells along a side; 11 by default.

    Raises:
        ValueError: `size` is out of range.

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

    def __str__(self) -> str:
        return board_text(self, "VH", slanted=True)

    def _repr_svg_(self) -> str:
        return board_svg(self)

    def _svg_centre(self, move: Move) -> tuple[float, float]:
        return cell_centre(*move)

    def _move_name(self, move: Move) -> str:
        return format_move(move)
