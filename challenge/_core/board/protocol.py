"""The protocol of a board, and the parts of it that need no speed."""

from __future__ import annotations

import copyreg
import functools
import operator
from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex

from challenge._core.binding.calls import saved_game
from challenge._core.board.sizes import size_label, size_numbers
from challenge._core.types import PASS, AnyMove, IllegalMoveError, Move, Side, Size, StorageError

if TYPE_CHECKING:
    import numpy as np
    from _typeshed import ReadableBuffer
    from numpy.typing import DTypeLike, NDArray
    from typing_extensions import Self

_PICKLE_FORMAT = 2


class BaseBoard:
    """A position and the moves that led to it. A game's compiled class supplies the rules."""

    __slots__ = ()
    _GAME_ID: ClassVar[int]
    """Its GameId in privStorage."""
    _LAST_ACTION: ClassVar[AnyMove] = PASS
    """The move whose action follows those of the cells."""

    @abstractmethod
    def __init__(self, *size_and_options: Any, **options: Any) -> None: ...
    @property
    @abstractmethod
    def size(self) -> Any:
        """The length of a side; in Connect Four, (cols, rows, connect)."""

    @property
    @abstractmethod
    def turn(self) -> Side:
        """The side to move."""

    @property
    @abstractmethod
    def moves(self) -> list[AnyMove]:
        """The moves so far, passes included, as a new list."""

    @abstractmethod
    def __getitem__(self, cell: Move, /) -> Side | None:
        """The side that has this (row, col), or None."""

    @abstractmethod
    def cells(self, side: Side) -> list[Move]:
        """The cells that this side has, as (row, col)."""

    @abstractmethod
    def legal_moves(self) -> list[AnyMove]:
        """The moves of the side to move, PASS included where allowed. Empty at the end."""

    @abstractmethod
    def push(self, move: AnyMove) -> None:
        """Play a move. Raises IllegalMoveError, and changes nothing, if it is not legal."""

    @abstractmethod
    def pop(self) -> AnyMove:
        """Take back the last move, and return it. Raises IndexError if there is none."""

    @abstractmethod
    def copy(self) -> Self:
        """An independent board with the same position and moves."""

    @abstractmethod
    def is_over(self) -> bool:
        """Whether the game has ended."""

    @abstractmethod
    def winner(self) -> Side | None:
        """The side that has won. None for a draw, or while the game goes on."""

    @abstractmethod
    def perft(self, depth: int) -> int:
        """The number of sequences of exactly `depth` moves, a pass being a move."""

    @abstractmethod
    def playouts(self, count: int, *, seed: int | None = None) -> tuple[int, int, int]:
        """Finish `count` games at random. Returns first's wins, second's wins and draws."""

    @abstractmethod
    def _repr_svg_(self) -> str: ...
    @abstractmethod
    def _svg_centre(self, move: AnyMove) -> tuple[float, float]: ...
    @abstractmethod
    def _move_name(self, move: AnyMove) -> str: ...
    @abstractmethod
    def _set_up(self, first: list[Move], second: list[Move], turn: int) -> None: ...
    @abstractmethod
    def _key(self) -> int: ...
    @abstractmethod
    def _planes(self) -> bytearray: ...
    @abstractmethod
    def _mask(self) -> bytearray: ...

    # What follows suits a square board whose moves are cells. Other games override it.

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self.size, self.size

    def _arguments(self) -> tuple[Any, ...]:
        """What the constructor takes to make a board like this one."""
        return size_numbers(self.size)

    def _setup(self) -> tuple[Any, ...]:
        """The position, as the arguments of _set_up."""
        return self.cells(Side.FIRST), self.cells(Side.SECOND), int(self.turn)

    def _force(self, move: AnyMove) -> None:
        """Push a move that other people's rules for this game may allow, though ours do not."""
        self._game_class().push(self, move)

    def _last_cell(self) -> Move | None:
        """Where the last piece was put."""
        return next((move for move in reversed(self.moves) if move != PASS), None)

    def _shown_rows(self) -> range:
        return range(self.shape[0])

    def to_action(self, move: AnyMove) -> int:
        """A move's number, whether or not it is legal now: its index in `mask()`.

        Args:
            move: a cell, whose action is row * cols + col; or PASS or Hex's SWAP, which come last.

        Raises:
            IllegalMoveError: it is off the board, or is no move of this game.
            TypeError: it is not a pair of integers.

        >>> from challenge import PASS, othello
        >>> othello.Board().to_action((2, 3)), othello.Board().to_action(PASS)
        (19, 64)
        """
        size: int = self.size
        try:
            row, col = move
            row, col = operator.index(row), operator.index(col)
        except (TypeError, ValueError):
            raise TypeError(f"expected a (row, col) pair of integers, not {move!r}") from None
        if 0 <= row < size and 0 <= col < size:
            return int(row * size + col)
        if (row, col) == self._LAST_ACTION:
            return size * size
        raise IllegalMoveError(f"{move} is illegal: it is off the board")

    def to_move(self, action: SupportsIndex) -> AnyMove:
        """The move that has this number, whether or not it is legal now.

        Args:
            action: an index of `mask()`.

        Raises:
            IllegalMoveError: there is no such action.
            TypeError: it is not an integer.

        >>> from challenge import othello
        >>> othello.Board().to_move(19), othello.Board().to_move(64)
        ((2, 3), (-1, -1))
        """
        size, number = self.size, operator.index(action)
        if 0 <= number < size * size:
            return divmod(number, size)
        if number == size * size:
            return self._LAST_ACTION
        raise IllegalMoveError(f"action {number} is illegal: they run from 0 to {size * size}")

    # The rest is the same for every game.

    @classmethod
    def from_cells(
        cls,
        size: Size,
        first: Iterable[Move],
        second: Iterable[Move],
        turn: int = Side.FIRST,
        **options: Any,
    ) -> Self:
        """A board with just these cells taken by each side, and no moves so far.

        Args:
            size: as the board's `size`.
            first, second: each side's cells, as (row, col).
            turn: the side to move.
            options: the constructor's others, such as Go's `komi`.

        Raises:
            ValueError: a cell is off the board or given twice, or the game has no such position.

        >>> from challenge import hex
        >>> hex.Board.from_cells(2, [(0, 0), (1, 0)], [(0, 1)], turn=1).winner()
        <Side.FIRST: 0>
        """
        board = cls(*size_numbers(size), **options)
        rows, cols = board.shape
        first, second = (
            [(operator.index(row), operator.index(col)) for row, col in cells]
            for cells in (first, second)
        )
        seen = set()
        for row, col in first + second:
            if not (0 <= row < rows and 0 <= col < cols):
                raise ValueError(f"{(row, col)} is off the {cols}x{rows} board")
            if (row, col) in seen:
                raise ValueError(f"{(row, col)} is given twice")
            seen.add((row, col))
        board._set_up(first, second, Side(turn))
        return board

    @classmethod
    def from_storage(cls, privStorage: ReadableBuffer) -> Self:
        """The game that an entry has kept in this storage, up to its last move or the game's end.

        Args:
            privStorage: the buffer, or a copy of its bytes. It is only read.

        Raises:
            StorageError: it holds no game or another kind, or it is damaged.

        >>> from challenge import MEGABYTE, hex
        >>> privStorage = bytearray(MEGABYTE)
        >>> _, row, col = hex.random_entry(11, 5, 5, privStorage, True, False)
        >>> hex.Board.from_storage(privStorage).moves == [(5, 5), (row, col)]
        True
        """
        game_id, (cols, rows, connect), moves = saved_game(privStorage)
        if game_id != cls._GAME_ID:
            raise StorageError(f"privStorage holds no game of {cls._game_class().__module__}")
        board = cls(cols, rows, connect) if connect else cls(rows)
        try:
            for move in moves:
                if not board.is_over():
                    board.push(move[1] if connect else move)
        except IllegalMoveError as error:
            raise StorageError(f"privStorage is damaged: {error}") from None
        return board

    @classmethod
    def _checked(cls, board: object) -> Self:
        """For a function that takes this game's board. The kernel would name a private class."""
        if not isinstance(board, cls):
            raise TypeError(f"expected a {cls.__module__}.{cls.__name__}, not {board!r:.60}")
        return board

    @classmethod
    def _game_class(cls) -> type[Self]:
        """The game's own Board, without what a user's subclass overrides."""
        return next(base for base in cls.__mro__ if BaseBoard in base.__bases__)

    def _plain_copy(self) -> Self:
        """A copy that is of the game's own Board."""
        game_class = self._game_class()
        if type(self) is game_class:
            return self.copy()
        board = game_class.__new__(game_class)
        board.__setstate__(BaseBoard.__reduce__(self)[2] | {"attributes": {}})
        return board

    def __init_subclass__(cls, **options: Any) -> None:
        """The compiled copy knows only the position, so extend it to a subclass's attributes."""
        super().__init_subclass__(**options)
        has_attributes = cls.__dictoffset__ or vars(cls).get("__slots__")
        if has_attributes:
            inner_copy = cls.copy

            @functools.wraps(inner_copy)
            def copy(self: Self, *arguments: Any, **keywords: Any) -> Self:
                board = inner_copy(self, *arguments, **keywords)
                # What the subclass's own copy has set stays as it is.
                board._restore(self._attributes() | board._attributes())
                return board

            cls.copy = copy  # type: ignore[method-assign, assignment]

    def root(self) -> Self:
        """A copy of the board as it was before its first move."""
        board = self.copy()
        for _ in self.moves:
            board.pop()
        return board

    def mask(self) -> NDArray[np.bool_]:
        """A new array with a bool for each action, true for exactly `legal_moves()`.

        >>> from challenge import othello
        >>> othello.Board().mask().nonzero()[0].tolist()
        [19, 26, 37, 44]
        """
        import numpy as np

        return np.frombuffer(self._mask(), np.bool_)

    def observation(self) -> NDArray[np.uint8]:
        """A new array of 0 and 1, (planes, rows, cols): the mover's cells, then the opponent's.

        Hex and Go add a plane of ones when the second side is to move. Go then adds the ko
        point, and a plane of ones when the last move was a pass.

        >>> from challenge import connect4
        >>> connect4.Board.from_moves("1", 3, 2).observation().tolist()
        [[[0, 0, 0], [0, 0, 0]], [[0, 0, 0], [1, 0, 0]]]
        """
        import numpy as np

        rows, cols = self.shape
        planes = self._planes()
        return np.ndarray((len(planes) // (rows * cols), rows, cols), np.uint8, planes)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """What numpy.asarray gives: int8, 1 for the first side, -1 for the second, else 0."""
        if copy is False:
            raise ValueError("a board holds bits, so an array of it is always a copy")
        planes = self._game_class().observation(self).view("int8")
        cells: NDArray[np.int8] = planes[int(self.turn)] - planes[self.turn.opponent]
        return cells if dtype is None else cells.astype(dtype)

    def key(self) -> int:
        """An unsigned 64-bit hash, the same for equal boards in every process and on every machine.

        >>> from challenge import connect4
        >>> connect4.Board.from_moves("123").key() == connect4.Board.from_moves("321").key()
        True
        """
        return self._key()

    def _attributes(self) -> dict[str, Any]:
        """What a subclass keeps in its __dict__ and its __slots__."""
        slots = copyreg._slotnames(type(self))  # type: ignore[attr-defined]
        filled = {name: getattr(self, name) for name in slots if hasattr(self, name)}
        return {**getattr(self, "__dict__", {}), **filled}

    def _restore(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        """Boards are equal when game, size, cells and turn are; the moves may differ."""
        if not isinstance(other, BaseBoard) or not (
            isinstance(other, type(self)) or isinstance(self, type(other))
        ):
            return NotImplemented
        return self._arguments() == other._arguments() and self._setup() == other._setup()

    def __repr__(self) -> str:
        name = f"{type(self).__module__}.{type(self).__qualname__}"
        return f"<{name} {size_label(self.size)} after {len(self.moves)} moves>"

    def __copy__(self) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # Only the public class and plain values, so that a pickle outlives the kernels.
        # None of a subclass's methods runs, as in the pickling of any other object.
        game_class = self._game_class()
        root = game_class.copy(self)
        for _ in self.moves:
            game_class.pop(root)
        state = {
            "format": _PICKLE_FORMAT,
            "arguments": self._arguments(),
            "start": root._setup(),
            "moves": self.moves,
            "attributes": self._attributes(),
        }
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > _PICKLE_FORMAT:
            raise ValueError(
                f"this board was pickled by a newer release (format {state['format']})"
            )
        # A pickle of format 1 has called the constructor itself.
        if state["format"] > 1:
            self._game_class().__init__(self, *state["arguments"])
        self._set_up(*state["start"])
        for move in state["moves"]:
            self._force(move)
        self._restore(state.get("attributes", {}))
