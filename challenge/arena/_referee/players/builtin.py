"""The package's own entries. They run in the referee's thread, on that thread's clock."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from challenge._core.binding.board import check_weights
from challenge._core.binding.calls import WeightedStorage, configure, rewrite_moves, search_check
from challenge._core.types import AnyMove
from challenge.arena._entries.entry import BuiltinEntry
from challenge.arena._errors import EntryError, out_of_time
from challenge.arena._referee.players.player import Player, PlayerConfig, accepted, last_move


def _new_storage(entry: BuiltinEntry, config: PlayerConfig) -> bytearray:
    if entry.weights is None:
        return bytearray(config.storage)
    board: Any = config.game.new_board(config.size)
    try:
        weights = check_weights(board, entry.weights.path, entry.weights.data, config.storage)
    except ValueError as error:
        raise EntryError(str(error)) from None
    return WeightedStorage(config.storage, weights)


class BuiltinPlayer(Player):
    def __init__(self, entry: BuiltinEntry, config: PlayerConfig) -> None:
        self._function = config.game.entries[entry.name]
        self._entry = entry
        self._config = config
        self._storage = _new_storage(entry, config)
        self._has_moved = False
        self._seconds = self._called_at = 0.0

    def get_ready(self) -> None:
        self._configure(self._entry.seconds)

    def _configure(self, seconds: float | None) -> None:
        configure(self._storage, nodes=self._entry.nodes, seconds=seconds, seed=self._config.seed)

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove:
        config = self._config
        last, new_game = last_move(config.game, moves)
        if not (self._has_moved or new_game):
            self._join_late(moves)
        self._has_moved = True
        with self._on_the_clock():
            answer = config.game.call(
                self._function, config.size, last, self._storage, new_game, config.side
            )
        return accepted(config.game, *answer)

    def seconds(self) -> float:
        return self._seconds

    def check_limits(self) -> None:
        """It allocates nothing, and its time was checked after each move."""

    def close(self) -> str:
        return ""

    def _join_late(self, moves: Sequence[AnyMove]) -> None:
        """Make the storage a saved game that has come through the opening."""
        config = self._config
        first_call = last_move(config.game, moves[: config.side])[0]
        quickest = config.game.entries["random"]
        config.game.call(quickest, config.size, first_call, self._storage, True, config.side)
        rewrite_moves(self._storage, tuple(moves[:-1]))

    @contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        outer_check = search_check.set(self._check_search)
        self._called_at = time.thread_time()
        try:
            yield
        finally:
            self._seconds += time.thread_time() - self._called_at
            search_check.reset(outer_check)

    def _check_search(self) -> None:
        self._config.context.check_cancelled()
        if self._seconds + time.thread_time() - self._called_at > self._config.time_limit:
            raise out_of_time(self._config.time_limit)


class LevelPlayer(BuiltinPlayer):
    """The engine at a level of `challenge play`. It has a board, as no prototype takes a level."""

    def __init__(self, entry: BuiltinEntry, config: PlayerConfig, level: str) -> None:
        super().__init__(entry, config)
        self._level = level
        self._board = config.board_after([])

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove:
        config, board = self._config, self._board
        for move in moves[len(board.moves) :]:
            board.push(move)
        with self._on_the_clock():
            return config.game.best_move(
                board, level=self._level, seed=config.seed, storage=self._storage
            )
