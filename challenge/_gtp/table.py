"""The position as a controller builds it, which is looser than the rules.

A controller may leave out forced passes, place Hex stones in any order, and swap. Each of its
commands is one step for `undo`, however many moves of the board it took.
"""

from __future__ import annotations

from dataclasses import dataclass

from challenge._core.board import BaseBoard
from challenge._core.types import PASS, IllegalMoveError, Move, Side
from challenge.records._record import SetUp, set_up, skip_forced_pass, swap


@dataclass(frozen=True)
class Dialect:
    names: tuple[str, ...]
    """What controllers call the game."""
    passes: bool
    any_order: bool
    """Whether a side may move twice running, which is how a position is set up."""
    swaps: bool
    fills: float
    """About how much of the board a long game covers, for sharing out the time."""


DIALECTS = {
    "othello": Dialect(("Othello", "Reversi"), passes=True, any_order=False, swaps=False, fills=1),
    "hex": Dialect(("Hex",), passes=False, any_order=True, swaps=True, fills=0.6),
}


@dataclass(frozen=True)
class _Mark:
    """How things stood before a step."""

    board: BaseBoard | None
    """None when taking back moves leads there, which saves a copy for each."""
    length: int
    resigned: Side | None
    swapped_by: Side | None


class Table:
    def __init__(self, board: BaseBoard, dialect: Dialect) -> None:
        moves = board.moves
        self.board, self.dialect = board.root(), dialect
        self.resigned: Side | None = None
        self._swapped_by: Side | None = None
        self._marks: list[_Mark] = []
        for move in moves:
            self.play(self.board.turn, move)

    def position_for(self, side: Side) -> BaseBoard:
        """A copy of the board with this side to move."""
        board = self.board.copy()
        if side == self._swapped_by and (unswapped := self._marks[-1].board):
            # Older HexGui says swap-pieces for a swap of sides, and the same colour moves next.
            board = unswapped.copy()
        if board.turn != side:
            skip_forced_pass(board)
        if board.turn == side or board.is_over():
            return board
        if not self.dialect.any_order:
            raise IllegalMoveError("it is the other side's turn")
        return set_up(board, SetUp({}, side))

    def play(self, side: Side, move: Move) -> None:
        board = self.position_for(side)
        if not (move == PASS and board.is_over() and self.dialect.passes):
            board.push(move)
        self._step(board, follows=side == self.board.turn and self._swapped_by is None)

    def swap(self, side: Side, *, pieces: bool) -> None:
        self._step(swap(self.board, pieces=pieces), swapped_by=side if pieces else None)

    def resign(self, side: Side) -> None:
        self._step(self.board)
        self.resigned = side

    def undo(self) -> None:
        if not self._marks:
            raise ValueError("cannot undo")
        mark = self._marks.pop()
        self.board = mark.board or self.board
        self.resigned, self._swapped_by = mark.resigned, mark.swapped_by
        for _ in self.board.moves[mark.length :]:
            self.board.pop()

    def _step(
        self, board: BaseBoard, *, follows: bool = False, swapped_by: Side | None = None
    ) -> None:
        before = None if follows else self.board
        self._marks.append(_Mark(before, len(self.board.moves), self.resigned, self._swapped_by))
        self.board, self.resigned, self._swapped_by = board, None, swapped_by

    def moves_to_come(self) -> int:
        """How many more moves the side to move should keep time for."""
        cells = self.board.size**2
        taken = sum(len(self.board.cells(side)) for side in Side)
        return round(max(self.dialect.fills * cells - taken, (cells - taken) / 2) / 2) + 2
