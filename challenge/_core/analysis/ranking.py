"""From estimates of unequal worth to calibrated lines, best first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from challenge._core.analysis.calibration import expected_result, lead_of
from challenge._core.analysis.estimate import Estimate
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove, IllegalMoveError


def ranked(estimates: Sequence[Estimate], root: Estimate | None, slope: float) -> list[Estimate]:
    """The estimates with expected results as their values. Only a proof is left above `root`."""
    ceiling = root and _calibrated(root, slope)
    choice, choice_score = (root.pv[0], root.score or 0) if root else (None, 0)

    def order(pair: tuple[Estimate, Estimate]) -> tuple[float, float, bool, float]:
        line, raw = pair
        score = choice_score if line.score is None else line.score
        return line.value, score, line.pv[0] == choice, raw.value

    lines = [_below(_calibrated(each, slope), ceiling) for each in estimates]
    return [line for line, _ in sorted(zip(lines, estimates, strict=True), key=order, reverse=True)]


def kept_by_score(lines: list[Estimate], wanted: int) -> list[Estimate]:
    """The best line and the highest scores first, each part in the order that it had.

    By value alone, small wins that are proved would crowd out a large one that is not yet.
    """
    if any(each.score is None for each in lines):
        return lines
    by_score = sorted(lines[1:], key=lambda each: each.score or 0, reverse=True)
    dropped = {each.pv[0] for each in by_score[wanted - 1 :]}
    return sorted(lines, key=lambda each: each.pv[0] in dropped)


def ranked_by_tree(
    estimates: Sequence[Estimate], root: Estimate, slope: float, wanted: int, prior_visits: int
) -> list[Estimate]:
    """Visits tell more than a mean of a few of them, so they decide which lines are kept."""
    if len(estimates) == 1:
        return [_calibrated(root, slope)]
    choice = root.pv[0]
    lines = ranked(_shrunk(estimates, choice, prior_visits), root, slope)
    if root.exact:
        return lines
    by_visits = sorted(
        lines, key=lambda each: (each.exact * each.value, each.pv[0] == choice, each.visits)
    )
    kept = {each.pv[0] for each in by_visits[-wanted:]}
    return [each for each in lines if each.pv[0] in kept]


def _calibrated(estimate: Estimate, slope: float) -> Estimate:
    value = estimate.value
    if estimate.exact:
        return replace(estimate, value=float((value > 0) - (value < 0)))
    return replace(estimate, value=expected_result(lead_of(value, estimate.scale), slope))


def _below(line: Estimate, ceiling: Estimate | None) -> Estimate:
    if line.exact or not ceiling:
        return line
    score = line.score
    # In Go a worse move may have the larger margin.
    if score is not None and ceiling.score is not None:
        is_bound = line.scale == "score" or line.value >= ceiling.value
        score = min(score, ceiling.score) if is_bound else score
    return replace(line, value=min(line.value, ceiling.value), score=score)


def _shrunk(estimates: Sequence[Estimate], choice: AnyMove, prior_visits: int) -> list[Estimate]:
    """Empirical Bayes: a few visits say little, so a rival is drawn towards the rivals' mean."""
    rivals = [each for each in estimates if not each.exact and each.pv[0] != choice]
    value = _mean([each.value for each in rivals])
    score = _mean([each.score for each in rivals if each.score is not None])

    def shrunk(each: Estimate) -> Estimate:
        pull = prior_visits / (prior_visits + each.samples)
        return replace(
            each,
            value=each.value + pull * (value - each.value),
            score=None if each.score is None else each.score + pull * (score - each.score),
        )

    return [each if each.exact or each.pv[0] == choice else shrunk(each) for each in estimates]


def _mean(numbers: list[float]) -> float:
    return sum(numbers) / max(len(numbers), 1)


def playable(board: BaseBoard, pv: tuple[AnyMove, ...]) -> tuple[AnyMove, ...]:
    """As much as the rules allow. A tree may go past the end of a game, or repeat a position."""
    board = board.copy()
    for ply, move in enumerate(pv):
        try:
            board.push(move)
        except IllegalMoveError:
            return pv[:ply]
    return pv
