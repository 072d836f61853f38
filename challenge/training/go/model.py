"""Go's network in floating point. go/_eval/network.pxd is its integer form."""

import io
import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from challenge.training._compiled import kernel
from challenge.training._dequantise import dequantise, read_dense
from challenge.training.resnet import Resnet, _Dense, quantise

_OWNER_WEIGHT, _MARGIN_WEIGHT, _SPREAD_WEIGHT = 6, 1.5, 0.1


class Outputs(NamedTuple):
    log_priors: Tensor
    owner_logits: Tensor
    margin: Tensor
    spread: Tensor


class OwnershipNetwork(nn.Module):
    def __init__(self, channels: int, blocks: int, bfloat16: bool = False) -> None:
        super().__init__()
        self._layout = kernel("go/features")
        self._precision = torch.bfloat16 if bfloat16 else torch.float32
        self.resnet = Resnet(self._layout.PLANES, channels, blocks)
        self.ownership = _Dense(channels, 1)
        self.spread = _Dense(self.resnet.hidden.out_features, 1)
        for head in self.resnet.policy, self.resnet.value_and_pass, self.ownership, self.spread:
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def forward(self, boards: Tensor) -> Outputs:
        """The logarithms are natural ones, where the engine's are to base 2."""
        layout, resnet = self._layout, self.resnet
        planes = torch.from_numpy(layout.observe(boards.numpy()))
        cells = resnet.trunk(planes.to(self._precision).permute(0, 3, 1, 2) / layout.INPUT_ONE)
        hidden = resnet.hidden(torch.cat([cells.mean(1), cells.max(1).values], 1)).relu()
        correction, pass_logit = resnet.value_and_pass(hidden).unbind(1)
        is_candidate = planes[..., layout.IS_CANDIDATE].flatten(1) > 0
        logits = resnet.policy(cells)[:, :, 0].masked_fill(~is_candidate, -1e4)
        logits = torch.cat([logits, pass_logit[:, None]], 1) * math.log(2)
        owner_logits = self.ownership(cells)[:, :, 0] * math.log(2)
        owners = (owner_logits / 2).tanh()
        doubt = (1 - owners.detach() ** 2).sum(1)
        spread = (1 + doubt).log2() / 2 + self.spread(hidden)[:, 0]
        margin = owners.sum(1) + layout.CORRECTION * correction
        return Outputs(
            logits.log_softmax(1), owner_logits, margin, 2 ** spread.clamp(*layout.SPREADS)
        )

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        found = self(batch["board"])
        owners = batch["owners"].flatten(1) / 127
        # A point of error matters less where many points are in doubt.
        error = (found.margin - batch["score"]) / (4 + (1 - owners**2).sum(1)).sqrt()
        surprise = (batch["final"] - found.margin.detach()).abs() * math.log(2) / found.spread
        logistic = surprise + 2 * functional.softplus(-surprise) + found.spread.log()
        wanted = batch["policy"] * (found.log_priors > -1e3)
        return {
            "policy": functional.kl_div(found.log_priors, wanted, reduction="batchmean"),
            "owners": _OWNER_WEIGHT
            * functional.binary_cross_entropy_with_logits(found.owner_logits, (1 + owners) / 2),
            "margin": _MARGIN_WEIGHT * functional.huber_loss(error, 0 * error, delta=0.5),
            "spread": _SPREAD_WEIGHT * logistic.mean(),
        }

    def payload(self) -> bytes:
        return quantise(self.resnet) + self.ownership.units(1) + self.spread.units(1)

    def load(self, payload: bytes) -> bool:
        """False if the network has another shape."""
        split = len(quantise(self.resnet))
        if len(payload) != len(self.payload()) or not dequantise(self.resnet, payload[:split]):
            return False
        file = io.BytesIO(payload[split:])
        read_dense(self.ownership, file)
        read_dense(self.spread, file)
        return True
