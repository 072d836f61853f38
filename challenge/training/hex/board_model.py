"""Hex's residual network in floating point. hex/_eval/resnet.pxd is its integer form."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from challenge.training._compiled import kernel
from challenge.training._dequantise import dequantise
from challenge.training.resnet import Resnet, quantise

_VALUE_WEIGHT, _SEARCH_VALUE_WEIGHT = 6, 4
_SHARPENING = 1.25  # the power to which the search's visits are raised


def _tensor_of(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


class BoardNetwork(nn.Module):
    """It corrects a candidate network, which it carries along unchanged."""

    candidates: Tensor

    def __init__(self, channels: int, blocks: int, bfloat16: bool = False) -> None:
        super().__init__()
        self._precision = torch.bfloat16 if bfloat16 else torch.float32
        self._layout = kernel("hex/features")
        self.resnet = Resnet(self._layout.PLANES, channels, blocks, hexagonal=True)
        # An auxiliary target (Wu, 2019): the search's value is far less noisy than the return.
        self.search_value = nn.Linear(self.resnet.hidden.out_features, 2)
        for head in self.resnet.policy, self.resnet.value_and_pass, self.search_value:
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)
        self.register_buffer("candidates", _tensor_of(self._layout.SHIPPED))

    def observe(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """The stored positions with their inputs, from new playouts."""
        found = self._layout.observe_boards(
            self.candidates.numpy().tobytes(),
            batch["order"].numpy(),
            batch["has_history"].numpy(),
            batch["seed"].item(),
        )
        names = "planes", "criticality", "logit"
        return batch | dict(zip(names, map(torch.from_numpy, found), strict=True))

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """The priors' logarithms, and the logits of the value and of the search's value: natural
        ones, where the engine's are to base 2."""
        layout, planes = self._layout, batch["planes"].to(self._precision)
        cells = self.resnet.trunk(planes.permute(0, 3, 1, 2) / layout.INPUT_ONE)
        first = batch["planes"][..., layout.LOG_PRIOR].flatten(1) * layout.LOG_PRIOR_UNIT
        policy = (first + self.resnet.policy(cells)[:, :, 0]) * math.log(2)
        log_priors = policy.masked_fill(planes[..., :2].any(3).flatten(1), -1e4).log_softmax(1)
        # The value's error must not bend the priors.
        shares = [functional.normalize(batch["criticality"], p=1), log_priors.detach().exp()]
        hidden = self.resnet.hidden((torch.stack(shares, 1) @ cells).flatten(1)).relu()

        def corrected(head: nn.Module) -> Tensor:
            shift, scale = head(hidden).unbind(1)
            logit: Tensor = batch["logit"] * (1 + scale) + shift
            return logit * math.log(2)

        return log_priors, corrected(self.resnet.value_and_pass), corrected(self.search_value)

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        batch = self.observe(batch)
        log_priors, value, search_value = self(batch)
        wanted = functional.normalize(batch["visits"] ** _SHARPENING, p=1)

        def error(logit: Tensor, target: str) -> Tensor:
            return functional.binary_cross_entropy_with_logits(
                logit, (1 + batch[target]) / 2, batch["criticality"].any(1).float()
            )

        return {
            "policy": functional.kl_div(log_priors, wanted, reduction="batchmean"),
            "value": _VALUE_WEIGHT * error(value, "value"),
            "search value": _SEARCH_VALUE_WEIGHT * error(search_value, "search_value"),
        }

    def payload(self) -> bytes:
        return self.candidates.numpy().tobytes() + quantise(self.resnet)

    def load(self, payload: bytes) -> bool:
        """False if the residual network has another shape, or there is none to take."""
        split = len(self.candidates)
        self.candidates.copy_(_tensor_of(payload[:split]))
        if not dequantise(self.resnet, payload[split:]):
            return False
        self.search_value.load_state_dict(self.resnet.value_and_pass.state_dict())
        return True
