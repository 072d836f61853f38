"""Othello's network for 8 x 8 in floating point. othello/_eval/network.pxd is its integer form."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from challenge.training._compiled import kernel

_CODE_ZERO, _CODE_ONE, _WEIGHT_ONE = 128, 8, 32
_UNIT_ONE = _CODE_ONE * _WEIGHT_ONE
_SAFE_UNIT = 100  # a unit's 16 bits wrap at 128
_KNOT_SPAN = 12  # stages
_CODE_EPSILON = 0.003  # Adam's, which is large so that a rare pattern gets small steps
_SMALL_ERROR = 8  # discs. Larger ones come from lopsided games, where they matter less.


class PatternNetwork(nn.Module):
    """A stage's head is its own part plus a line between knots, so that its neighbours teach it."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = layout = kernel("othello/pattern_features")
        (terms, hidden), stages, linear = layout.LAYER, layout.HEADS[0], layout.LINEAR
        self._output_one = layout.OUTPUT_ONE // _UNIT_ONE
        distances = torch.arange(stages)[:, None] - torch.arange(0, stages, _KNOT_SPAN)
        self._blend = (1 - distances.abs() / _KNOT_SPAN).relu()
        self._floor = torch.where(torch.arange(hidden) < linear, -torch.inf, 0.0)
        layer = torch.randn(terms, layout.CODES[1], hidden) * 0.1
        layer[:, :, :linear] = torch.eye(linear) / 2
        heads = torch.zeros(stages, 2, hidden)
        heads[:, 1, :linear] = 2 * self._blend.view(stages, linear, -1).sum(2)
        self.codes = nn.Parameter(torch.zeros(layout.CODES))
        self.layer, self.heads = nn.Parameter(layer), nn.Parameter(heads)
        self.knots = nn.Parameter(torch.zeros(self._blend.shape[1], 2, hidden))

    def _all_heads(self) -> Tensor:
        """For each stage, the biases and the output weights."""
        return self.heads + torch.einsum("sk,kpu->spu", self._blend, self.knots)

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The values in discs for the side to move, and the hidden units' sums."""
        codes = self.codes.index_select(0, batch["entries"].flatten())
        biases, weights = self._all_heads().index_select(0, batch["stages"]).unbind(1)
        sums = torch.addmm(biases, codes.view(len(biases), -1), self.layer.flatten(0, 1))
        return (sums.clamp(min=self._floor) * weights).sum(1), sums

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        values, sums = self(batch)
        return {
            "value": 2 * functional.huber_loss(values, batch["value"], delta=_SMALL_ERROR),
            "overflow": functional.softshrink(sums, _SAFE_UNIT).abs().sum() / len(sums),
        }

    def groups(self, rate: float) -> list[dict[str, Any]]:
        return [
            {"params": [self.codes], "eps": _CODE_EPSILON},
            {"params": [self.layer, self.knots], "lr": rate / 8},
            {"params": [self.heads], "lr": rate / 100},
        ]

    def constrain(self) -> None:
        self.codes.clamp_(-_CODE_ZERO / _CODE_ONE, (255 - _CODE_ZERO) / _CODE_ONE)
        most = self._layout.LARGEST_WEIGHT / _WEIGHT_ONE
        self.layer.clamp_(-most, most)

    def payload(self) -> bytes:
        codes = (self.codes.detach() * _CODE_ONE).round() + _CODE_ZERO
        layer = (self.layer.detach() * _WEIGHT_ONE).round()
        biases, weights = self._all_heads().detach().unbind(1)
        biases = (biases * _UNIT_ONE).round() - _CODE_ZERO * layer.sum((0, 1))
        heads = torch.stack([biases, (weights * self._output_one).round()], 2)
        parts = codes.byte(), functional.pad(layer.mT, [0, 1]).char(), heads.int().short()
        return b"".join(part.numpy().tobytes() for part in parts)

    def load(self, payload: bytes) -> None:
        terms, hidden = self._layout.LAYER
        ends = np.cumsum([self.codes.numel(), terms * hidden * 4])
        codes, layer, heads = np.split(np.frombuffer(payload, np.uint8).copy(), ends)
        weights = torch.tensor(layer.view(np.int8)).view(terms, hidden, 4)[..., :-1].mT
        biases, outputs = torch.tensor(heads.view(np.int16)).view(-1, hidden, 2).unbind(2)
        biases = (biases + _CODE_ZERO * weights.sum((0, 1))).short()
        self.codes.copy_((torch.tensor(codes).view_as(self.codes) - float(_CODE_ZERO)) / _CODE_ONE)
        self.layer.copy_(weights / _WEIGHT_ONE)
        self.heads.copy_(torch.stack([biases / _UNIT_ONE, outputs / self._output_one], 1))
        self.knots.zero_()
