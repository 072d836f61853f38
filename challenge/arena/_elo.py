"""Elo ratings by maximum likelihood (the Bradley-Terry model), with their uncertainty."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

_ELO_PER_NAT = 400 / math.log(10)
_Z_95 = 1.959964
_MAX_STEPS = 100

_Matrix = list[list[float]]


def rate(
    names: Sequence[str], games: Iterable[tuple[str, str, float]]
) -> dict[str, tuple[float, float]]:
    """Each rating, and half the width of its 95% interval. The ratings average 0.

    A game is two names and the first one's points, from 0 to 1. An entry that no chain of games
    links to the first player of the first game has no rating.
    """
    points: Counter[tuple[str, str]] = Counter()  # in halves
    for first, second, share in games:
        points[first, second] += round(2 * share)
        points[second, first] += round(2 - 2 * share)
    linked = _linked(list(points))
    rated = [name for name in names if name in linked]
    opponents = Counter(name for name, _ in points)

    def with_prior(one: str, other: str) -> float:
        # One drawn game for each entry, spread over its opponents, keeps a clean sweep finite.
        if (one, other) not in points:
            return 0.0
        return points[one, other] / 2 + (1 / opponents[one] + 1 / opponents[other]) / 4

    strengths, variances = _fit([[with_prior(one, other) for other in rated] for one in rated])
    return {
        name: (strength * _ELO_PER_NAT, _Z_95 * math.sqrt(variance) * _ELO_PER_NAT)
        for name, strength, variance in zip(rated, strengths, variances, strict=True)
    }


def _linked(pairs: list[tuple[str, str]]) -> set[str]:
    linked = set(pairs[0]) if pairs else set()
    while more := {other for one, other in pairs if one in linked} - linked:
        linked |= more
    return linked


def _fit(points: _Matrix) -> tuple[list[float], list[float]]:
    """Newton's method. `points[i][j]` is what i took from j."""
    count = len(points)
    strengths = [0.0] * count
    for _ in range(_MAX_STEPS):
        gradient = [sum(row) for row in points]
        # Only differences are known. Adding 1/count throughout pins the mean at 0.
        information = [[1 / count] * count for _ in points]
        for i in range(count):
            for j in range(count):
                games = points[i][j] + points[j][i]
                expected = 1 / (1 + math.exp(strengths[j] - strengths[i]))
                gradient[i] -= games * expected
                information[i][i] += games * expected * (1 - expected)
                information[i][j] -= games * expected * (1 - expected)
        covariance = _inverse(information)
        step = [sum(c * g for c, g in zip(row, gradient, strict=True)) for row in covariance]
        longest = max(map(abs, step), default=0.0)
        if longest < 1e-9:
            break
        strengths = [s + d / max(1.0, longest) for s, d in zip(strengths, step, strict=True)]
    return strengths, [covariance[i][i] - 1 / count for i in range(count)]


def _inverse(matrix: _Matrix) -> _Matrix:
    """Gauss-Jordan elimination. A positive definite matrix needs no pivoting."""
    count = len(matrix)
    rows = [row + [float(i == j) for j in range(count)] for i, row in enumerate(matrix)]
    for i in range(count):
        pivot = rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i and (factor := row[i]):
                rows[j] = [value - factor * p for value, p in zip(row, pivot, strict=True)]
    return [row[count:] for row in rows]
