"""What the recipes of the shipped weights share: a model that is one architecture's payload."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from challenge._core.network.weights import Architecture, as_played, pack, unpack
from challenge.training.recipe import Recipe

if TYPE_CHECKING:
    from torch import Tensor
    from torch.optim import Optimizer

_WARM_UP = 0.01  # of a generation's steps


def trapezoid(done: float, slope: float) -> float:
    """A rate's share: up, level, and down to nothing, so that the last steps' noise is not kept."""
    return min(done / _WARM_UP, 1, slope * (1 - done))


@dataclass(frozen=True, kw_only=True)
class PayloadRecipe(Recipe):
    """Its model has the methods `loss(batch)`, `payload()` and the reverse, `load(payload)`, and
    may have `groups()`, its parameters with their options for AdamW."""

    _game: ClassVar[str]
    _architecture: ClassVar[Architecture]

    def _payload_of(self, weights: bytes) -> bytes:
        game, architecture, payload = unpack(weights)
        if (game, architecture) != (self._game, self._architecture):
            raise ValueError(
                f"{self.name} trains {self._architecture.name} weights for {self._game}, "
                f"and cannot start from {architecture.name} weights for {game}"
            )
        return payload

    def restore(self, model: Any, weights: bytes) -> bool:
        payload, length = self._payload_of(weights), len(model.payload())
        if len(payload) != length:
            raise ValueError(f"the weights need {length:,} bytes, not {len(payload):,}")
        model.load(payload)
        return True

    def loss(self, model: Any, batch: dict[str, "Tensor"]) -> dict[str, "Tensor"]:
        return dict(model.loss(batch))

    def optimiser(self, model: Any) -> "Optimizer":
        from torch.optim import AdamW

        groups = getattr(model, "groups", model.parameters)()
        return AdamW(groups, self.rate, weight_decay=self.decay)

    def quantise(self, model: Any) -> bytes:
        return pack(self._game, self._architecture, model.payload())


@dataclass(frozen=True, kw_only=True)
class ConvolutionalRecipe(PayloadRecipe):
    """Its model has a `Resnet`, and its `load` says whether the payload has that one's shape."""

    channels: int = 32
    blocks: int = 4
    bfloat16: bool = False
    batch: int = 128
    rate: float = 0.001
    decay: float = 0.05
    baseline_pairs: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.channels % 16:
            raise ValueError(f"channels must be a multiple of 16, not {self.channels}")

    def restore(self, model: Any, weights: bytes) -> bool:
        _, architecture, payload = as_played(unpack(weights))
        return architecture == self._architecture and bool(model.load(payload))

    def optimiser(self, model: Any) -> "Optimizer":
        from challenge.training._muon import Muon

        return Muon(model, self.rate, self.decay)

    def schedule(self, generation: int, done: float) -> float:
        return trapezoid(done, 1.5)
