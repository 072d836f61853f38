"""Positions of one game: from a record, or from an argument that stands for one."""

import os

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_text
from challenge._core.types import Size
from challenge.records import _columns
from challenge.records._reading import played_games, source_of
from challenge.records._text import source_name


def load_positions(
    source: str, game: Game, size: Size | None = None, format: str | None = None, swap: bool = False
) -> list[BaseBoard]:
    """`size` is for lists of columns that name none. Any other position must agree with it."""
    boards = _read(source, game, size, format, swap)
    if size is not None and game is not _columns.GAME:
        wanted = game.new_board(size).size
        for number, board in enumerate(boards, 1):
            if board.size != wanted:
                raise ValueError(
                    f"{source_name(source)}: position {number} "
                    f"has size {size_text(board.size)}, not {wanted}"
                )
    return boards


def _read(
    path: str, game: Game, size: Size | None, format: str | None, swap: bool
) -> list[BaseBoard]:
    is_typed = path != "-" and _columns.is_line(path) and not os.path.isfile(path)  # noqa: PTH113
    if game is _columns.GAME and is_typed:
        return [_columns.read_argument(path, size).replay()]
    with source_of(path, game=game.name, size=size, may_be_typed=True, swap=swap) as source:
        return [board for board, _ in played_games(source, format)]
