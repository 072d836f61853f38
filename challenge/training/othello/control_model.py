"""The reserve network in floating point. othello/_eval/reserve.pxd has the integers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from challenge.training._compiled import kernel
from challenge.training.othello.margins import shipped_tables

# A ray's row is a sum of tables that each depend on only some of its line, what is ahead and
# behind, the number of its discs, and their colour. So a rare pattern borrows from common ones.
_AXES = "labnc"
_FACTORS = "c", "bnc", "ac", "lc", "abc", "lbnc", "lac", _AXES
_HEAD_STEP = 0.3  # of the first layer's, as these weights are small


class _Pool(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, cells: Tensor, positions: int) -> Tensor:
        ctx.inputs = rows.detach().numpy(), cells.numpy(), positions
        return torch.from_numpy(kernel("othello/large_games").pool(*ctx.inputs))

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> tuple[Tensor, None, None]:
        gradient = kernel("othello/large_games").pool(*ctx.inputs, upstream[0].numpy())
        return torch.from_numpy(gradient), None, None


class ReserveNetwork(nn.Module):
    tables: Tensor

    def __init__(self, plan: Sequence[float]) -> None:
        """Starts by counting legal moves, beside the shipped tables."""
        super().__init__()
        self._layout = layout = kernel("othello/large_games")
        self._plan = (np.array(plan) * layout.DISC_STEPS).round().astype(np.int16).tobytes()
        self.register_buffer("tables", _numbers(shipped_tables(), np.int8))
        *lengths, units = layout.RAY_SHAPE
        self.rays = nn.ParameterList()
        for factor in _FACTORS:
            shape = [n if axis in factor else 1 for axis, n in zip(_AXES, lengths, strict=True)]
            self.rays.append(torch.randn(*shape, units) * (0.15 if len(factor) < 4 else 0))
        self.places = nn.Parameter(torch.zeros(layout.PLACE_SHAPE))
        self.movers = nn.Parameter(0.4 + 0.2 * torch.randn(layout.PLACE_SHAPE[1:]))
        self.head = nn.Parameter(torch.full(layout.HEADS_SHAPE[1:], 0.05))
        self.stages = nn.Parameter(torch.zeros(layout.HEADS_SHAPE))
        # How much of a lead in reserve will show as a lead in moves. Only training needs it.
        self.lasting = nn.Parameter(torch.linspace(0, 5, len(self.stages)).tanh() * 0.8)
        with torch.no_grad():
            for table in self.rays:
                table[..., 0] = 0
            self.movers[:, 0] = torch.tensor([0, 1, 0, 1])
            self.head[:, 0] = 2

    def _rows(self) -> Tensor:
        """Rounded as the engine has them. The gradient passes straight through that."""
        rays = torch.as_tensor(sum(self.rays)).flatten(0, -2)
        places, steps = (self.places + self.movers).flatten(0, 1), self._layout.UNIT_STEPS
        rows = torch.cat([torch.zeros_like(rays[:4]), rays, places])
        stored: Tensor = (rows * steps).round().clamp(-128, 127) / steps
        return rows + (stored - rows).detach()

    def _heads(self) -> Tensor:
        """Never negative, so that no reserve is."""
        return (self.head + self.stages).abs() * _HEAD_STEP

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        """Black's and White's reserve in each position, in moves."""
        stages = batch["stages"]
        units = _Pool.apply(self._rows(), batch["cells"], len(stages))  # type: ignore[no-untyped-call]
        heads = torch.tensordot(stages, self._heads(), 1)
        return torch.sum(units * heads[:, :, None], (1, 3))

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """The first half of the positions learn from the second."""
        black, white = (self._layout.RESERVE_FLOOR + self(batch)).T
        now, later = (batch["stages"] @ self.lasting * torch.log2(black / white)).chunk(2)
        target = batch["reward"] + batch["discount"] * later.detach()
        return {"moves": functional.mse_loss(now, target)}

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": self.parameters(), "fused": True}]

    def payload(self) -> bytes:
        heads = (self._heads().detach() * self._layout.MOVE_STEPS).round().clamp(max=32767).short()
        rows = (self._rows().detach() * self._layout.UNIT_STEPS).round().char()
        tables, *network = (part.numpy().tobytes() for part in (self.tables, heads, rows))
        return b"".join([tables, bytes(len(tables) % 2), self._plan, *network])

    def load(self, payload: bytes) -> None:
        """The plan stays that of the settings. A file with no network leaves the new one."""
        self.tables.copy_(_numbers(payload[: len(self.tables)], np.int8))
        first_row = len(payload) - self._rows().numel()
        heads = _numbers(payload[first_row - 2 * self.stages.numel() : first_row], np.int16)
        if not heads.any():
            return
        rows, rays = _numbers(payload[first_row:], np.int8) / self._layout.UNIT_STEPS, self.rays[-1]
        for parameter in (*self.rays, self.movers, self.head):
            parameter.zero_()
        self.stages.copy_(heads.view_as(self.stages) / self._layout.MOVE_STEPS / _HEAD_STEP)
        self.places.copy_(rows[-self.places.numel() :].view_as(self.places))
        rays.copy_(rows[: -self.places.numel()][-rays.numel() :].view_as(rays))


def _numbers(data: bytes, kind: type[np.signedinteger[Any]]) -> Tensor:
    return torch.tensor(np.frombuffer(data, kind))
