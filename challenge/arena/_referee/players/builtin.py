"""The package's own entries. They run in the referee's thread, on that thread's clock."""

from collections.abc import Sequence
from typing import Any

from challenge._core.binding.board import check_weights
from challenge._core.binding.calls import WeightedStorage, configure, rewrite_moves
from challenge._core.types import AnyMove
from challenge.arena._entries.entry import BuiltinEntry
from challenge.arena._errors import EntryError
from challenge.arena._referee.players.in_process import ThreadPlayer
from challenge.arena._referee.players.player import PlayerConfig, accepted, last_move


def _new_storage(entry: BuiltinEntry, config: PlayerConfig) -> bytearray:
    if entry.weights is None:
        return bytearray(config.storage)
    board: Any = config.game.new_board(config.size)
    try:
        weights = check_weights(board, entry.weights.path, entry.weights.data, config.storage)
    except ValueError as error:
        raise EntryError(str(error)) from None
    return WeightedStorage(config.storage, weights)


class BuiltinPlayer(ThreadPlayer):
    def __init__(self, entry: BuiltinEntry, config: PlayerConfig) -> None:
        super().__init__(config)
        self._function = config.game.entries[entry.name]
        self._entry = entry
        self._storage = _new_storage(entry, config)
        self._has_moved = False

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
        call = self._function, config.size, last, self._storage, new_game, config.side
        return accepted(config.game, *self._timed(config.game.call, *call))

    def _join_late(self, moves: Sequence[AnyMove]) -> None:
        """Make the storage a saved game that has come through the opening."""
        config = self._config
        first_call = last_move(config.game, moves[: config.side])[0]
        quickest = config.game.entries["random"]
        config.game.call(quickest, config.size, first_call, self._storage, True, config.side)
        rewrite_moves(self._storage, tuple(moves[:-1]))
