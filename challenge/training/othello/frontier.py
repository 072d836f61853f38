"""Othello's tables for large boards, by TD(lambda) (Sutton, 1988), and their mobility bonus.

Temporal differences learn the detail from quick self-play. That play settles on taking discs, and
loses to anyone who keeps up a long squeeze on its moves. So each task also takes a step of an
evolution strategy, with the real search, and the bonus is fitted to the mean of those steps.

A target is the model's own value of a later position, so values travel back through the game
during a fit. The later position is drawn so that the mean target is the lambda-return.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from challenge.training._compiled import kernel
from challenge.training.othello.bonus import evolve
from challenge.training.othello.large_recipe import LargeBoardRecipe
from challenge.training.othello.styles import RANDOM_OPENING, Style
from challenge.training.recipe import Match, Samples

_LAMBDA = 0.4
_STRAYS = 15  # random moves in a thousand


@dataclass(frozen=True, kw_only=True)
class OthelloFrontierRecipe(LargeBoardRecipe):
    """The tables of Othello's large boards. Only the bands of `sizes` change.

    Attributes:
        sizes: the boards.
        positions: in each task, at least.
        trials: pairs of games for the bonus, in each task.
        nodes: for each move in those games, and in the gate.
        edges: the weights of edges and long diagonals are stored as this multiple of what is
            learned.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.OthelloFrontierRecipe(sizes=[32, 52]).gate().sizes
    (32, 52)
    """

    name = "othello-frontier"

    trials: int = 4
    edges: float = 1.5
    tasks: int = 40
    window: int = 400_000
    steps: int = 4000
    rate: float = 0.005

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(0, "trials")
        self.require(0.1, "edges")

    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        rng = np.random.default_rng(seed)
        samples = self._play_games(_play_game, weights, rng)
        count, _, size, _ = samples["boards"].shape
        bonus = evolve(self._payload_of(weights), size, self.trials, self.nodes, rng)
        return samples | {"bonus": np.tile(bonus.astype(np.float32), (count, 1, 1))}

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        games, size = kernel("othello/large_games"), batch["boards"].shape[2]
        amounts, phases = games.observe(
            batch["boards"].reshape(-1, size, 2), batch["movers"].ravel()
        )
        kept = {name: batch[name] for name in ("reward", "goes_on", "bonus")}
        return kept | {"amounts": amounts, "phases": phases, "size": np.array([size])}

    def model(self) -> Any:
        from challenge.training.othello.frontier_model import FrontierWeights

        return FrontierWeights(self.edges)

    def gate(self) -> Match:
        return Match(game="othello", sizes=self.sizes, nodes=self.nodes, opening_plies=6)


def _play_game(payload: bytes, size: int, rng: np.random.Generator) -> Samples:
    """Each position, with a later one. Black's reward makes up for the random moves between them,
    and has the final lead added if the game ends first."""
    games, stride = kernel("othello/large_games"), size // 3 | 1  # odd, so that movers alternate
    first = RANDOM_OPENING + rng.integers(stride)
    # In one game of five a side is careless, so that lopsided positions are seen too.
    strays = rng.choice([_STRAYS, int(rng.integers(500))], p=[0.8, 0.2])
    styles = [Style(tried=0, strays=each) for each in rng.permutation([_STRAYS, strays])]
    tables_alone = payload[: np.prod(games.SHAPE)].ljust(len(payload), b"\0")
    boards, lead, _, costs = games.play_game(
        tables_alone, size, styles, first, stride, rng.integers(2**63)
    )
    plies = first + stride * np.arange(len(boards))
    movers, regrets = (plies % 2).astype(np.uint8), np.append(costs[plies - 1], costs[-1])
    count = len(boards)
    now = np.arange(count)
    later = np.minimum(now + rng.geometric(1 - _LAMBDA, count), count)
    both = np.stack([now, np.minimum(later, count - 1)], 1)
    reward = regrets[later] - regrets[now] + lead * (later == count)
    return {
        "boards": boards[both],
        "movers": movers[both],
        "reward": reward.astype(np.float32),
        "goes_on": later < count,
    }
