"""Levels of play: a short search, and lapses in which a novice's move replaces the engine's.

Even the least search beats someone who has just learned the rules, so effort alone makes no
beginner. bench/people/test_levels.py plays each level against the one below it.
"""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from challenge._core.binding import board as binding
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import PASS, AnyMove

LADDER = "beginner", "easy", "medium", "hard", "expert"
"""The levels that every game has, and that are also known by their numbers from 1."""


@dataclass(frozen=True)
class Level:
    """How hard to think about each move. With no limit, the engine uses its default effort."""

    nodes: int | Callable[[Any], int] | None = None
    """A count, or a function of the board that gives one."""
    seconds: float | None = None
    lapses: float = 0.0
    """The share of moves that are the novice's."""

    def with_effort(self, nodes: int | None, seconds: float | None) -> "Level":
        """A caller's limits take the place of the level's own, and its lapses stay."""
        if nodes is None and seconds is None:
            return self
        return replace(self, nodes=nodes, seconds=seconds)


FULL = Level()


@dataclass(frozen=True)
class Levels:
    """A game's."""

    table: Mapping[str, Level]
    novice_move: Callable[[Any, random.Random], AnyMove]
    """A move that looks natural, chosen without looking ahead. There is one that is no pass."""

    def name_of(self, level: str | int) -> str:
        """The level with this name, or with this number from 1."""
        numbered = {str(number): name for number, name in enumerate(LADDER, 1)}
        name = numbered.get(str(level), str(level).lower())
        if name not in self.table:
            raise ValueError(
                f"the level must be 1 to {len(LADDER)}, or one of {', '.join(self.table)}"
            )
        return name

    def __getitem__(self, level: str | int) -> Level:
        return self.table[self.name_of(level)]

    def choose(
        self, board: BaseBoard, level: Level, seed: int, search: Callable[..., AnyMove]
    ) -> AnyMove:
        """`search` takes `nodes` and `seconds`, and gives the engine's move."""
        nodes = level.nodes(board) if callable(level.nodes) else level.nodes
        move = search(nodes=nodes, seconds=level.seconds)
        # A lapse neither passes nor drags out a game that the engine would end.
        if level.lapses and move != PASS:
            rng = random.Random(f"{int(seed)} {board.key()}")
            if rng.random() < level.lapses:
                return self.novice_move(board._plain_copy(), rng)
        return move


def best_move_at(
    levels: Levels,
    level: str | int | None,
    board: Any,
    seconds: float | None,
    nodes: int | None,
    seed: int,
    storage: Any,
    weights: Any,
) -> AnyMove:
    """Any game's `best_move`."""

    def search(**limits: Any) -> AnyMove:
        return binding.search(board, **limits, seed=seed, storage=storage, weights=weights).move

    if level is None:
        return search(nodes=nodes, seconds=seconds)
    return levels.choose(board, levels[level].with_effort(nodes, seconds), seed, search)
