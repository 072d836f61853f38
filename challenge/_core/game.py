"""All that the arena, the records and the command know about a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from challenge._core.board import BaseBoard
from challenge._core.types import Move, Side, Solution

Entry = Callable[..., Any]


@dataclass(frozen=True)
class Game:
    name: str
    prototype: str
    """The name of the function that an entry defines."""
    has_storage_size: bool
    """Whether the prototype takes storageSize, and so can use more than 1 MB."""
    side_names: tuple[str, str]
    board: type[BaseBoard]
    board_sizes: range
    entry_sizes: range
    tournament_sizes: tuple[int, ...]
    entries: Mapping[str, Entry]
    """The built-in entries, each in the prototype's Python form."""
    scores: Callable[[Any, tuple[float, float], Side | None], tuple[float, float]]
    """Both sides' points, from the last board, their seconds, and the side that forfeited."""
    best_move: Callable[..., Move]
    solve: Callable[..., Solution]
    format_move: Callable[[Move], str]
    parse_move: Callable[[str, int], Move]
    read_positions: Callable[[str], Iterable[tuple[int, BaseBoard]]] | None = None
    """Reads the game's own files of positions, if records do not cover them, as (line, board)."""

    def call(
        self, entry: Entry, size: int, last: Move, storage: Any, new_game: bool, side: Side
    ) -> Any:
        """Ask an entry for its move, and return its answer unchecked."""
        storage_size = (len(storage),) if self.has_storage_size else ()
        return entry(size, *last, storage, *storage_size, new_game, side == Side.FIRST)
