"""What one search found about one move, in the search's own units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from challenge._core.binding.board import Report
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove, RootMove


@dataclass(frozen=True)
class Estimate:
    pv: tuple[AnyMove, ...]
    value: float
    scale: str
    """As in a Report."""
    exact: bool
    score: float | None
    nodes: int = 0
    """What it cost."""
    visits: int = 0
    """Of the move, in a Monte Carlo search."""
    samples: int = 0
    """The visits of which the value is the mean."""
    owners: Sequence[float] = ()

    @classmethod
    def of_search(cls, report: Report) -> Estimate | None:
        """For the move that it chose. None if it has valued nothing."""
        value, scale, choice = report.value, report.scale, report.choice
        if value is None or scale is None:
            return None
        score = value if scale == "score" else choice.margin if choice else None
        visits = choice.visits if choice else 0
        return cls(
            report.line, value, scale, report.exact, score, report.nodes, visits, visits,
            report.owners,
        )  # fmt: skip

    @classmethod
    def of_branch(cls, branch: RootMove, nodes: int) -> Estimate:
        """For another move that a Monte Carlo search has visited."""
        pv, visits = (branch.move, *branch.replies), branch.visits
        return cls(pv, branch.value or 0, "outcome", False, branch.margin, nodes, visits, visits)

    @classmethod
    def of_end(cls, board: BaseBoard, score: float | None) -> Estimate:
        winner = board.winner()
        value = 0 if winner is None else 1 if winner == board.turn else -1
        return cls((), value, "outcome", True, score)

    def after(self, move: AnyMove) -> Estimate:
        """As the side sees it whose move has led to this position."""
        score = None if self.score is None else 0 - self.score
        return replace(self, pv=(move, *self.pv), value=0 - self.value, score=score)
