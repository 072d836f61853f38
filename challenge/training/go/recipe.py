"""The recipe for Go's network: expert iteration on boards of several sizes at once."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from challenge._core.network.weights import Architecture
from challenge.training._payload import ConvolutionalRecipe
from challenge.training.go.self_play import LAST_MOVE, MOVE_BEFORE, play_game
from challenge.training.recipe import Match, Samples

_MAX_CHANNELS = 64
_SET_UP = 0.05  # the share of positions shown without their last moves, as when a user sets one up


@dataclass(frozen=True, kw_only=True)
class GoOwnershipRecipe(ConvolutionalRecipe):
    """Go's network, for every size and komi.

    Attributes:
        sizes: the boards. A task takes one of them, and about as long as any other task.
        games: in a task on 19x19. Smaller boards get more.
        simulations, gate_simulations: for each move, in self-play and in the gate.
        channels, blocks: the network's width, a multiple of 16 up to 64, and its residual blocks.
        bfloat16: fit in that precision, which is faster on a processor that has it.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.GoOwnershipRecipe(sizes=[9]).gate().nodes
    100
    """

    name = "go-ownership"
    _game, _architecture = "go", Architecture.GO_OWNERSHIP

    sizes: tuple[int, ...] = (7, 9, 9, 9, 11, 13, 13, 13, 15, 19, 19, 19)
    games: int = 1
    simulations: int = 48
    gate_simulations: int = 100
    blocks: int = 6
    tasks: int = 100
    window: int = 400_000
    steps: int = 3000
    gate_pairs: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(1, "games")
        self.require(4, "simulations", "gate_simulations")
        if not self.sizes or any(size not in range(2, 20) for size in self.sizes):
            raise ValueError(f"sizes must be from 2 to 19, not {self.sizes}")
        if self.channels > _MAX_CHANNELS:
            raise ValueError(f"channels must be at most {_MAX_CHANNELS}, not {self.channels}")

    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        rng = random.Random(seed)
        size = rng.choice(self.sizes)
        count = self.games * round((19 / max(size, 7)) ** 3.7)
        games = [play_game(weights, size, self.simulations, rng) for _ in range(count)]
        return {name: np.concatenate([game[name] for game in games]) for name in games[0]}

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        """Each position gets one of the eight symmetries, and a few lose their history."""
        count, size = batch["board"].shape[:2]
        grid = np.arange(size * size).reshape(size, size)
        turns = [np.rot90(each, turn) for each in (grid, grid.T) for turn in range(4)]
        order = np.array(turns).reshape(8, -1)[rng.integers(8, size=count)]

        def turned(array: Any) -> Any:
            return np.take_along_axis(array.reshape(count, -1), order, 1)

        boards = turned(batch["board"]).reshape(count, size, size)
        boards[rng.random(count) < _SET_UP] &= 255 ^ (LAST_MOVE | MOVE_BEFORE)
        policy = np.concatenate([turned(batch["policy"]), batch["policy"][:, -1:]], 1, dtype="f4")
        return batch | {"board": boards, "policy": policy, "owners": turned(batch["owners"])}

    def model(self) -> Any:
        from challenge.training.go.model import OwnershipNetwork

        return OwnershipNetwork(self.channels, self.blocks, self.bfloat16)

    def gate(self) -> Match:
        return Match(game="go", sizes=self.sizes, nodes=self.gate_simulations, opening_plies=2)
