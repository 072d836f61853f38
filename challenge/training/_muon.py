"""Muon (Jordan and others, 2024): momentum, with each filter bank's step made orthogonal.

A convolution's gradient is dominated by a few directions. Giving the others an equal step reaches a
loss in fewer samples, and samples are what a processor is short of. PyTorch's own Muon takes only
matrices, in bfloat16, and leaves biases and heads to a second optimiser.
"""

from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315  # a quintic that takes singular values to about 1


def _orthogonal(matrix: Tensor) -> Tensor:
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix


class Muon(torch.optim.AdamW):
    """Muon for convolutions' weights, which have three dimensions, and AdamW for the rest."""

    def __init__(self, model: nn.Module, rate: float, decay: float) -> None:
        filters = [each for each in model.parameters() if each.dim() == 3]
        others = [each for each in model.parameters() if each.dim() != 3]
        # An orthogonal step has rows of length 1, where Adam's has entries of about 1.
        groups: list[dict[str, Any]] = [{"params": filters, "lr": 8 * rate}, {"params": others}]
        super().__init__(groups, rate, weight_decay=decay)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            self.state[weight].setdefault("step", torch.zeros(()))  # AdamW's loader expects one
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            step = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM).flatten(1)).view_as(weight)
            weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(step, alpha=group["lr"])
            weight.grad = None  # so that AdamW passes over it
        super().step()  # type: ignore[no-untyped-call, unused-ignore]
