"""The recipe for the residual network that corrects Hex's candidate network."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from challenge._core.network.weights import Architecture
from challenge.training._payload import ConvolutionalRecipe
from challenge.training.hex.self_play import HexRecipe, nodes_for, varied
from challenge.training.recipe import Match, Samples


@dataclass(frozen=True, kw_only=True)
class HexCascadeRecipe(ConvolutionalRecipe, HexRecipe):
    """Hex's whole-board network. The candidate network under it is not trained.

    Attributes:
        sizes: the boards. Each gets about as many positions as any other.
        games: in each task.
        simulations, gate_simulations: for each move, in self-play and in the gate. The residual
            network's evaluations count against them by their time.
        channels, blocks: the network's width, a multiple of 16, and its residual blocks.
        bfloat16: fit in that precision, which is faster on a processor that has it.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.HexCascadeRecipe(sizes=[11]).gate().nodes
    8000
    """

    name = "hex-cascade"
    _architecture = Architecture.HEX_CASCADE
    _largest, _lambda = 32, 0.9

    sizes: tuple[int, ...] = (9, 11, 13)
    gate_simulations: int = 8000
    tasks: int = 250
    window: int = 600_000
    steps: int = 3000
    gate_elo: float = 40.0
    gate_pairs: int = 300

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(4, "gate_simulations")

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        """The model finds the planes itself, as they depend on its candidate network."""
        batch = varied(batch, rng)
        is_transposed = batch["order"].max((1, 2), keepdims=True) % 2 == 1
        visits = np.where(is_transposed, batch["visits"].transpose(0, 2, 1), batch["visits"])
        return batch | {
            "order": batch["order"].astype(np.int16),
            "visits": visits.reshape(len(visits), -1).astype(np.float32),
            "seed": rng.integers(2**63, size=1),
        }

    def model(self) -> Any:
        from challenge.training.hex.board_model import BoardNetwork

        return BoardNetwork(self.channels, self.blocks, self.bfloat16)

    def gate(self) -> Match:
        nodes = nodes_for(self.gate_simulations, min(self.sizes))
        return Match(game="hex", sizes=self.sizes, nodes=nodes, opening_plies=2)
