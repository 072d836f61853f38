"""Each cell's final owner, as a sum: its disc's colour, and a vote from each ray that covers it."""

import numpy as np
import torch
from torch import Tensor, nn

from challenge.training._compiled import kernel
from challenge.training.othello.codes import decode, encode
from challenge.training.othello.margins import shipped_payload


class OwnershipWeights(nn.Module):
    start: Tensor
    """The payload, into whose tables the new weights are blended."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self._layout = layout = kernel("othello/large_games")
        self._share = share
        bands, phases, count = layout.SHAPE
        self.votes = nn.Parameter(torch.zeros(bands, count, layout.ROLES))
        self.lasting = nn.Parameter(torch.full((bands, phases), 0.8))  # of a disc that has no vote
        self.register_buffer("start", torch.zeros(layout.PAYLOAD_BYTES, dtype=torch.uint8))
        self.load(shipped_payload())

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        """From -1 for White to 1 for Black, about."""
        now = batch["now"]
        band = self._layout.BAND_OF[now.shape[1]]
        cells, weights, roles, signs = batch["votes"].long().T
        votes = self.votes[band].flatten().index_select(0, weights * self._layout.ROLES + roles)
        owners = now * (batch["phases"] @ self.lasting[band])[:, None, None]
        return owners.flatten().index_add(0, cells, signs * votes).view_as(now)

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Summed over a board, so that a pattern's gradient does not shrink with the area."""
        return {"owners": (self(batch) - batch["last"]).square().sum((1, 2)).mean()}

    def payload(self) -> bytes:
        start = self.start.numpy().tobytes()
        weights, bonus = decode(start)
        learned = self.votes.detach().sum(2)[:, None].repeat(1, weights.shape[1], 1)
        learned[:, :, self._layout.DISC] = self.lasting.detach()
        fitted = self.votes.detach().flatten(1).any(1).numpy()  # the other bands stay as they are
        weights[fitted] += self._share * (learned.numpy() - weights)[fitted]
        tables = encode(weights, bonus)
        return tables + start[len(tables) :]

    def load(self, payload: bytes) -> None:
        self.start.copy_(torch.tensor(np.frombuffer(payload, np.uint8)))
