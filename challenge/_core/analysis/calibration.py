"""Platt scaling: a search's value, in its own units, as the expected result of the game.

The value is tanh(slope * lead), a logistic curve. The same lead counts for more on a fuller board
and after a longer search, so the slope's logarithm is linear in those and in the board's size.
`python -m bench.analysis.calibrate` fits the constants to self-play, by maximum likelihood.
"""

import math
import operator
from dataclasses import dataclass

from challenge._core.board.protocol import BaseBoard

MOST_UNPROVED = 0.999
"""Only a proof is worth 1."""


def lead_of(value: float, scale: str) -> float:
    """A value on a scale without ends."""
    if scale != "outcome":
        return value
    return math.atanh(max(-MOST_UNPROVED, min(value, MOST_UNPROVED)))


@dataclass(frozen=True)
class Calibration:
    weights: tuple[float, float, float, float]
    """Of the features."""
    cells: tuple[int, int]
    nodes: tuple[int, int]
    """The sizes and efforts that the fit holds for. Beyond them, the slope stays the same."""

    def features(self, board: BaseBoard, nodes: int) -> tuple[float, float, float, float]:
        cells = math.prod(board.shape)
        filled = board._planes().count(1, 0, 2 * cells) / cells
        return 1, filled, _log_within(cells, *self.cells), _log_within(nodes, *self.nodes)

    def slope(self, board: BaseBoard, nodes: int) -> float:
        return math.exp(sum(map(operator.mul, self.weights, self.features(board, nodes))))


def _log_within(number: int, least: int, most: int) -> float:
    return math.log(max(least, min(number, most)))


def expected_result(lead: float, slope: float) -> float:
    return MOST_UNPROVED * math.tanh(slope * lead)
