"""What a set of weights tells the training loop: how to play, fit, quantise and compare them.

Everywhere here, `weights` are the bytes of a whole weights file, with its header. A recipe's module
imports PyTorch only inside its methods, so that workers and `challenge train --help` do without.
"""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from challenge._core.board.sizes import parse_size
from challenge._core.types import Size

if TYPE_CHECKING:
    import torch

Samples = dict[str, NDArray[Any]]
"""Named arrays of numbers, each with a row for every sample."""


@dataclass(frozen=True, kw_only=True)
class Match:
    """A gate in the arena: pairs of games, each from a random opening with both colours.

    Attributes:
        game, sizes: what is played.
        nodes: the engine's effort for each move.
        opening_plies: random moves before the engines take over.
        baseline: the built-in entry against which the learning curve is measured.
    """

    __module__ = "challenge.training"

    game: str
    sizes: tuple[Size, ...]
    nodes: int
    opening_plies: int
    baseline: str = "greedy"


@dataclass(frozen=True, kw_only=True)
class PairedTasks:
    """A gate without an opponent: both sets of weights do the same tasks, and the better wins each.

    Attributes:
        score: `score(weights, seed)` does the task that the seed stands for. More is better. It
            runs on the workers, as `Recipe.play` does, and is usually a method of the recipe.
        unit: what the mean score is called on the learning curve.
    """

    __module__ = "challenge.training"

    score: Callable[[bytes, int], float]
    unit: str = "mean score"


@dataclass(frozen=True, kw_only=True)
class Recipe(ABC):
    """One set of weights, and how it is trained.

    A subclass is a frozen, keyword-only dataclass too. Its fields are its settings: each has a
    default, which is an int, float, bool or str, or a tuple of board sizes. The same settings and
    arguments must give the same results, in any thread or process.

    Attributes:
        name: as `challenge train` takes it.
        tasks: calls of `play` in each generation.
        window: how many of the latest samples the replay buffer keeps.
        steps, batch: the optimiser's steps in each generation, and the samples in each.
        rate, decay: the peak learning rate, and the weight decay.
        threads: PyTorch's. They change its rounding, so they are a setting.
        gate_elo, gate_error: the gate's SPRT tells a lead of 0 from this one, with this chance of
            each kind of error.
        gate_pairs: after so many pairs, an undecided gate keeps the old weights. With 0 there is
            no gate, and the newest weights always play, as in AlphaZero.
        baseline_pairs: how many pairs of games, or tasks, measure each new best for the curve.

    Raises:
        ValueError: a setting is out of range.
        TypeError: a setting is not of its default's kind.
    """

    name: ClassVar[str]

    tasks: int = 32
    window: int = 200_000
    steps: int = 500
    batch: int = 256
    rate: float = 0.003
    decay: float = 0.01
    threads: int = 1
    gate_elo: float = 50.0
    gate_error: float = 0.1
    gate_pairs: int = 200
    baseline_pairs: int = 50

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            object.__setattr__(self, field.name, _plain(field.name, value, field.default))
        self.require(1, "tasks", "window", "steps", "batch", "threads")
        self.require(0, "rate", "decay", "gate_pairs", "baseline_pairs")
        if not (0 < self.gate_elo <= 2000 and 0 < self.gate_error < 0.5):
            raise ValueError(
                "gate_elo lies between 0 and 2000, and gate_error between 0 and 0.5, "
                f"not {self.gate_elo} and {self.gate_error}"
            )

    def require(self, least: float, *settings: str) -> None:
        """For `__post_init__`: raises ValueError if one of these settings is below `least`."""
        for setting in settings:
            if (value := getattr(self, setting)) < least:
                raise ValueError(f"{setting} must be at least {least}, not {value}")

    @abstractmethod
    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        """One task of self-play with the best weights so far. Generations count from 1.

        It should take seconds, since a kill loses the tasks in progress, and spend them without
        the GIL, since local workers are threads. It may return no rows. Tasks may differ in the
        shape of a row, as board sizes do: a batch is always of one shape.
        """

    @abstractmethod
    def model(self) -> torch.nn.Module:
        """A new model. PyTorch's generator is seeded, and `state_dict` is all that is saved."""

    def restore(self, model: Any, weights: bytes) -> bool:
        """Set a new model from the file that a run starts from: the reverse of `quantise`.

        False if the file is of another architecture. It then only plays, until it is beaten.
        """
        return False

    def prepare(self, batch: Samples, rng: np.random.Generator) -> Samples:
        """Stored rows as `loss` wants them: with their features found, or under a symmetry."""
        return batch

    @abstractmethod
    def loss(self, model: Any, batch: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        """The named terms of a batch's mean loss. Their sum is minimised, and each is plotted."""

    def optimiser(self, model: Any) -> torch.optim.Optimizer:
        """AdamW. Before each step, every group's first rate is multiplied by `schedule`."""
        import torch

        return torch.optim.AdamW(model.parameters(), lr=self.rate, weight_decay=self.decay)

    def schedule(self, generation: int, done: float) -> float:
        """The share of the peak rate, when the share `done` of a generation's steps is done."""
        return 0.55 + 0.45 * math.cos(math.pi * done)

    def constrain(self, model: Any) -> None:  # noqa: B027 (optional)
        """After each step, and without gradients: keep the parameters to what can be quantised."""

    @abstractmethod
    def quantise(self, model: Any) -> bytes:
        """The weights file that plays as the model does. The model is in `eval` mode."""

    @abstractmethod
    def gate(self) -> Match | PairedTasks:
        """What new weights must win to replace the best."""


def _plain(setting: str, value: Any, default: object) -> object:
    """A setting as JSON can hold it, so that NumPy's numbers and lists will do as well."""
    if isinstance(default, tuple):
        if isinstance(value, str) or not isinstance(value, Iterable):
            raise TypeError(f"{setting} must be a list of sizes, not {value!r:.40}")
        return tuple(map(_plain_size, value))
    if type(default) is float and isinstance(value, SupportsFloat):
        if not math.isfinite(value):
            raise ValueError(f"{setting} must be a finite number, not {value}")
        return float(value)
    if type(default) is int and isinstance(value, SupportsIndex):
        return operator.index(value)
    if not isinstance(value, type(default)):
        raise TypeError(f"{setting} must be such as {default!r}, not {value!r:.40}")
    return value


def _plain_size(size: Any) -> Size:
    if isinstance(size, str):
        return parse_size(size)
    return tuple(map(operator.index, size)) if isinstance(size, Iterable) else operator.index(size)
