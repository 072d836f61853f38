"""What the recipes of Othello's large boards share. Each trains a part of one file."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from challenge._core.network.weights import Architecture, as_played, pack, unpack
from challenge.training._payload import PayloadRecipe
from challenge.training._replay import count_rows
from challenge.training.othello.bonus import SQUEEZER, with_bonus
from challenge.training.othello.margins import Player, final_margin, shipped_tables
from challenge.training.recipe import Match, PairedTasks, Samples

_RIVAL_EFFORT = 10  # a rival in the gate gets one in so many of the nodes


def colours(boards: NDArray[np.uint64]) -> NDArray[np.float32]:
    """1 for a black disc, -1 for a white one."""
    bits = boards[..., None] >> np.arange(boards.shape[1], dtype=np.uint64) & np.uint64(1)
    return np.subtract(bits[:, :, 0], bits[:, :, 1], dtype=np.float32)


@dataclass(frozen=True, kw_only=True)
class LargeBoardRecipe(PayloadRecipe):
    _game = "othello"
    _architecture = Architecture.OTHELLO_CONTROL

    sizes: tuple[int, ...] = (10, 16, 22, 32, 52)
    positions: int = 5000
    nodes: int = 400
    decay: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(1, "positions", "nodes")
        if not self.sizes or any(size not in range(10, 65, 2) for size in self.sizes):
            raise ValueError(f"sizes must be even, from 10 to 64, not {self.sizes}")

    def _payload_of(self, weights: bytes) -> bytes:
        return super()._payload_of(pack(*as_played(unpack(weights))))

    def _play_games(
        self,
        play_game: Callable[[bytes, int, np.random.Generator], Samples],
        weights: bytes,
        rng: np.random.Generator,
    ) -> Samples:
        payload = self._payload_of(weights)
        size, games, count = int(rng.choice(self.sizes)), [], 0
        while count < self.positions:
            games.append(play_game(payload, size, rng))
            count += count_rows(games[-1]) or 1  # so that a run of wipe-outs ends too
        return {name: np.concatenate([game[name] for game in games]) for name in games[0]}

    def gate(self) -> Match | PairedTasks:
        """A contest is scored by the margins over a field, which games between two near equals
        do not show."""
        return PairedTasks(score=self._margin, unit="mean margin")

    def _margin(self, weights: bytes, seed: int) -> float:
        """Over a hastier player of the shipped tables alone, which half the time squeezes."""
        rng, tables = np.random.default_rng(seed), shipped_tables()
        if rng.random() < 0.5:
            tables = with_bonus(tables, SQUEEZER)
        file = pack("othello", Architecture.OTHELLO_FRONTIER, tables)
        rival = Player(file, -(-self.nodes // _RIVAL_EFFORT))
        return final_margin(Player(weights, self.nodes), rival, int(rng.choice(self.sizes)), seed)
