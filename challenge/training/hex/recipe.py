"""The recipe for the network that judges Hex's candidates."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from challenge._core.network.weights import Architecture, unpack
from challenge.training._compiled import kernel
from challenge.training.hex.self_play import HexRecipe, nodes_for, varied
from challenge.training.recipe import Match, Samples


@dataclass(frozen=True, kw_only=True)
class HexCandidatesRecipe(HexRecipe):
    """Hex's candidate network.

    Attributes:
        sizes: the boards. Each gets about as many positions as any other.
        games: in each task.
        simulations: for each move, in self-play and in the gate.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.HexCandidatesRecipe(sizes=[11]).gate().sizes
    (11,)
    """

    name = "hex-candidates"
    _architecture = Architecture.HEX_CANDIDATES
    _largest, _lambda = 64, 0.8

    sizes: tuple[int, ...] = (9, 11, 13, 15, 19, 27)
    window: int = 100_000
    steps: int = 800
    batch: int = 128
    rate: float = 0.0015
    decay: float = 0.05

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        """With new playouts, no two showings are alike."""
        batch = varied(batch, rng)
        found, logit = kernel("hex/features").observe(
            batch["order"], batch["has_history"], rng.integers(2**63)
        )
        visits = np.take_along_axis(batch["visits"].reshape(len(found), -1), found["action"], 1)
        return {
            "inputs": found["inputs"].astype(np.int32),
            "present": found["present"].astype(bool),
            "criticality": found["criticality"].astype(np.float32),
            "visits": (visits * found["present"]).astype(np.float32),
            "logit": logit,
            "value": batch["value"],
        }

    def model(self) -> Any:
        from challenge.training.hex.model import CandidateNetwork

        return CandidateNetwork()

    def restore(self, model: Any, weights: bytes) -> bool:
        """The games of any other architecture can teach this one."""
        _, architecture, payload = unpack(weights)
        if architecture == Architecture.HEX_CASCADE:
            model.load(payload[: len(model.payload())])
            return True
        return architecture == self._architecture and super().restore(model, weights)

    def gate(self) -> Match:
        nodes = nodes_for(self.simulations, min(self.sizes))
        return Match(game="hex", sizes=self.sizes, nodes=nodes, opening_plies=2)
