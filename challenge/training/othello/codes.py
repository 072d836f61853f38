"""The tables of frontier.weights as numbers of discs, and back."""

import numpy as np
from numpy.typing import NDArray

from challenge.training._compiled import kernel

Floats = NDArray[np.floating]


def decode(payload: bytes) -> tuple[Floats, Floats]:
    """The weights and the bonus, each by band and then by phase."""
    layout = kernel("othello/large_games")
    bands, phases, _ = layout.SHAPE
    codes = np.frombuffer(payload, np.int8, layout.TABLES_BYTES).astype(int) + 128
    weights, bonus = (
        np.take_along_axis(layout.LEVELS, part.reshape(bands, -1), 1).reshape(bands, phases, -1)
        for part in np.split(codes, [np.prod(layout.SHAPE)])
    )
    return weights, bonus


def encode(weights: Floats, bonus: Floats) -> bytes:
    """Each number becomes the nearest that its band's codes stand for."""
    levels = kernel("othello/large_games").LEVELS
    bounds = (levels[:, 1:] + levels[:, :-1]) / 2
    return b"".join(
        (np.searchsorted(bounds[band], numbers) - 128).astype(np.int8).tobytes()
        for part in (weights, bonus)
        for band, numbers in enumerate(part)
    )
