"""The reserve network of Othello's large boards, by TD(lambda) (Sutton, 1988), and its plan.

The network learns the lead in moves over the next stretch of the game. Every ply labels that anew,
so it takes a few thousand games where the final margin would take millions.

A target is the model's own value of a later position, so values travel back through the game
during a fit. The later position is drawn so that the mean target is the lambda-return.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from challenge._core.network.weights import Architecture, pack
from challenge.training._compiled import kernel
from challenge.training.othello.bonus import SQUEEZER, with_bonus
from challenge.training.othello.large_recipe import LargeBoardRecipe
from challenge.training.othello.margins import Player, final_margin, shipped_tables
from challenge.training.othello.styles import Style, draw_rival
from challenge.training.recipe import PairedTasks, Samples

_LAMBDA = 0.6
_HORIZON = 2  # the lead in moves is a mean over about this many plies for each cell of a side
_RIVAL_EFFORT = 10  # a rival in the gate gets one in so many of the nodes
_PLAN = "early", "late", "pull", "edge", "corner", "greed"  # as in struct Plan


@dataclass(frozen=True, kw_only=True)
class OthelloControlRecipe(LargeBoardRecipe):
    """The reserve network and the plan of Othello's large boards. The tables stay as they start.

    Attributes:
        sizes: the boards. One network plays all sizes, also those that it has not seen.
        positions: in each task, at least.
        nodes: for each move in the gate.
        early, late: the price of control, as a share of the board, and that in the last rings.
        pull, edge: the price of a step towards a corner and of a disc on an edge, over the size.
        corner: the price of a corner, as a share of the board.
        greed: how far a plain count of discs replaces the tables while a squeeze is held.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.OthelloControlRecipe(sizes=[20, 32]).gate().unit
    'mean margin'
    """

    name = "othello-control"

    sizes: tuple[int, ...] = (12, 18, 28)
    nodes: int = 5000
    early: float = 0.1
    late: float = 0.8
    pull: float = 1.0
    edge: float = 0.25
    corner: float = 0.15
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
        rng, payload = np.random.default_rng(seed), self._payload_of(weights)
        size, games, count = int(rng.choice(self.sizes)), [], 0
        while count < self.positions:
            games.append(_play_game(payload, size, rng))
            count += len(games[-1]["now"])
        return {name: np.concatenate([game[name] for game in games]) for name in games[0]}

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        boards = np.concatenate([batch["now"], batch["later"]])
        cells, stages = kernel("othello/large_games").observe_cells(boards)
        return {"cells": cells, "stages": stages} | {x: batch[x] for x in ("reward", "discount")}

    def model(self) -> Any:
        from challenge.training.othello.control_model import ReserveNetwork

        return ReserveNetwork([getattr(self, setting) for setting in _PLAN])

    def gate(self) -> PairedTasks:
        """A contest is scored by the margins over a field, which games between two near equals
        do not show."""
        return PairedTasks(score=self._margin, unit="mean margin")

    def _margin(self, weights: bytes, seed: int) -> float:
        """Over a hastier player of the shipped tables alone, which half the time squeezes."""
        rng, tables = np.random.default_rng(seed), shipped_tables()
        if rng.random() < 0.5:
            tables = with_bonus(tables, SQUEEZER)
        file = pack("othello", Architecture.OTHELLO_FRONTIER, tables)
        rival = Player(file, -(-self.nodes // _RIVAL_EFFORT))
        return final_margin(Player(weights, self.nodes), rival, int(rng.choice(self.sizes)), seed)

    def schedule(self, generation: int, done: float) -> float:
        """Down to nothing, as the noise of the last steps stays in the weights."""
        return 1 - done


def _play_game(payload: bytes, size: int, rng: np.random.Generator) -> Samples:
    """Each position with a later one, and Black's discounted lead in moves between the two."""
    rival, stride = draw_rival(size, rng), size // 4 | 1  # odd, so that the movers alternate
    styles, first = [Style(), rival][:: rng.choice([1, -1])], rival.handicap + rng.integers(stride)
    boards, _, ratios, _ = kernel("othello/large_games").play_game(
        payload, size, styles, first, stride, rng.integers(2**63)
    )
    count, decay = len(boards), 1 - 1 / (_HORIZON * size)
    later = np.minimum(np.arange(count) + rng.geometric(1 - _LAMBDA, count), count)
    plies = first + stride * np.arange(count)
    ends = np.append(plies, len(ratios))[later]
    # From the end backwards, so that the small terms are not lost.
    terms = (1 - decay) * ratios * decay ** np.arange(len(ratios))
    tails: NDArray[np.float64] = np.append(np.cumsum(terms[::-1])[::-1], 0)
    return {
        "now": boards,
        "later": boards[np.minimum(later, count - 1)],
        "reward": ((tails[plies] - tails[ends]) / decay**plies).astype(np.float32),
        "discount": (decay ** (ends - plies) * (later < count)).astype(np.float32),
    }
