"""Connect Four by the line: columns counted from 1, as in 4453.

A size such as 9x7x5 may come first. A score may follow, as in Pascal Pons's test sets. Columns may
be set apart by commas or spaces, and must be on a board with more than nine.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from challenge._core.board import BaseBoard
from challenge._core.sizes import parse_size, size_text
from challenge._core.types import Size
from challenge._games import GAMES
from challenge.records._record import Header, Record, check_length, excerpt, has_moves, shared_play
from challenge.records._text import data_lines

GAME = GAMES["connect4"]
_LINE = re.compile(
    r"(?:(?P<size>[0-9]{1,4}(?: ?[x×] ?[0-9]{1,4}){1,2})(?![0-9]):?)?(?P<moves>[-+0-9\s,;\"']*)",
    re.IGNORECASE,
)
_SCORED = re.compile(r"([0-9]+)\s*[\s,;]\s*[-+]?[0-9]{1,2}|([0-9,]+)\s+[-+]?[0-9]{1,4}")


def recognises(text: str) -> bool:
    """Othello's lines have cells in them, or are a square size alone."""
    lines = [line for _, line in data_lines(text, has_moves, most=20)]
    is_othello_size = re.compile(r"([0-9]+) ?[x×] ?\1", re.IGNORECASE).fullmatch
    return bool(lines and _LINE.fullmatch(lines[0]) and not is_othello_size(lines[0])) and (
        not re.search("^[^#\n]*\\b[a-h][1-8][a-h][1-8]", text[:4096], re.IGNORECASE | re.MULTILINE)
    )


def read(text: str, size: Size | None = None) -> Iterator[Record]:
    """`size` is for the lines that name none."""
    for number, line in data_lines(text, has_moves):
        try:
            record = parse_line(line, size, may_have_score=True)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        record.line = number
        yield record


def is_line(text: str) -> bool:
    return bool(_LINE.fullmatch(text.strip()))


def parse_line(line: str, size: Size | None, *, may_have_score: bool = False) -> Record:
    match = _LINE.fullmatch(line.strip())
    if not match:
        raise ValueError(f"{excerpt(line)!r} is not a list of columns such as 4453")
    board = GAME.new_board(parse_size(match["size"]) if match["size"] else size)
    moves = re.sub("[\"']", "", match["moves"]).strip().rstrip(",; \t")
    shape = board.shape
    is_wide = shape[1] > 9
    scored = _SCORED.fullmatch(" ".join(moves.split())) if may_have_score else None
    if scored and ("," in (scored[2] or "") if is_wide else _is_score(scored)):
        moves = scored[1] or scored[2]
    if "-" in moves or "+" in moves:
        raise ValueError(f"{excerpt(line)!r} has a sign among its columns")
    names = re.finditer("[0-9]+" if is_wide else "[0-9]", moves)
    record = Record(GAME, board.size, GAME.notation.parse_move)
    for name in names:
        record.steps.append(shared_play(name[0]))
        check_length(len(record.steps), shape)
    return record


def _is_score(scored: re.Match[str]) -> bool:
    """In `4,5` both are columns. In `4 5` and `4453,5` the second is a score."""
    return not re.fullmatch("[0-9] ?[,;] ?[0-9]|[0-9](?:,[0-9])*, [0-9]", scored[0])


def write(board: BaseBoard, header: Header) -> str:
    if board.root() != GAME.new_board(board.size):
        raise ValueError("a list of columns cannot hold a set-up position: use SGF (.sgf)")
    names = [GAME.notation.format_move(move, board.size) for move in board.moves]
    moves = ("," if board.shape[1] > 9 else "").join(names)
    is_usual = moves and board.size == GAME.new_board().size
    return (moves if is_usual else f"{size_text(board.size)} {moves}".strip()) + "\n"
