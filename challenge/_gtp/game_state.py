"""The position as a controller builds it, which is looser than the rules.

A controller may leave out forced passes, place stones in any order, swap in Hex, play on after the
end in Hex and Go, and allow what only superko forbids. Each of its commands is one step for `undo`,
however many moves it took.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import PASS, AnyMove, IllegalMoveError, Side
from challenge.records._go_rules import handicap_of, rules_named
from challenge.records._record import SetUp, game_of, set_up, skip_forced_pass, swap


@dataclass(frozen=True)
class _UndoRecord:
    """How things stood before a step."""

    board: BaseBoard | None
    """None when taking back moves leads there, which saves a copy for each."""
    length: int
    resigned: Side | None
    swapped_by: Side | None
    has_swapped: bool = False


class GameState:
    def __init__(self, board: BaseBoard) -> None:
        self.board, self.game = board, game_of(board)
        self.compensation = 0
        """White's points for the handicap stones. The board's komi includes them."""
        self.rules: str | None = None
        """Go's, by name. None for our own."""
        self.conventions = self.game.conventions
        self.resigned: Side | None = None
        self._swapped_by: Side | None = None
        self._has_swapped = False
        self._undo_stack = [
            _UndoRecord(None, length, None, None) for length in range(len(board.moves))
        ]

    def position_for(self, side: Side) -> BaseBoard:
        """A copy of the board with this side to move."""
        board = self.board.copy()
        if side == self._swapped_by and (unswapped := self._undo_stack[-1].board):
            # Older HexGui says swap-pieces for a swap of sides, and the same colour moves next.
            board = unswapped.copy()
        if self.conventions.passes == "free":
            # Take back the passes that ended the game, or that gave the turn away.
            while (board.is_over() or board.turn != side) and board.moves[-1:] == [PASS]:
                board.pop()
            if board.turn != side and board.moves:
                # A new set-up would forget the moves, which superko and savesgf need.
                cast("Any", board)._skip_turn()
        elif board.turn != side:
            skip_forced_pass(board)
        if board.turn == side or board.is_over():
            return board
        if not self.conventions.any_order:
            raise IllegalMoveError("it is the other side's turn")
        return set_up(board, SetUp({}, side))

    def position_with_swap_rule(self, side: Side) -> BaseBoard:
        """As position_for, but with the rule if a swap may yet come."""
        board = self.position_for(side)
        if self._has_swapped or len(board.moves) > 1 or any(map(board.root().cells, Side)):
            return board
        start = board.from_cells(board.size, [], [], board.root().turn, swap=True)
        for move in board.moves:
            start._force(move)
        return start

    def play(self, side: Side, move: AnyMove) -> None:
        if move == PASS and self.board.is_over() and self.conventions.passes != "never":
            self._step(self.board)
        elif self.conventions.passes == "free":
            self._play_under_simple_ko(side, move)
        elif self.conventions.any_order and self.board.is_over():
            # HexGui rebuilds a position cell by cell, so a win may come before the last stone.
            if move == PASS or self.board[move] is not None:
                raise IllegalMoveError("it is not an empty cell")
            self._step(set_up(self.board, SetUp({move: side}, side.opponent)))
        elif side == self.board.turn and self._swapped_by is None:
            self._advance(self.board.push, move)
        else:
            board = self.position_for(side)
            board.push(move)
            self._step(board)

    def _play_under_simple_ko(self, side: Side, move: AnyMove) -> None:
        """Which longer repetitions are illegal is for the controller's rules to say."""
        in_turn = side == self.board.turn
        # A board with no past, which knows only the ko point. The other side has none.
        bare = self.game.new_board(self.board.size)
        if in_turn:
            bare._set_up(*self.board._setup())
        else:
            bare._set_up(self.board.cells(Side.FIRST), self.board.cells(Side.SECOND), side)
        bare.push(move)
        if in_turn:
            self._advance(self.board._force, move)
        else:
            board = self.position_for(side)
            board._force(move)
            self._step(board)

    def _advance(self, push: Callable[[AnyMove], None], move: AnyMove) -> None:
        length = len(self.board.moves)
        push(move)
        self._undo_stack.append(_UndoRecord(None, length, self.resigned, None, self._has_swapped))
        self.resigned = None

    def swap(self, side: Side, *, pieces: bool) -> None:
        self._step(swap(self.board, pieces=pieces), swapped_by=side if pieces else None)
        self._has_swapped = True

    def resign(self, side: Side) -> None:
        self._step(self.board)
        self.resigned = side

    def undo(self) -> None:
        if not self._undo_stack:
            raise ValueError("cannot undo")
        undo = self._undo_stack.pop()
        options = self.game.options_of(self.board)
        self.board = undo.board or self.board
        self.resigned, self._swapped_by = undo.resigned, undo.swapped_by
        self._has_swapped = undo.has_swapped
        for _ in self.board.moves[undo.length :]:
            self.board.pop()
        self.set_options(**options)

    def stated_options(self) -> dict[str, float]:
        """As the controller gave them."""
        options = self.game.options_of(self.board)
        return options | {"komi": options["komi"] - self.compensation} if options else {}

    def compensate(self, due: int, *, given: int = 0) -> None:
        """Add White's points for a handicap to the komi, which has `given` of them already."""
        self.set_options(komi=self.game.options_of(self.board)["komi"] + due)
        self.compensation = given + due

    def set_rules(self, name: str | None) -> None:
        """The engine plays for area. With a point for each handicap stone, so can territory."""
        self.rules, handicap = name, handicap_of(self.board.root())
        is_own = name is None or self.counts_territory
        points = handicap if is_own else rules_named(name or "").compensation(handicap)
        self.compensate(points - self.compensation, given=self.compensation)

    @property
    def counts_territory(self) -> bool:
        return rules_named(self.rules or "").by_territory

    @property
    def counts_all_alive(self) -> bool:
        return rules_named(self.rules or "").all_alive

    def board_to_count(self) -> BaseBoard:
        """With the komi that the rules give White."""
        return self._under(self.stated_options()) if self.counts_territory else self.board

    def set_options(self, **options: float) -> None:
        """The same game under another komi."""
        self.board = self._under(options)

    def _under(self, options: dict[str, float]) -> BaseBoard:
        if options == self.game.options_of(self.board):
            return self.board
        board = self.game.new_board(self.board.size, **options)
        board._set_up(*self.board.root()._setup())
        for move in self.board.moves:
            board._force(move)
        return board

    def _step(self, board: BaseBoard, *, swapped_by: Side | None = None) -> None:
        before = self.board.copy()
        self._undo_stack.append(
            _UndoRecord(
                before, len(before.moves), self.resigned, self._swapped_by, self._has_swapped
            )
        )
        self.board, self.resigned, self._swapped_by = board, None, swapped_by

    def moves_to_come(self) -> int:
        """How many more moves the side to move should keep time for."""
        cells = math.prod(self.board.shape)
        taken = sum(len(self.board.cells(side)) for side in Side)
        plies = max(self.conventions.moves_per_cell * cells - taken, (cells - taken) / 2)
        return round(plies / 2) + 2
