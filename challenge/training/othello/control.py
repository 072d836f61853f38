"""The reserve network of Othello's large boards, by TD(lambda) (Sutton, 1988), and its plan.

The network learns the lead in moves over the next stretch of the game. Every ply labels that anew,
so it takes a few thousand games where the final margin would take millions. What counts in the
end is who runs out of moves first, so the corners before the last move are a last reward.

A target is the model's own value of a later position, so values travel back through the game
during a fit. The later position is drawn so that the mean target is the lambda-return.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from challenge.training._compiled import kernel
from challenge.training.othello.large_recipe import LargeBoardRecipe, colours
from challenge.training.othello.styles import Style, draw_rival
from challenge.training.recipe import Samples

_LAMBDA = 0.6
_HORIZON = 2  # the lead in moves is a mean over about this many plies for each cell of a side
_CORNER = 0.5  # at the end, each counts as a lasting lead in moves of 2 to this power
_LAST_RINGS = 8  # times the size. Of the positions with more empty cells,
_EARLY_SHARE = 0.3  # this share is kept.
_PLAN = "early", "late", "corner", "x_square", "c_square", "greed"  # as in struct Plan


@dataclass(frozen=True, kw_only=True)
class OthelloControlRecipe(LargeBoardRecipe):
    """The reserve network and the plan of Othello's large boards. The tables stay as they start.

    Attributes:
        sizes: the boards. One network plays all sizes, also those that it has not seen.
        positions: in each task, at least.
        nodes: for each move in the gate.
        early, late: the price of control, as a share of the board, and that in the last rings.
        corner: the price of a corner, in discs for each cell of a side past the eighth.
        x_square, c_square: likewise, the cost of a disc next to an empty corner: on the diagonal,
            and on an edge.
        greed: how far a plain count of discs replaces the tables while a squeeze is held.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.OthelloControlRecipe(sizes=[20, 32]).gate().unit
    'mean margin'
    """

    name = "othello-control"

    sizes: tuple[int, ...] = (20, 28, 40, 56)
    nodes: int = 5000
    early: float = 0.05
    late: float = 0.9
    corner: float = 5.0
    x_square: float = 1.7
    c_square: float = 0.4
    greed: float = 0.75
    tasks: int = 24
    steps: int = 2000
    rate: float = 0.004

    def __post_init__(self) -> None:
        super().__post_init__()
        for setting in _PLAN:
            most = 1 if setting == "greed" else 100
            if not 0 <= (value := getattr(self, setting)) <= most:
                raise ValueError(f"{setting} must be from 0 to {most}, not {value}")

    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        return self._play_games(_play_game, weights, np.random.default_rng(seed))

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        boards = np.concatenate([batch["now"], batch["later"]])
        cells, stages = kernel("othello/large_games").observe_cells(boards)
        return {"cells": cells, "stages": stages} | {x: batch[x] for x in ("reward", "discount")}

    def model(self) -> Any:
        from challenge.training.othello.control_model import ReserveNetwork

        return ReserveNetwork([getattr(self, setting) for setting in _PLAN])

    def schedule(self, generation: int, done: float) -> float:
        """Down to nothing, as the noise of the last steps stays in the weights."""
        return 1 - done


def _play_game(payload: bytes, size: int, rng: np.random.Generator) -> Samples:
    """Each position with a later one, and Black's discounted lead in moves between the two."""
    rival, stride = draw_rival(size, rng), size // 4 | 1  # odd, so that the movers alternate
    styles, first = [Style(), rival][:: rng.choice([1, -1])], rival.handicap + rng.integers(stride)
    every, _, ratios, _ = kernel("othello/large_games").play_game(
        payload, size, styles, first, 1, rng.integers(2**63)
    )
    boards, decay = every[::stride], 1 - 1 / (_HORIZON * size)
    count = len(boards)
    later = np.minimum(np.arange(count) + rng.geometric(1 - _LAMBDA, count), count)
    plies = first + stride * np.arange(count)
    corner_lead = colours(every[-1:])[:, :: size - 1, :: size - 1].sum()
    rewards = np.append((1 - decay) * ratios, _CORNER * corner_lead)
    ends = np.append(plies, len(rewards))[later]
    # From the end backwards, so that the small terms are not lost.
    terms = rewards * decay ** np.arange(len(rewards))
    tails: NDArray[np.float64] = np.append(np.cumsum(terms[::-1])[::-1], 0)
    samples = {
        "now": boards,
        "later": boards[np.minimum(later, count - 1)],
        "reward": ((tails[plies] - tails[ends]) / decay**plies).astype(np.float32),
        "discount": (decay ** (ends - plies) * (later < count)).astype(np.float32),
    }
    kept = (plies > size * (size - _LAST_RINGS)) | (rng.random(count) < _EARLY_SHARE)
    return {name: rows[kept] for name, rows in samples.items()}
