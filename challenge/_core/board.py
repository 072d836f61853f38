"""The protocol of a board, and the parts of it that need no speed."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from challenge._core.types import Move, Side

if TYPE_CHECKING:
    from typing_extensions import Self

_PICKLE_FORMAT = 1
_Setup = tuple[list[Move], list[Move], int]


class BaseBoard:
    """A position and the moves that led to it. A game's compiled class supplies the rules."""

    __slots__ = ()

    @abstractmethod
    def __init__(self, size: int = 8) -> None: ...
    @property
    @abstractmethod
    def size(self) -> int: ...
    @property
    @abstractmethod
    def turn(self) -> Side: ...
    @property
    @abstractmethod
    def moves(self) -> list[Move]: ...
    @abstractmethod
    def __getitem__(self, cell: Move, /) -> Side | None: ...
    @abstractmethod
    def cells(self, side: Side) -> list[Move]: ...
    @abstractmethod
    def legal_moves(self) -> list[Move]: ...
    @abstractmethod
    def push(self, move: Move) -> None: ...
    @abstractmethod
    def pop(self) -> Move: ...
    @abstractmethod
    def copy(self) -> Self: ...
    @abstractmethod
    def is_over(self) -> bool: ...
    @abstractmethod
    def winner(self) -> Side | None: ...
    @abstractmethod
    def perft(self, depth: int) -> int: ...
    @abstractmethod
    def playouts(self, count: int, *, seed: int = 0) -> tuple[int, int, int]: ...
    @abstractmethod
    def _repr_svg_(self) -> str: ...
    @abstractmethod
    def _set_up(self, first: list[Move], second: list[Move], turn: int) -> None: ...

    @classmethod
    def from_cells(
        cls, size: int, first: Iterable[Move], second: Iterable[Move], turn: int = Side.FIRST
    ) -> Self:
        """A board with just these cells taken by each side, and no moves so far."""
        board = cls(size)
        first, second = list(first), list(second)
        seen = set()
        for row, col in first + second:
            if not (0 <= row < size and 0 <= col < size):
                raise ValueError(f"{(row, col)} is off the {size}x{size} board")
            if (row, col) in seen:
                raise ValueError(f"{(row, col)} is given twice")
            seen.add((row, col))
        board._set_up(first, second, Side(turn))
        return board

    def root(self) -> Self:
        """A copy of the board as it was before its first move."""
        board = self.copy()
        for _ in self.moves:
            board.pop()
        return board

    def _setup(self) -> _Setup:
        return self.cells(Side.FIRST), self.cells(Side.SECOND), int(self.turn)

    def __eq__(self, other: object) -> bool:
        """Boards are equal when game, size, cells and turn are; the moves may differ."""
        if not isinstance(other, BaseBoard) or not (
            isinstance(other, type(self)) or isinstance(self, type(other))
        ):
            return NotImplemented
        return self.size == other.size and self._setup() == other._setup()

    def __repr__(self) -> str:
        name = f"{type(self).__module__}.{type(self).__qualname__}"
        return f"<{name} {self.size}x{self.size} after {len(self.moves)} moves>"

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # Only the public class and plain values, so that a pickle outlives the kernels.
        state = {"format": _PICKLE_FORMAT, "start": self.root()._setup(), "moves": self.moves}
        return type(self), (self.size,), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] != _PICKLE_FORMAT:
            raise ValueError(
                f"this board was pickled by a newer release (format {state['format']})"
            )
        self._set_up(*state["start"])
        for move in state["moves"]:
            self.push(move)
