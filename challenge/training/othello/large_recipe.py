"""What the two recipes of Othello's large boards share. Each trains a part of one file."""

from dataclasses import dataclass

from challenge._core.network.weights import Architecture, as_played, pack, unpack
from challenge.training._payload import PayloadRecipe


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
