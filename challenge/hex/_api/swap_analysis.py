"""`analyse` for the two moves that the swap rule bears on, from the verdicts of first_move.py."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from challenge._core.analysis.analyser import Analyser, SearchTraits
from challenge._core.analysis.calibration import MOST_UNPROVED, expected_result, lead_of
from challenge._core.analysis.ranking import playable
from challenge._core.analysis.result import Analysis
from challenge._core.types import Line, Move
from challenge.hex._api.first_move import Judge, Verdict
from challenge.hex._module import SWAP

if TYPE_CHECKING:
    from threading import Event

_REPORT_SECONDS = 0.04


class _StoppedError(Exception):
    pass


class SwapAnalyser:
    def __init__(
        self,
        judge: Judge,
        traits: SearchTraits,
        multipv: int | None,
        progress: Callable[[Analysis], object] | None,
        stop: Event | None,
    ) -> None:
        self.judge, self.board, self.traits = judge, judge.board, traits
        self.multipv, self.progress, self.stop = multipv, progress, stop
        self.plain = self.board._without_swap_rule()
        # The least search gives an answer to an early stop, and checks the arguments.
        glance = Analyser(self.plain, traits, None, 1, multipv, judge.seed, None, progress, None)
        glance.progress = None
        self.replies = glance.run().lines
        """Of the plain game."""
        self.reported_at = 0.0

    def run(self) -> Analysis:
        self.judge.watch = self._look_up if self.progress or self.stop else None
        with suppress(_StoppedError):
            if self.board._may_swap():
                self._weigh_swap()
            else:
                self.judge.rank_openings()
        analysis = self._analysis(0)
        if self.progress:
            with suppress(StopIteration):
                self.progress(analysis)
        return analysis

    def _weigh_swap(self) -> None:
        judge = self.judge
        verdict = judge.judge_stone(1 if self.multipv == 1 else 0.5)
        if self.multipv == 1 and verdict.is_answer:
            return

        def take(found: Analysis) -> None:
            self.replies = found.lines
            self._look_up(found.nodes)

        nodes, seconds = judge.limit_for_reply()
        watch = take if judge.watch else None
        found = Analyser(
            self.plain, self.traits, seconds, nodes, self.multipv, judge.seed, judge.storage,
            watch, None,
        ).run()  # fmt: skip
        self.replies = found.lines
        judge.effort.nodes_spent += found.nodes

    def _look_up(self, running_nodes: int) -> None:
        """Report, and see whether the caller has had enough."""
        effort = self.judge.effort
        try:
            if self.stop and self.stop.is_set():
                raise StopIteration
            is_due = effort.seconds_spent >= self.reported_at + _REPORT_SECONDS
            has_news = self.judge.latest if self.board._may_swap() else self.judge.ranking
            if self.progress and is_due and has_news:
                self.reported_at = effort.seconds_spent
                self.progress(self._analysis(running_nodes))
        except StopIteration:
            effort.nodes_spent += running_nodes
            raise _StoppedError from None

    def _analysis(self, running_nodes: int) -> Analysis:
        lines = self._answers() if self.board._may_swap() else [*self._openings()]
        kept = lines[: None if self.multipv is None else operator.index(self.multipv)]
        effort = self.judge.effort
        return Analysis(
            tuple(replace(line, pv=playable(self.board, line.pv)) for line in kept),
            effort.nodes_spent + running_nodes,
            effort.seconds_spent,
            self.board.copy(),
        )

    def _value(self, verdict: Verdict) -> float:
        if verdict.exact:
            return verdict.value
        slope = self.traits.calibration(self.plain).slope(self.plain, verdict.nodes)
        return expected_result(lead_of(verdict.value, "outcome"), slope)

    def _answers(self) -> list[Line]:
        """H's. The verdict says what its best cell is worth, and the others keep their distance."""
        best, verdict = self.replies[0], self.judge.latest
        if verdict and not best.exact:
            pv = verdict.line if verdict.line and (verdict.exact or self.multipv == 1) else best.pv
            best = replace(best, move=pv[0], pv=pv, value=self._value(verdict), exact=verdict.exact)
        shift = best.value - self.replies[0].value

        def shifted(line: Line) -> Line:
            if best.exact and best.value < 0:
                return replace(line, value=-1, exact=True)
            value = max(-MOST_UNPROVED, min(line.value + shift * (not best.exact), MOST_UNPROVED))
            return line if line.exact else replace(line, value=value)

        mirrored = (move[::-1] for move in best.pv)
        swap = Line(SWAP, (SWAP, *mirrored), 0 - best.value, None, best.exact, best.visits)
        others = (shifted(line) for line in self.replies if line.move != best.move)
        return sorted([best, swap, *others], key=lambda line: -line.value)

    def _openings(self) -> Iterator[Line]:
        """V's. H will take the better side, so none is worth more than 0."""
        judge, ceiling = self.judge, 0.0
        if not judge.ranking:
            yield from (
                replace(line, pv=line.pv[:1], value=0, exact=False) for line in self.replies
            )
            return
        alike: dict[Move, list[Move]] = {cell: [judge.real_cell(cell)] for cell in judge.ranking}
        for move in self.board.legal_moves():
            alike[judge.model_cell(move)].append(move)
        for cell, moves in alike.items():
            verdict = judge.verdicts[cell]
            # A short search may have put a cell near 0 by chance.
            ceiling = min(ceiling, 0 - abs(self._value(verdict)))
            for move in dict.fromkeys(moves):
                reply = (SWAP,) if verdict.value < 0 else verdict.line * (move == moves[0])
                yield Line(move, (move, *reply), ceiling, None, verdict.exact, verdict.nodes)
