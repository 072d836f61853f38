"""The engine as a person or another program meets it: at a level, and with one storage."""

from collections.abc import Callable
from functools import partial

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.levels import Level
from challenge._core.types import MEGABYTE, AnyMove


class Opponent:
    def __init__(self, game: Game, level: Level, seed: int = 0, may_resign: bool = True) -> None:
        self.game, self.level, self.seed, self.may_resign = game, level, seed, may_resign
        self._storage = bytearray(MEGABYTE)

    def forget(self) -> None:
        """Start afresh, so that a game does not depend on the ones before it."""
        self._storage = bytearray(MEGABYTE)

    def choose(self, board: BaseBoard, level: Level | None = None) -> AnyMove:
        search = partial(self.game.best_move, board, seed=self.seed, storage=self._storage)
        return self.game.levels.choose(board, level or self.level, self.seed, search)

    def courteously(
        self, board: BaseBoard, choose: Callable[[BaseBoard], AnyMove]
    ) -> AnyMove | None:
        """The move of `choose`. But in Go it passes as people do, and None resigns."""
        territory = self.game.territory
        if territory is None:
            return choose(board)
        return territory.courteous_move(board, choose, self.may_resign)
