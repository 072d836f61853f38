"""Wald's sequential probability ratio test, on the wins, draws and losses of a match."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

_MAX_ELO = 2000


@dataclass(frozen=True)
class Sprt:
    """Is the first entry `elo1` stronger than the second (H1), or only `elo0` (H0)?

    `alpha` is the chance of accepting H1 when H0 is true, and `beta` that of the reverse.
    """

    __module__ = "challenge.arena"

    elo0: float
    elo1: float
    alpha: float = field(default=0.05, kw_only=True)
    beta: float = field(default=0.05, kw_only=True)

    def __post_init__(self) -> None:
        if not -_MAX_ELO <= self.elo0 < self.elo1 <= _MAX_ELO:
            raise ValueError(
                f"an SPRT needs elo0 below elo1, both within {_MAX_ELO} of 0, "
                f"not {self.elo0} and {self.elo1}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise ValueError(
                f"an SPRT's alpha and beta lie between 0 and 0.5, not {self.alpha} and {self.beta}"
            )

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which H0 and H1 are accepted."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, wins: int, draws: int, losses: int) -> float:
        """The log-likelihood ratio of H1 to H0, each with the draw rate that suits it best."""
        counts = wins, draws, losses
        return _log_likelihood(self.elo1, *counts) - _log_likelihood(self.elo0, *counts)


def _log_likelihood(elo: float, wins: int, draws: int, losses: int) -> float:
    score = 1 / (1 + 10 ** (-elo / 400))
    half_draw = 0.0
    if draws:
        # The likelihood peaks at the smaller root of a quadratic in half the draw rate.
        games = wins + draws + losses
        linear = score * (draws + losses) + (1 - score) * (draws + wins)
        constant = draws * score * (1 - score)
        half_draw = 2 * constant / (linear + math.sqrt(max(0, linear**2 - 4 * games * constant)))
    outcomes = (wins, score - half_draw), (draws, 2 * half_draw), (losses, 1 - score - half_draw)
    return sum(count * math.log(chance) for count, chance in outcomes if count)
