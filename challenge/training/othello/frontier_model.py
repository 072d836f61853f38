"""Othello's tables for large boards in floating point, in discs. othello/_eval has the integers."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from challenge.training._compiled import kernel
from challenge.training.othello.bonus import FIRST_BONUS
from challenge.training.othello.codes import decode, encode
from challenge.training.othello.traits import traits

# How far a step for one stage also moves the others, so that a rare entry learns from all its
# sightings.
_SMOOTHING = 0.3
# Adam's epsilon, which is large so that a rare pattern gets small steps. It then keeps close to
# what its traits say.
_EPSILON = 0.02


class FrontierWeights(nn.Module):
    """A weight is what it started as, plus its own change, plus those of its traits.

    Each band has its own parameters, so that a batch of one size leaves the others alone.
    """

    start: Tensor
    rest: Tensor
    """The bytes of the plan and the reserve network, which are kept as they come."""

    def __init__(self, edges: float) -> None:
        """Starts by counting discs, ever more as the game goes on."""
        super().__init__()
        layout = kernel("othello/large_games")
        bands, phases, count = layout.SHAPE
        self._band_of = layout.BAND_OF
        self._traits = torch.tensor(np.array([*traits(layout.FRONTIER_SHAPE).values()])).float()
        line = np.append(np.indices(layout.FRONTIER_SHAPE)[0], [-1] * 4)
        self._emphasis = np.where(np.isin(line, (0, 3)), edges, 1)
        self.register_buffer("start", torch.zeros(layout.SHAPE))
        self.register_buffer("rest", torch.zeros(layout.PAYLOAD_BYTES - layout.TABLES_BYTES).byte())
        self.start[:, :, layout.DISC] = torch.linspace(0, 1, phases) ** 2
        self.fine = nn.ParameterList(torch.zeros(phases, count) for _ in range(bands))
        self.broad = nn.ParameterList(torch.zeros(phases, len(self._traits)) for _ in range(bands))
        self.bonus = nn.ParameterList(torch.tensor(FIRST_BONUS).float() for _ in range(bands))

    def _weights(self, band: int) -> Tensor:
        weights: Tensor = self.start[band] + self.fine[band] + self.broad[band] @ self._traits
        return weights

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        """For Black, without the bonus and the edges' emphasis."""
        weights = self._weights(self._band_of[int(batch["size"])])
        return (batch["amounts"] @ weights.T * batch["phases"]).sum(1)

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        size = int(batch["size"])
        now, later = self(batch).view(-1, 2).T
        target = batch["reward"] + batch["goes_on"] * later.detach()
        return {
            # Errors grow with the board, and every size should count alike.
            "value": functional.mse_loss(now, target) / size,
            "bonus": functional.mse_loss(self.bonus[self._band_of[size]], batch["bonus"].mean(0)),
        }

    def groups(self) -> list[dict[str, Any]]:
        bonus = {"params": self.bonus, "weight_decay": 0}
        return [{"params": self.fine, "eps": _EPSILON}, {"params": self.broad}, bonus]

    def payload(self) -> bytes:
        weights = torch.stack([self._weights(band) for band in range(len(self.start))])
        bonus = torch.stack([*self.bonus])
        tables = encode(weights.detach().numpy() * self._emphasis, bonus.detach().numpy())
        return tables + self.rest.numpy().tobytes()

    def load(self, payload: bytes) -> None:
        weights, bonuses = decode(payload)
        self.rest.copy_(torch.tensor(np.frombuffer(payload[-len(self.rest) :], np.uint8)))
        self.start.copy_(torch.tensor(weights / self._emphasis))
        for own, bonus in zip(self.bonus, bonuses, strict=True):
            own.copy_(torch.tensor(bonus))
