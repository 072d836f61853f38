"""Cell names as Othello and Hex players write them: a1 is top left; columns go on z, aa, ab."""

import operator
import re
from string import ascii_lowercase

from challenge._core.types import PASS, Move

_CELL = re.compile(r"([a-z]{1,2})\s*([0-9]{1,3})")


def column_name(col: int) -> str:
    high, low = divmod(col, 26)
    return (ascii_lowercase[high - 1] if high else "") + ascii_lowercase[low]


def format_move(move: Move) -> str:
    """The name of a move in Othello or Hex.

    Args:
        move: (row, col), or PASS.

    Raises:
        ValueError: no board has this cell.

    >>> from challenge import PASS, othello
    >>> othello.format_move((4, 5)), othello.format_move(PASS)
    ('f5', 'pass')
    """
    row, col = map(operator.index, move)
    if (row, col) == PASS:
        return "pass"
    if not (0 <= row < 64 and 0 <= col < 64):
        raise ValueError(f"{move} is not a cell of any board")
    return f"{column_name(col)}{row + 1}"


def parse_move(text: str, size: int = 64) -> Move:
    """The move with this name, in Othello or Hex.

    Args:
        text: such as `f5` or `pass`, in either case.
        size: the board's.

    Raises:
        ValueError: it is not the name of a move, or the cell is off the board.

    >>> from challenge import othello
    >>> othello.parse_move("F5", 8)
    (4, 5)
    """
    name = text.strip().lower()
    if name == "pass":
        return PASS
    match = _CELL.fullmatch(name)
    if not match:
        raise ValueError(f"{text!r:.40} is not a move: write a column and a row, such as c4")
    col = -1
    for letter in match[1]:
        col = (col + 1) * 26 + ascii_lowercase.index(letter)
    row = int(match[2]) - 1
    if not (0 <= row < size and col < size):
        raise ValueError(f"{match[1]}{match[2]} is off the {size}x{size} board")
    return row, col
