"""A game as a file tells it, and how that becomes a board.

Readers only list what is written. The rules are applied here, so every format treats passes
alike and numbers its moves alike: from 1, counting just the moves that are written.
"""

from __future__ import annotations

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import length_hint
from typing import Any

from challenge._core.board.game import Game
from challenge._core.board.notation import column_name
from challenge._core.board.protocol import BaseBoard
from challenge._core.messages import excerpt, why_illegal
from challenge._core.types import PASS, AnyMove, IllegalMoveError, Move, Side, Size
from challenge._games import GAMES
from challenge.records._header import NO_HEADER, add_comment
from challenge.records._header import Header as Header
from challenge.records._limits import MAX_STEPS, check_length

SWAP: Move = GAMES["hex"].board._LAST_ACTION
SWAPS = {"swap": True, "swap-pieces": True, "swap-sides": False}
"""The names of Hex's swap, and whether each moves the stone."""

_SQUARES = r"[xobw] ?[-xobw*. ]{7}|[-.*] ?[xobw](?![ac-np-vyz])"
_COLUMNS = r"\b[1-7]{3,}\b|\b[1-9](?:[ ,;]{1,2}[1-9]\b){2}|\bmoves\W{1,3}[1-9]"
has_moves = re.compile(
    rf'(?<![a-z])(?<![0-9](?=x))[a-z][0-9]|^\W*pass|{_COLUMNS}|{_SQUARES}|{{|^\[\w+\s+"',
    re.IGNORECASE,
).search
"""Whether a line has anything like cells, columns, squares or a tag, and so is no mere title."""

_IN_TURN = re.compile("(?:BW){0,32}B?"), re.compile("(?:WB){0,32}W?")


@dataclass(frozen=True, slots=True)
class Play:
    text: str
    side: Side | None = None
    """None where the format leaves it to the rules."""


@lru_cache(maxsize=8192)
def shared_play(text: str, side: Side | None = None) -> Play:
    """Shared between games, as a database has millions of moves and few different ones."""
    return Play(text, side)


@dataclass(frozen=True)
class Swap:
    """Hex's second move may take over the first: the stone, or just the colour."""

    text: str
    pieces: bool


@dataclass(slots=True)
class SetUp:
    cells: Mapping[Move, Side | None]
    turn: Side

    @classmethod
    def of(cls, board: BaseBoard) -> SetUp:
        """The step that turns any board of the same size into this one."""
        cells = itertools.product(range(board.shape[0]), range(board.shape[1]))
        return cls({cell: board[cell] for cell in cells}, board.turn)

    @classmethod
    def handicap(cls, points: Iterable[Move]) -> SetUp:
        return cls(dict.fromkeys(points, Side.FIRST), Side.SECOND)


@dataclass(slots=True)
class Record:
    game: Game
    size: Size
    """As a board gives it."""
    parse_move: Callable[[str, Any], AnyMove]
    """The same object for every game of a format, since its answers are kept."""
    header: Header = NO_HEADER
    steps: list[Play | Swap | SetUp] = field(default_factory=list)
    line: int | None = None
    """Where the game starts, in the formats that are read by line."""
    options: dict[str, float] = field(default_factory=dict)
    """For Game.new_board."""
    comments: dict[int, list[str]] = field(default_factory=dict)
    """By how many written moves come before them."""
    run: Sequence[str] = ()
    """Plain moves after the steps. They are played in bulk, which a database needs."""
    colours: str = ""
    """B or W for each of them, or nothing where the format leaves that to the rules."""
    sgf: str = ""
    """The game's own text, if it is SGF: all that it has, for writing it back with additions."""
    is_bare: bool = False
    """Whether the reader knows that it has left out nothing, such as a comment or a variation."""

    @property
    def move_count(self) -> int:
        return sum(not isinstance(step, SetUp) for step in self.steps) + len(self.run)

    @property
    def set_up_cells(self) -> int:
        count = 0
        for step in self.steps:
            count += len(step.cells) if isinstance(step, SetUp) else 0
        return count

    def header_after(self, moves: int | None) -> Header:
        """The names go with the colours that the players have by then. A result needs the end."""
        header = self.header
        if moves is not None and moves != self.move_count:
            header = header._replace(result="")
        if self.game.conventions.swaps:
            played = [step for step in self.steps if not isinstance(step, SetUp)][:moves]
            if any(isinstance(step, Swap) and not step.pieces for step in played):
                return header._replace(players=(header.players[1], header.players[0]))
        return header

    def played(self, moves: int | None = None) -> tuple[BaseBoard, Header]:
        """The board and its header, with the comments. Any from before its start stand there."""
        header = self.header_after(moves)
        if not self.comments:
            return self.replay(moves), header
        places: dict[int, tuple[BaseBoard, int]] = {}

        def note(number: int, board: BaseBoard) -> None:
            if number in self.comments:
                places[number] = board, len(board.moves)

        board = self.replay(moves, note)
        comments: dict[int, list[str]] = {}
        length = len(board.moves)
        for number, (holder, ply) in {0: (board, 0), **places}.items():
            text = "\n".join(self.comments.get(number, ()))
            add_comment(comments, min(ply, length) if holder is board else 0, text)
        return board, header._replace(comments={at: "\n".join(comments[at]) for at in comments})

    def replay(
        self, moves: int | None = None, visit: Callable[[int, BaseBoard], None] | None = None
    ) -> BaseBoard:
        """The board after this many written moves, or after all.

        `visit` gets each move's number and the board after it. A set-up begins a new board.
        """
        numbers = (self.size,) if isinstance(self.size, int) else self.size
        board, conventions = self.game.board(*numbers, **self.options), self.game.conventions
        is_endless = conventions.passes == "free"
        if (length := len(self.steps) + len(self.run)) > MAX_STEPS:
            check_length(length - is_endless * self.move_count, board.shape)
        steps: Iterable[Play | Swap | SetUp] = self.steps
        in_bulk, number = moves is None and visit is None, 0
        if not in_bulk:
            steps = itertools.chain(steps, map(self._play_in_run, range(len(self.run))))
        for step in steps:
            if isinstance(step, SetUp):
                # PL alone may stand for a forced pass.
                if not step.cells and step.turn != board.turn and board.moves and not is_endless:
                    skip_forced_pass(board)
                board = set_up(board, step)
                continue
            if number == moves:
                break
            number += 1
            board = self._after(board, step, number)
            if visit:
                visit(number, board)
        if in_bulk:
            self._play_run(board, number)
        if conventions.passes == "never" and board.is_over():
            for _ in itertools.takewhile(lambda move: move == PASS, reversed(board.moves)):
                board.pop()
        return board

    def _play_run(self, board: BaseBoard, before: int) -> None:
        """Nearly every move is a cell in turn whose name has been seen, and needs no Python."""
        push = board._force if self.game.conventions.any_order else board.push
        cell_named, start = _known_cells(self.parse_move, self.size).__getitem__, 0
        length = len(self.run)
        passes_unwritten = self.game.conventions.passes == "forced" and not self.colours
        while start < length:
            in_turn = _IN_TURN[board.turn].match(self.colours, start) if self.colours else None
            stop = in_turn.end() if in_turn else min(start + 64, length)
            names = iter(self.run[start:stop])
            try:
                deque(map(push, map(cell_named, names)), maxlen=0)
            except KeyError:
                stop -= length_hint(names) + 1
            except IllegalMoveError:
                start = stop = stop - length_hint(names) - 1
                if passes_unwritten and board.legal_moves() == [PASS]:
                    push(PASS)
                    continue
            if stop < length:
                self._after(board, self._play_in_run(stop), before + stop + 1)
            start = stop + 1

    def _play_in_run(self, index: int) -> Play:
        side = Side(self.colours[index] == "W") if self.colours else None
        return Play(self.run[index], side)

    def _after(self, board: BaseBoard, step: Play | Swap, number: int) -> BaseBoard:
        try:
            if isinstance(step, Swap):
                return swap(board, pieces=step.pieces)
            cells = _known_cells(self.parse_move, self.size)
            if (move := cells.get(step.text)) is None:
                move = self.parse_move(step.text, self.size)
                if move != PASS and len(step.text) <= 4:
                    cells[step.text] = move
            self._push(board, move, step.side)
        except ValueError as error:
            raise IllegalMoveError(
                f"move {number} ({excerpt(step.text) or 'pass'}) is illegal: "
                f"{why_illegal(error)}{self._usual_name(step.text)}"
            ) from None
        return board

    def _usual_name(self, text: str) -> str:
        """SGF's two letters mean little to a player."""
        try:
            name = self.game.notation.format_move(self.parse_move(text, self.size), self.size)
        except ValueError:
            return ""
        return "" if name.lower() in ("pass", text.lower()) else f" ({excerpt(text)} is {name})"

    def _push(self, board: BaseBoard, move: AnyMove, side: Side | None) -> None:
        conventions = self.game.conventions
        if conventions.any_order:
            # The record's own rules decide on passes, on repetition, and on when the game ends.
            if side not in (None, board.turn):
                board._force(PASS)
            board._force(move)
        # Some programs close a game with one pass or two.
        elif move != PASS or not board.is_over():
            if move != PASS and side != board.turn and conventions.passes == "forced":
                skip_forced_pass(board)
            if side not in (None, board.turn) and not board.is_over():
                raise ValueError(f"it is {self.game.side_label(board.turn)}'s turn")
            board.push(move)


@lru_cache(maxsize=16)
def _known_cells(parse_move: Callable[[str, Any], AnyMove], size: Size) -> dict[str, AnyMove]:
    """The names that this function has parsed on this size."""
    return {}


def is_legal(record: Record) -> bool:
    try:
        record.replay()
    except ValueError:
        return False
    return True


def skip_forced_pass(board: BaseBoard) -> None:
    if board.legal_moves() == [PASS]:
        board.push(PASS)


def set_up(board: BaseBoard, step: SetUp) -> BaseBoard:
    # A new board has no moves, so keep the old one when it will do.
    if step.turn == board.turn and all(board[at] == new for at, new in step.cells.items()):
        return board
    cells = {cell: side for side in Side for cell in board.cells(side)}
    owners = (cells | dict(step.cells)).items()
    first, second = ([cell for cell, owner in owners if owner == side] for side in Side)
    game = game_of(board)
    options = game.options_of(board) | swap_option(has_swap_rule(board))
    try:
        return board.from_cells(board.size, first, second, step.turn, **options)
    except ValueError as error:
        # Only Connect Four refuses a position, and its set-up cells are named as Othello's are.
        message = re.sub(
            r"\((\d+), (\d+)\)", lambda at: f"{column_name(int(at[2]))}{int(at[1]) + 1}", str(error)
        )
        raise ValueError(message) from None


def swap(board: BaseBoard, *, pieces: bool) -> BaseBoard:
    """A swap of pieces mirrors the one stone and changes its colour. One of sides moves nothing.

    Only a board with the swap rule keeps it as a move. Any other starts anew from there.
    """
    if pieces and has_swap_rule(board):
        board.push(SWAP)
        return board
    first, second = map(board.cells, Side)
    if len(first) + len(second) != 1 or len(board.moves) != 1:
        raise IllegalMoveError("only the second move can be a swap")
    if not pieces:
        return without_swap_rule(board)
    first, second = ([(col, row) for row, col in cells] for cells in (second, first))
    return board.from_cells(board.size, first, second, board.turn.opponent)


def has_swap_rule(board: BaseBoard) -> bool:
    return getattr(board, "swap", False) is True


def swap_option(has_rule: bool) -> dict[str, Any]:
    """For a new board. Only Hex's knows the keyword."""
    return {"swap": True} if has_rule else {}


def without_swap_rule(board: Any) -> BaseBoard:
    plain: BaseBoard = board._without_swap_rule() if has_swap_rule(board) else board
    return plain


def before_swap(start: BaseBoard) -> Move | None:
    """The first move, if this start is what a swap of pieces leaves."""
    first, second = map(start.cells, Side)
    is_swapped = (len(first), len(second), start.turn) == (0, 1, Side.FIRST)
    return second[0][::-1] if is_swapped and game_of(start).conventions.swaps else None


def game_of(board: BaseBoard) -> Game:
    for game in GAMES.values():
        if isinstance(board, game.board):
            return game
    raise TypeError(f"expected a board, not {type(board).__name__}")
