"""Othello's tables for large boards, from each cell's final owner (Wu, 2019, for Go).

A game's margin is one noisy label for thousands of rays. A cell's owner is a label for the few rays
that pass through it, and the owners add up to the margin. So what a ray says of its own cells,
summed, is a weight for the tables. It misses what a ray does to fights elsewhere, which temporal
differences see, and a blend of the two plays better than either.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from challenge.training._compiled import kernel
from challenge.training.othello.large_recipe import LargeBoardRecipe, colours
from challenge.training.othello.styles import RANDOM_OPENING, Style
from challenge.training.recipe import Samples

_PLAYER = Style(squeeze=100, strays=10)
_RIVALS = _PLAYER, _PLAYER._replace(tried=0), Style(0, squeeze=0, move_premium=256, strays=10)
_NEARLY_FULL = 0.9  # a game that ends sooner leaves too many cells without an owner


@dataclass(frozen=True, kw_only=True)
class OthelloOwnershipRecipe(LargeBoardRecipe):
    """The tables of Othello's large boards. Only the bands of `sizes` change.

    Attributes:
        sizes: the boards.
        positions: in each task, at least.
        nodes: for each move in the gate.
        share: of the new weights in the file. The rest is the tables that the run starts from.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.OthelloOwnershipRecipe(sizes=[32, 56]).gate().unit
    'mean margin'
    """

    name = "othello-ownership"

    sizes: tuple[int, ...] = (22, 32, 56)
    positions: int = 1000
    nodes: int = 5000
    share: float = 0.5
    tasks: int = 64
    steps: int = 4000
    batch: int = 32
    rate: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.share <= 1:
            raise ValueError(f"share must be above 0 and at most 1, not {self.share}")

    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        return self._play_games(_play_game, weights, np.random.default_rng(seed))

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        votes, phases = kernel("othello/large_games").observe_votes(batch["now"])
        return {"votes": votes, "phases": phases} | {x: colours(batch[x]) for x in batch}

    def model(self) -> Any:
        from challenge.training.othello.ownership_model import OwnershipWeights

        return OwnershipWeights(self.share)

    def optimiser(self, model: Any) -> Any:
        """Adagrad keeps a rare pattern's steps small, where Adam would follow its noise."""
        from torch.optim import Adagrad

        return Adagrad(model.parameters(), self.rate, 0, self.decay, initial_accumulator_value=1)

    def schedule(self, generation: int, done: float) -> float:
        return 1 - done


def _play_game(payload: bytes, size: int, rng: np.random.Generator) -> Samples:
    """Every `size`th position, each with the one before the last move."""
    styles = [_PLAYER, _RIVALS[rng.integers(len(_RIVALS))]][:: rng.choice([1, -1])]
    boards, *_ = kernel("othello/large_games").play_game(
        payload, size, styles, RANDOM_OPENING, 1, rng.integers(2**63)
    )
    is_full = np.count_nonzero(colours(boards[-1:])) >= _NEARLY_FULL * size * size
    now = boards[rng.integers(size) if is_full else len(boards) :: size].copy()
    return {"now": now, "last": np.repeat(boards[-1:], len(now), 0)}
