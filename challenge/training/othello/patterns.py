"""Othello's network for 8 x 8, by regression on the values of self-play (Buro, 1997)."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from challenge._core.binding.board import search
from challenge._core.network.weights import Architecture
from challenge._core.types import MEGABYTE
from challenge.othello import Board
from challenge.training._compiled import kernel
from challenge.training._payload import PayloadRecipe, trapezoid
from challenge.training.recipe import Match, Samples

_LAMBDA = 0.85
_BLUNDERS = 0.05
_BEHIND = 4  # discs. A side that trails by more plays its best, so that games stay close.
_EXACT_EMPTIES = 12
_FEWEST_EMPTIES = 4  # the search never evaluates later positions


@dataclass(frozen=True, kw_only=True)
class OthelloPatternsRecipe(PayloadRecipe):
    """Othello's weights for 8 x 8.

    Attributes:
        games: in each task.
        nodes: for each move, in self-play and in the gate.

    Raises:
        ValueError: a setting is out of range.

    >>> from challenge import training
    >>> training.OthelloPatternsRecipe(nodes=100).gate().nodes
    100
    """

    name = "othello-patterns"
    _game = "othello"
    _architecture = Architecture.OTHELLO_PATTERNS

    games: int = 1000
    nodes: int = 300
    window: int = 14_000_000
    steps: int = 4000
    batch: int = 4096
    rate: float = 0.02
    decay: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(1, "games", "nodes")

    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        rng = random.Random(seed)
        rows = [row for _ in range(self.games) for row in _play_game(weights, self.nodes, rng)]
        planes = np.array([planes for planes, _ in rows], np.uint8).reshape(-1, 2 * 64)
        boards = np.packbits(planes, axis=1, bitorder="little").view(np.uint64)
        return {"board": boards, "value": np.array([value for _, value in rows], np.float32)}

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        """Each batch gets one of the eight symmetries."""
        squares = np.unpackbits(batch["board"].view(np.uint8), bitorder="little").reshape(-1, 8, 8)
        mirrored = squares[:, ::-1] if rng.integers(2) else squares
        turned = np.rot90(mirrored, int(rng.integers(4)), (1, 2))
        boards = np.packbits(turned, bitorder="little").view(np.uint64)
        entries, stages = kernel("othello/pattern_features").observe(boards)
        return {"entries": entries.astype(np.int64), "stages": stages, "value": batch["value"]}

    def model(self) -> Any:
        from challenge.training.othello.pattern_model import PatternNetwork

        return PatternNetwork()

    def optimiser(self, model: Any) -> Any:
        from torch.optim import AdamW

        return AdamW(model.groups(self.rate), self.rate, (0.9, 0.99), weight_decay=self.decay)

    def schedule(self, generation: int, done: float) -> float:
        return trapezoid(done, 1.3)

    def constrain(self, model: Any) -> None:
        model.constrain()

    def gate(self) -> Match:
        return Match(game="othello", sizes=(8,), nodes=self.nodes, opening_plies=6)


def _play_game(weights: bytes, nodes: int, rng: random.Random) -> Iterator[tuple[Any, float]]:
    """Each position's planes, and the TD(lambda) return of the search's values, in discs."""
    board, storage = Board(), bytearray(MEGABYTE)
    steps: list[tuple[Any, int, float, bool]] = []
    # In some games one side blunders often, as the engine must also judge lopsided positions.
    opening, careless, seed = rng.randrange(2, 14), rng.randrange(20), rng.getrandbits(63)
    while not board.is_over() and (empties := 64 - sum(board.discs())) >= _FEWEST_EMPTIES:
        effort = nodes if empties > _EXACT_EMPTIES else 10**9
        report = search(board, nodes=effort, seed=seed, storage=storage, weights=weights)
        move, sign = report.move, 1 - 2 * board.turn
        chance = 1 if len(steps) < opening else 0.4 if board.turn == careless else _BLUNDERS
        if rng.random() < chance and (board.turn == careless or (report.value or 0) > -_BEHIND):
            move = rng.choice(board.legal_moves())
        if report.value is not None:  # a forced move has none
            steps.append((board.observation()[:2], sign, sign * report.value, move == report.move))
        board.push(move)
    target = steps[-1][2]
    for planes, sign, value, on_course in reversed(steps):
        # What follows a random move says nothing of the position before it.
        target = value + _LAMBDA * on_course * (target - value)
        yield planes, sign * target
