"""The reverse of `resnet.quantise`, so that a run can start from a weights file."""

import io
import struct

import numpy as np
import torch
from torch import nn

from challenge.training.resnet import (
    _ACTIVATION_ONE,
    _BANK_FILTERS,
    _HEAD_WEIGHT_ONE,
    _SCALE_ONE,
    Resnet,
    quantise,
)


def dequantise(model: Resnet, payload: bytes) -> bool:
    """Set the model's parameters from a sound payload. False if that has another shape."""
    shape = struct.pack("<4I", model.planes, model.channels, model.blocks, model.hexagonal)
    if not payload.startswith(shape) or len(payload) != len(quantise(model)):
        return False
    file = io.BytesIO(payload[len(shape) :])
    layers = [layer for block in zip(model.first, model.second, strict=True) for layer in block]
    for layer in model.stem, *layers:
        _read_convolution(layer, file)
    for dense in model.policy, model.hidden, model.value_and_pass:
        read_dense(dense, file)
    return True


def read_dense(dense: nn.Linear, file: io.BytesIO) -> None:
    units, inputs = dense.weight.shape
    rows = _read(file, "<i2", units, inputs + 1) / _HEAD_WEIGHT_ONE
    dense.load_state_dict({"weight": rows[:, :-1], "bias": rows[:, -1]})


def _read_convolution(layer: nn.Module, file: io.BytesIO) -> None:
    filters, inputs, taps = layer.state_dict()["weight"].shape
    weights, biases = [], []
    for _ in range(filters // _BANK_FILTERS):
        bias, scales = _read(file, "<i4", 2, _BANK_FILTERS)
        bank = _read(file, "i1", -(-inputs // 4), taps, _BANK_FILTERS, 4)
        steps = bank.permute(2, 0, 3, 1).flatten(1, 2)[:, :inputs]
        weights.append(steps * scales[:, None, None] / _SCALE_ONE)
        biases.append((bias - _SCALE_ONE // 2) / (_ACTIVATION_ONE * _SCALE_ONE))
    layer.load_state_dict({"weight": torch.cat(weights), "bias": torch.cat(biases)})


def _read(file: io.BytesIO, kind: str, *shape: int) -> torch.Tensor:
    numbers = np.frombuffer(file.read(np.dtype(kind).itemsize * int(np.prod(shape))), kind)
    return torch.from_numpy(numbers.astype(np.float64).reshape(shape))
