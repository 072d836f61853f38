"""The built-in entries under Hex's swap rule, which the prototype does not know.

The first two moves go through the board. A game that was swapped is then a plain one seen in a
mirror, in which the first stone has stayed where it was and the players have changed sides.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from challenge._core.types import Move
from challenge.arena._entries.entry import BuiltinEntry
from challenge.arena._referee.players.builtin import BuiltinPlayer
from challenge.arena._referee.players.player import PlayerConfig
from challenge.records._record import SWAP

_SHARE_OF_TIME = 0.1
"""Of the engine's seconds for the game, for its opening or its choice to swap."""


class SwappingPlayer(BuiltinPlayer):
    def __init__(self, entry: BuiltinEntry, config: PlayerConfig) -> None:
        super().__init__(entry, config)
        self._is_mirrored = False

    def choose(self, moves: Sequence[Move]) -> Move:
        if len(moves) < 2 and self._entry.name != "greedy":
            return self._timed(self._early_move, moves)
        if SWAP not in moves[:2]:
            move: Move = super().choose(moves)
            return move
        if not self._is_mirrored:
            self._config = replace(self._config, side=self._config.side.opponent)
            self._is_mirrored, self._has_moved = True, False
        row, col = super().choose([moves[0], *(each[::-1] for each in moves[2:])])
        return col, row

    def _early_move(self, moves: Sequence[Move]) -> Move:
        config, entry = self._config, self._entry
        board = config.board_after(moves)
        if entry.name == "random":
            legal: list[Move] = board.legal_moves()
            return legal[int(random.Random(config.seed).random() * len(legal))]
        move: Move = config.game.best_move(
            board,
            nodes=entry.nodes,
            seconds=entry.seconds and entry.seconds * _SHARE_OF_TIME,
            seed=config.seed,
            weights=entry.weights and entry.weights.data,
        )
        if entry.seconds:
            self._configure(entry.seconds * (1 - _SHARE_OF_TIME))
        return move
