"""The values and errors that all games share."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

Move = tuple[int, int]
"""A cell as (row, col), which in most games is also a move."""
AnyMove: TypeAlias = Any
"""A move of whichever game: a Move, or a column. Code for all games passes it on unopened."""
Size = int | tuple[int, ...]
"""The side of a square board, or several numbers such as (cols, rows, connect)."""

PASS: Final[Move] = (-1, -1)
MEGABYTE: Final = 1_048_576


class Side(enum.IntEnum):
    """A player, by who moves first."""

    __module__ = "challenge"

    FIRST = 0
    SECOND = 1

    @property
    def opponent(self) -> Side:
        """The other side."""
        return Side(1 - self)


class IllegalMoveError(ValueError):
    """The rules do not allow this move here."""

    __module__ = "challenge"


class StorageError(ValueError):
    """The storage is too short, in use or damaged, or holds another game."""

    __module__ = "challenge"


@dataclass(frozen=True)
class Solution:
    """The exact value of a position, for the side to move."""

    __module__ = "challenge"

    score: int
    move: AnyMove | None
    """A move that reaches the score; None when the game is over."""
    nodes: int
    line: tuple[AnyMove, ...] = ()
    """Best play for both sides from `move` on, as far as the game's solver gives it."""


@dataclass(frozen=True)
class SolveProgress:
    """What a solver has found so far: the score lies from `lower` to `upper`."""

    __module__ = "challenge"

    nodes: int
    lower: int
    upper: int
    move: AnyMove | None


@dataclass(frozen=True)
class Line:
    """One move of an analysis. Its value and score are for the side that makes it."""

    __module__ = "challenge"

    move: AnyMove
    pv: tuple[AnyMove, ...]
    """The expected play, beginning with the move."""
    value: float
    """The expected result, from -1 for a loss to 1 for a win."""
    score: float | None
    """The margin in discs or points, or the solver's score in Connect Four."""
    exact: bool
    """Whether the value and the score are proved."""
    visits: int | None
    """In a Monte Carlo search."""
    prior: float | None = None
    """In Go: how likely the move looked before the search, from 0 to 1."""


@dataclass(frozen=True)
class RootMove:
    """What a search found out about one of the moves that it chose from."""

    move: AnyMove
    value: float | None
    """None if the move was not searched."""
    is_upper_bound: bool
    visits: int
    replies: tuple[AnyMove, ...]
    """The expected play after it, in a Monte Carlo search."""
    margin: float | None
    """What it is expected to win by, in points."""
    prior: float | None
