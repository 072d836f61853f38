"""The kernel's residual network in PyTorch, with quantisation-aware training.

The forward pass rounds the convolutions' weights and activations as the kernel does, and gradients
pass straight through the rounding (Jacob et al., 2018). In place of batch normalisation, each block
starts as the identity (Fixup: Zhang et al., 2019) and each filter's weights are centred on zero
(Huang et al., 2017). See docs/network.md.
"""

import struct
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

# These are the kernel's, in _core/network/convolution.pxd and resnet.pxd.
_MAX_PLANES, _MAX_CHANNELS, _MAX_BLOCKS = 63, 128, 64
_BANK_FILTERS = 16
_ACTIVATION_ONE, _MAX_ACTIVATION = 32, 127
_SCALE_ONE, _MAX_SCALE, _MAX_BIAS = 1 << 14, 511, 1 << 28
_MAX_WEIGHT = 127
_MAX_LANE_SUM = 258 - 9  # rounding can add a half to each of a lane's 18 weights
_HEAD_UNITS, _HEAD_WEIGHT_ONE, _MAX_HEAD_WEIGHT = 32, 4096, 32767
_MAX_LOGIT = 32767 / 256


def _straight_through(exact: Tensor, rounded: Tensor) -> Tensor:
    """The value of `rounded` with the gradient of `exact`."""
    return rounded + (exact - exact.detach())


def _activate(sums: Tensor) -> Tensor:
    """The clipped ReLU, rounded half up."""
    clipped = functional.hardtanh(sums, 0, _MAX_ACTIVATION / _ACTIVATION_ONE)
    if clipped.dtype != torch.bfloat16:
        # The gradient depends on `sums` alone, so rounding in place is safe, and saves four copies.
        clipped.data.mul_(_ACTIVATION_ONE).add_(0.5).floor_().div_(_ACTIVATION_ONE)
    return clipped


def _padded(tensor: Tensor, dimension: int, multiple: int) -> Tensor:
    """With zeros added along one dimension, up to a multiple."""
    later = tensor.dim() - 1 - dimension
    return functional.pad(tensor, [0, 0] * later + [0, -tensor.shape[dimension] % multiple])


def _bytes_of(tensor: Tensor, kind: torch.dtype) -> bytes:
    return tensor.to("cpu", kind).numpy().tobytes()


class _Convolution(nn.Module):
    def __init__(self, inputs: int, filters: int, taps: int, gain: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(
            torch.randn(filters, inputs, taps) * gain / (inputs * taps) ** 0.5
        )
        self.bias = nn.Parameter(torch.zeros(filters))

    def centred(self) -> Tensor:
        """No input is negative, so Adam moves a filter's weights alike, and would often kill it."""
        return self.weight - self.weight.mean((1, 2), keepdim=True)

    def integers(self) -> tuple[Tensor, Tensor, Tensor]:
        """Weights, scales and biases. A filter gets the finest step at which no lane overflows."""
        bound = _MAX_WEIGHT * _MAX_SCALE / _SCALE_ONE
        weight = self.centred().detach().clamp(-bound, bound)
        lanes = _padded(weight, 1, 2).reshape(len(weight), -1, 2 * weight.shape[2])
        of_one_sign = (lanes.abs().sum(2) + lanes.sum(2).abs()).amax(1) / 2
        step = torch.maximum(weight.abs().amax((1, 2)) / _MAX_WEIGHT, of_one_sign / _MAX_LANE_SUM)
        scales = (step * _SCALE_ONE).ceil().clamp(min=1)
        weights = (weight * _SCALE_ONE / scales[:, None, None]).round()
        biases = (self.bias.detach() * (_ACTIVATION_ONE * _SCALE_ONE)).round()
        return weights, scales.clamp(max=_MAX_SCALE), biases.clamp(-_MAX_BIAS, _MAX_BIAS)

    def forward(self, features: Tensor) -> Tensor:
        if features.dtype == torch.bfloat16:
            weight, bias = self.centred().bfloat16(), self.bias.bfloat16()
        else:
            weights, scales, biases = self.integers()
            weight = _straight_through(self.centred(), weights * scales[:, None, None] / _SCALE_ONE)
            bias = _straight_through(self.bias, biases / (_ACTIVATION_ONE * _SCALE_ONE))
        corners = (9 - weight.shape[2]) // 2
        square = functional.pad(weight, [corners, corners]).reshape(*weight.shape[:2], 3, 3)
        return functional.conv2d(features, square, bias, padding=1)

    def banks(self, input_multiple: int) -> bytes:
        weights, scales, biases = (_padded(each, 0, _BANK_FILTERS) for each in self.integers())
        weights = torch.unflatten(_padded(weights, 1, input_multiple), 1, (-1, 4))
        # The kernel rounds down, so half a step goes into the bias.
        biases = biases.int() + _SCALE_ONE // 2
        banks = (torch.split(each, _BANK_FILTERS) for each in (biases, scales, weights))
        return b"".join(
            _bytes_of(bias, torch.int32)
            + _bytes_of(scale, torch.int32)
            + _bytes_of(weight.permute(1, 3, 0, 2), torch.int8)
            for bias, scale, weight in zip(*banks, strict=True)
        )


class _Dense(nn.Linear):
    """A layer of a head. Its 16-bit weights are fine enough to need only their bound."""

    def forward(self, input: Tensor) -> Tensor:
        bound = _MAX_HEAD_WEIGHT / _HEAD_WEIGHT_ONE
        weight, bias = self.weight.clamp(-bound, bound), self.bias.clamp(-bound, bound)
        return functional.linear(input, weight, bias)

    def units(self, groups: int) -> bytes:
        """The inputs are that many groups, each padded as the channels are."""
        weight = _padded(torch.unflatten(self.weight, 1, (groups, -1)), 2, _BANK_FILTERS).flatten(1)
        rows = torch.cat([weight, self.bias[:, None]], 1).detach() * _HEAD_WEIGHT_ONE
        return _bytes_of(rows.round().clamp(-_MAX_HEAD_WEIGHT, _MAX_HEAD_WEIGHT), torch.int16)


class Resnet(nn.Module):
    """A policy and value network for boards of any size, which `quantise` hands to the kernel.

    It maps planes of 0 and 1, `(n, planes, rows, cols)`, to logits `(n, rows * cols + 1)`, the
    last for the pass, and to the mover's values `(n,)`, from -1 to 1.

    Args:
        planes: of an observation, 1 to 63.
        channels: 1 to 128. The kernel pays for the next multiple of 16.
        blocks: residual blocks of two convolutions, 0 to 64.
        hexagonal: whether a cell has Hex's six neighbours, rather than eight.

    Raises:
        ValueError: a number is out of its range.

    >>> logits, values = Resnet(2, 16, 1, False)(torch.zeros(5, 2, 6, 7))
    >>> tuple(logits.shape), tuple(values.shape)
    ((5, 43), (5,))
    """

    def __init__(self, planes: int, channels: int, blocks: int, hexagonal: bool = False) -> None:
        super().__init__()
        for name, number, least, most in (
            ("planes", planes, 1, _MAX_PLANES),
            ("channels", channels, 1, _MAX_CHANNELS),
            ("blocks", blocks, 0, _MAX_BLOCKS),
        ):
            if not least <= number <= most:
                raise ValueError(f"{name} must be from {least} to {most}, not {number}")
        self.planes, self.channels, self.blocks = planes, channels, blocks
        self.hexagonal = bool(hexagonal)
        taps = 7 if hexagonal else 9
        self.stem = _Convolution(planes + 1, channels, taps, gain=2)
        self.first = nn.ModuleList(
            _Convolution(channels, channels, taps, gain=2**0.5) for _ in range(blocks)
        )
        self.second = nn.ModuleList(
            _Convolution(channels, channels, taps, gain=0) for _ in range(blocks)
        )
        self.policy = _Dense(channels, 1)
        self.hidden = _Dense(2 * channels, _HEAD_UNITS)
        self.value_and_pass = _Dense(_HEAD_UNITS, 2)

    def trunk(self, inputs: Tensor) -> Tensor:
        """Each cell's features, `(n, rows * cols, channels)`, for heads of one's own.

        Args:
            inputs: the planes, and then one of ones that shows where the board ends. If they are
                bfloat16, so are the convolutions, and its rounding stands in for the kernel's.
        """
        trunk = _activate(self.stem(inputs.contiguous(memory_format=torch.channels_last)))
        for first, second in zip(self.first, self.second, strict=True):
            trunk = _activate(trunk + second(_activate(first(trunk))))
        return trunk.permute(0, 2, 3, 1).flatten(1, 2).float()

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        cells = self.trunk(functional.pad(planes.float(), [0, 0, 0, 0, 0, 1], value=1))
        pooled = torch.cat([cells.mean(1), cells.amax(1)], 1)
        value, pass_logit = self.value_and_pass(self.hidden(pooled).relu()).unbind(1)
        logits = torch.cat([self.policy(cells)[:, :, 0], pass_logit[:, None]], 1)
        return logits.clamp(-_MAX_LOGIT, _MAX_LOGIT), value.tanh()


def quantise(model: Resnet) -> bytes:
    """The payload of a weights file, from which the kernel computes what the model does.

    Args:
        model: on any device. It is not changed.

    Raises:
        ValueError: a parameter is infinite or not a number.

    >>> len(quantise(Resnet(2, 32, 4, False)))
    81558
    """
    if not all(parameter.isfinite().all() for parameter in model.parameters()):
        raise ValueError("the model has weights that are not finite: its training has diverged")
    channels = model.channels + -model.channels % _BANK_FILTERS
    parts = [struct.pack("<4I", model.planes, channels, model.blocks, model.hexagonal)]
    parts.append(model.stem.banks(4))
    for block in zip(model.first, model.second, strict=True):
        parts += [cast(_Convolution, layer).banks(_BANK_FILTERS) for layer in block]
    parts += [model.policy.units(1), model.hidden.units(2), model.value_and_pass.units(1)]
    return b"".join(parts)
