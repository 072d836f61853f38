"""What a review finds: a move's loss against the best one, and its grade."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from challenge._core.types import Line, Side
from challenge._review.course import Course

GRADES = {"blunder": 0.5, "mistake": 0.25, "inaccuracy": 0.1}
"""The least loss of value for each."""
_PROVED_SCORE_LOSS = 4
"""This is an inaccuracy even where the winner stays the same."""


@dataclass(frozen=True)
class Position:
    turn: Side
    lines: tuple[Line, ...]
    """Best first, and none if the game is over."""
    value: float
    """For the side to move, as is the score."""
    score: float | None
    ownership: tuple[tuple[float, ...], ...] | None = None

    @property
    def is_proved(self) -> bool:
        """A proved win settles it, unless another move may win by more."""
        is_won = self.value == 1 and self.score is None
        return is_won or all(line.exact for line in self.lines)


@dataclass(frozen=True)
class Verdict:
    ply: int
    position: Position
    """Before the move."""
    played: Line
    best: Line | None
    """None where there was no choice to judge: after the end, or for a pass that nobody made."""

    @property
    def side(self) -> Side:
        return self.position.turn

    @property
    def loss(self) -> float:
        return self.best.value - self.played.value if self.best else 0

    @property
    def score_loss(self) -> float:
        if self.best is None or self.best.score is None or self.played.score is None:
            return 0
        return self.best.score - self.played.score

    @property
    def grade(self) -> str | None:
        is_proved = self.best and self.best.exact and self.played.exact
        slip = "inaccuracy" if is_proved and self.score_loss >= _PROVED_SCORE_LOSS else None
        return next((name for name, least in GRADES.items() if self.loss >= least), slip)


@dataclass(frozen=True)
class Review:
    course: Course
    verdicts: list[Verdict]
    last: Position

    def positions(self) -> Iterator[Position]:
        """One before each move, and one after them all."""
        yield from (verdict.position for verdict in self.verdicts)
        yield self.last

    def judged(self, side: Side) -> list[Verdict]:
        return [each for each in self.verdicts if each.side == side and each.best]

    def faults(self, side: Side) -> list[Verdict]:
        """The side's moves that have a grade, worst first."""
        graded = (each for each in self.judged(side) if each.grade)
        return sorted(graded, key=lambda each: (-each.loss, -each.score_loss))
