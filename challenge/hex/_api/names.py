"""The names of Hex's moves: those of the cells, and the swap."""

from challenge._core.board import notation
from challenge._core.types import Move
from challenge.hex._module import SWAP


def format_move(move: Move) -> str:
    """The name of a move.

    Args:
        move: (row, col), SWAP or PASS.

    Raises:
        ValueError: no board has this cell.

    >>> from challenge import hex
    >>> hex.format_move((4, 5)), hex.format_move(hex.SWAP)
    ('f5', 'swap')
    """
    return "swap" if tuple(move) == SWAP else notation.format_move(move)


def parse_move(text: str, size: int = 64) -> Move:
    """The move with this name.

    Args:
        text: such as `f5`, `swap` or `swap-pieces`, in either case.
        size: the board's.

    Raises:
        ValueError: it is not the name of a move, or the cell is off the board.

    >>> from challenge import hex
    >>> hex.parse_move("F5", 8), hex.parse_move("swap") == hex.SWAP
    ((4, 5), True)
    """
    is_swap = text.strip().lower() in ("swap", "swap-pieces")
    return SWAP if is_swap else notation.parse_move(text, size)
