"""A game as a file tells it, and how that becomes a board.

Readers only list what is written. The rules are applied here, so every format treats passes
alike and numbers its moves alike: from 1, counting just the moves that are written.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from challenge._core.board import BaseBoard
from challenge._core.game import Game
from challenge._core.types import PASS, IllegalMoveError, Move, Side
from challenge._games import GAMES

SWAPS = {"swap": True, "swap-pieces": True, "swap-sides": False}
"""The names of Hex's swap, and whether each moves the stone."""

_WON_BY_COUNTING = {"othello"}


@dataclass(frozen=True, slots=True)
class Play:
    text: str
    side: Side | None = None
    """None where the format leaves it to the rules."""


@dataclass(frozen=True)
class Swap:
    """Hex's second move may take over the first: the stone, or just the colour."""

    text: str
    pieces: bool


@dataclass(frozen=True)
class SetUp:
    cells: Mapping[Move, Side | None]
    turn: Side

    @classmethod
    def of(cls, board: BaseBoard) -> SetUp:
        """The step that turns any board of the same size into this one."""
        cells = [(row, col) for row in range(board.size) for col in range(board.size)]
        return cls({cell: board[cell] for cell in cells}, board.turn)


@dataclass(frozen=True)
class Header:
    players: tuple[str, str] = ("", "")
    result: str = ""
    """As SGF writes it: B+12, W+R, 0."""


@dataclass
class Record:
    game: Game
    size: int
    parse_move: Callable[[str, int], Move]
    header: Header = field(default_factory=Header)
    steps: list[Play | Swap | SetUp] = field(default_factory=list)
    line: int | None = None
    """Where the game starts, in the formats that are read by line."""

    @property
    def move_count(self) -> int:
        return sum(not isinstance(step, SetUp) for step in self.steps)

    def replay(self, moves: int | None = None) -> BaseBoard:
        """The board after this many written moves, or after all."""
        board = self.game.board(self.size)
        number = 0
        for step in self.steps:
            if isinstance(step, SetUp):
                board = set_up(board, step)
                continue
            if number == moves:
                break
            number += 1
            try:
                board = self._after(board, step)
            except ValueError as error:
                raise IllegalMoveError(
                    f"move {number} ({excerpt(step.text) or 'pass'}) is illegal: {reason(error)}"
                ) from None
        return board

    def _after(self, board: BaseBoard, step: Play | Swap) -> BaseBoard:
        if isinstance(step, Swap):
            return swap(board, pieces=step.pieces)
        move = self.parse_move(step.text, self.size)
        # Some programs close a game with one pass or two.
        if move == PASS and board.is_over():
            return board
        if move != PASS and step.side != board.turn:
            skip_forced_pass(board)
        if step.side not in (None, board.turn) and not board.is_over():
            raise ValueError(f"it is {side_name(self.game, board.turn)}'s turn")
        board.push(move)
        return board


def skip_forced_pass(board: BaseBoard) -> None:
    if board.legal_moves() == [PASS]:
        board.push(PASS)


def set_up(board: BaseBoard, step: SetUp) -> BaseBoard:
    cells = {cell: side for side in Side for cell in board.cells(side)} | dict(step.cells)
    first, second = ([cell for cell, owner in cells.items() if owner == side] for side in Side)
    changed = board.from_cells(board.size, first, second, step.turn)
    # A new board has no moves, so keep the old one when it will do.
    return board if changed == board else changed


def swap(board: BaseBoard, *, pieces: bool) -> BaseBoard:
    """A swap of pieces mirrors the one stone and changes its colour. One of sides moves nothing."""
    first, second = map(board.cells, Side)
    if len(first) + len(second) != 1 or len(board.moves) != 1:
        raise IllegalMoveError("only the second move can be a swap")
    if not pieces:
        return board
    first, second = ([(col, row) for row, col in cells] for cells in (second, first))
    return board.from_cells(board.size, first, second, board.turn.opponent)


def game_of(board: BaseBoard) -> Game:
    for game in GAMES.values():
        if isinstance(board, game.board):
            return game
    raise TypeError(f"expected a board, not {type(board).__name__}")


def side_name(game: Game, side: Side) -> str:
    """Records and other programs know the sides by colour. Hex's rules call them V and H."""
    colour, name = ("Black", "White")[side], game.side_names[side]
    return colour if colour == name else f"{colour} ({name})"


def lead(board: BaseBoard) -> int | None:
    """The first side's pieces less the second's, in the games where that decides."""
    if game_of(board).name not in _WON_BY_COUNTING:
        return None
    return len(board.cells(Side.FIRST)) - len(board.cells(Side.SECOND))


def result_code(board: BaseBoard) -> str:
    """The result as SGF and GTP write it; empty while the game goes on."""
    winner = board.winner()
    if winner is None:
        return "0" if board.is_over() else ""
    return f"{'BW'[winner]}+{abs(lead(board) or 0) or ''}"


def describe(board: BaseBoard) -> str:
    """Who has won, or whose turn it is, and the count of pieces where that matters."""
    game, winner = game_of(board), board.winner()
    if winner is not None:
        text = f"{side_name(game, winner)} wins"
    elif board.is_over():
        text = "A draw"
    else:
        must_pass = board.legal_moves() == [PASS]
        text = f"{side_name(game, board.turn)} {'must pass' if must_pass else 'to move'}"
    if lead(board) is not None:
        text += ": Black {}, White {}".format(*(len(board.cells(side)) for side in Side))
    return text + "."


def reason(error: ValueError) -> str:
    """Why a move was refused, without the (row, col) that the board's message starts with."""
    return str(error).rpartition(" is illegal: ")[2][:200]


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def excerpt(text: str) -> str:
    return printable(text[:24]) + "..." * (len(text) > 24)
