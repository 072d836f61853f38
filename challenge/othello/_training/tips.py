"""The schedule that trains the weights for large boards, from nothing.

Each band of sizes starts from the one before and goes through two steps. Temporal differences
learn the fine detail from every move of self-play. They misjudge slow effects such as mobility,
so an evolution strategy then adjusts a few dozen broad traits by the final margins alone.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from challenge._core.on_demand import compiled
from challenge.othello._training.traits import traits

Weights = NDArray[np.float32]
Codes = NDArray[np.int8]


class Band(NamedTuple):
    sizes: tuple[int, ...]
    rounds: int
    moves: int
    """Of self-play, in each round."""
    trials: int
    """Pairs of games, in each generation of the evolution strategy."""


_BANDS = [
    Band((10, 10, 12), 16, 500_000, 400),
    Band((14, 16, 18), 16, 700_000, 300),
    Band((20, 24), 14, 700_000, 160),
    Band((32,), 12, 800_000, 130),
    Band((52,), 8, 800_000, 52),
]
_HINDSIGHT = 0.4
_REPLAYED_BATCHES = 4
_PASSES = 3
_RATE = 0.05
_GENERATIONS = 30
_EARLY_AND_LATE = np.array([[1, 1, 0.5, 0, 0], [0, 0, 0.5, 1, 1]])
_DISC = -2


class _Trainer:
    def __init__(self, seed: int, scale: float) -> None:
        self.games = compiled(Path(__file__).with_name("wide_games.pyx"))
        self.first_seed = seed
        self.random = np.random.RandomState(seed)
        self.scale = scale
        self.traits = traits(self.games.TIP_SHAPE)
        self.amounts = np.array([trait.amounts for trait in self.traits.values()])
        assert len(self.traits) == self.games.TRAIT_COUNT
        self.levels = [np.array(self.games.decoded(band)) for band in range(len(_BANDS))]

    def encoded(self, weights: Weights, band: int) -> Codes:
        """A whole table of codes, in which only this band is filled."""
        codes = np.zeros(self.games.SHAPE, np.int8)
        levels = self.levels[band]
        codes[band] = np.searchsorted((levels[1:] + levels[:-1]) / 2, weights) - 127
        return codes.ravel()

    def folded(self, learned: Weights) -> Weights:
        """Add the traits' worths to the weights of the tips that have them."""
        fine, broad = np.split(learned, [self.games.SHAPE[2]], axis=1)
        return np.asarray(fine + np.einsum("pt,tw->pw", broad, self.amounts), np.float32)

    def seed(self) -> int:
        return int(self.random.randint(2**31))

    def learn_by_differences(self, learned: Weights, band: int) -> Weights:
        """Returns the mean of the weights over the later rounds, which has less noise."""
        self.random.seed([self.first_seed, band, 0])
        plan, batches, history = _BANDS[band], [], []
        by_weight = np.ascontiguousarray(self.amounts.T)
        squares = np.zeros(learned.shape[1])
        for _ in range(plan.rounds):
            codes, moves = self.encoded(self.folded(learned), band), int(plan.moves * self.scale)
            batches.append(self.games.Games(codes, by_weight, plan.sizes, moves, self.seed()))
            del batches[:-_REPLAYED_BATCHES]
            batches[-1].mean_squares(squares)
            # Rare tips get small steps, and so keep close to what their traits say.
            scales = 1 / (squares + 1)
            scales[-len(self.traits) :] = 3 / (squares[-len(self.traits) :] + 0.3)
            for batch in batches * _PASSES:
                batch.set_targets(learned, _HINDSIGHT)
                batch.fit(learned, scales.astype(np.float32), _RATE)
                history.append(learned.copy())
        mean: Weights = np.mean(history[len(history) // 2 :], axis=0)
        return mean

    def directions(self, weights: Weights, size: int) -> Weights:
        """The ways in which the evolution strategy may move the weights."""
        disc = np.zeros(weights.shape[1])
        disc[_DISC] = 0.12
        rows = [
            trait.amounts * trait.step * (size / 32 if trait.step >= 2 else 1)
            for trait in self.traits.values()
        ]
        moves = [np.outer(phases, row) for row in [*rows, disc] for phases in _EARLY_AND_LATE]
        # On a full board a disc is worth exactly a disc.
        moves[-1][-1] = 0
        line = np.append(np.indices(self.games.TIP_SHAPE)[0], [-1] * 4)
        moves += [0.25 * weights * np.isin(line, kinds) for kinds in ([0], [3, 4], [1, 2, 5])]
        return np.array(moves, np.float32)

    def advantage(self, one: Codes, other: Codes, rival: Codes | str | None, size: int) -> float:
        """How much better `one` does than `other`, against each other or against a rival."""
        seed, margin = self.seed(), self.games.margin
        if isinstance(rival, str):
            return float(margin(one, other, size, seed) - margin(other, one, size, seed))
        if seed % 2:
            return float(margin(one, rival, size, seed) - margin(other, rival, size, seed))
        return float(margin(rival, other, size, seed) - margin(rival, one, size, seed))

    def evolve(self, weights: Weights, place: Weights, band: int) -> tuple[Weights, Weights]:
        """Returns the new weights, and how far they lie along each direction."""
        plan = _BANDS[band]
        directions = self.directions(weights, plan.sizes[0])
        place = np.resize(place, len(directions))
        trials = max(4, int(plan.trials * self.scale))
        quiet = self.traits["frontier"].amounts + self.traits["gives a move"].amounts
        squeezer = self.encoded(weights - np.outer([1, 1, 1, 0.6, 0], quiet), band)
        rivals = ["each other", squeezer, None, squeezer]

        def moved(to: Weights) -> Weights:
            return np.asarray(weights + np.einsum("d,dpw->pw", to.astype(np.float32), directions))

        for generation in range(_GENERATIONS):
            nudges = self.random.randn(trials, len(directions))
            gains = np.array(
                [
                    self.advantage(
                        self.encoded(moved(place + nudge), band),
                        self.encoded(moved(place - nudge), band),
                        rivals[trial % len(rivals)],
                        plan.sizes[trial // len(rivals) % len(plan.sizes)],
                    )
                    for trial, nudge in enumerate(nudges)
                ]
            )
            step = 0.35 * (1.1 - generation / _GENERATIONS) / (gains.std() + 1e-9) / trials**0.5
            place = place + step * np.einsum("t,td->d", gains, nudges)
        return moved(place), place


def train(seed: int, scale: float) -> Iterator[tuple[str, bytes]]:
    """Yields a note and the weights after each band."""
    trainer = _Trainer(seed, scale)
    bands, phases, count = trainer.games.SHAPE
    learned = np.zeros((phases, count + len(trainer.traits)), np.float32)
    learned[:, count + _DISC] = np.linspace(0, 1, phases) ** 2
    place = np.zeros(1, np.float32)
    codes = np.zeros(bands * phases * count, np.int8)
    for band, plan in enumerate(_BANDS):
        learned = trainer.learn_by_differences(learned, band)
        before = trainer.folded(learned)
        after, place = trainer.evolve(before, place * 0.7, band)
        new, old = trainer.encoded(after, band), trainer.encoded(before, band)
        codes += new
        lead = np.mean(
            [trainer.advantage(new, old, "each other", plan.sizes[0]) for _ in range(20)]
        )
        yield f"sizes {plan.sizes}: evolution gained {lead / 2:+.2f} of the board", codes.tobytes()
