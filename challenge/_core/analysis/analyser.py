"""Multi-PV analysis around a search that gives one move.

One line is one search of the position, the same as `best_move`'s. For more, a Monte Carlo tree has
a line for each move that it visited. Any other line comes from a search of the position after its
move, in the same storage, so the games' searches need know nothing of this. Those searches go in
rounds of growing effort, as in iterative deepening, and favour the contenders.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from challenge._core.analysis.calibration import Calibration
from challenge._core.analysis.effort import Effort, Limit
from challenge._core.analysis.estimate import Estimate
from challenge._core.analysis.ranking import kept_by_score, playable, ranked, ranked_by_tree
from challenge._core.analysis.result import Analysis
from challenge._core.binding import board as binding
from challenge._core.types import MEGABYTE, PASS, AnyMove, Line

if TYPE_CHECKING:
    from threading import Event

    from _typeshed import WriteableBuffer

_REPORT_SECONDS = 0.04
"""Just under the time between two calls of a search's watch."""
_TREE_SHARE = 0.75
_FIRST_ROUND_NODES = 64
_GROWTH = 4
_OUTSIDER_WEIGHT = 1 / 8
"""Its effort in a round, where a contender's is 1."""
_MOST_RETRIES = 12
_MOST_NARROW = 40
"""With no more moves than this, each gets a search, even if the first one was cut short of it."""


@dataclass(frozen=True)
class SearchTraits:
    """What an analysis needs to know of a game's engine."""

    calibration: Callable[[Any], Calibration]
    final_score: Callable[[Any], float | None]
    """Of a finished game, for the side to move."""
    prior_visits: int = 0
    """For a Monte Carlo search: after so many visits, a move's own value is half believed."""


class _StoppedError(Exception):
    pass


class Analyser:
    def __init__(
        self,
        board: Any,
        traits: SearchTraits,
        seconds: float | None,
        nodes: int | None,
        multipv: int | None,
        seed: int,
        storage: WriteableBuffer | None,
        progress: Callable[[Analysis], object] | None,
        stop: Event | None,
    ) -> None:
        # Without what a user's subclass overrides, and out of other threads' reach.
        self.board = board._plain_copy()
        self.effort = Effort(nodes, seconds, binding.default_nodes(self.board))
        self.moves: list[AnyMove] = self.board.legal_moves()
        if not self.moves:
            raise ValueError("the game is over, so there is no move to analyse")
        if multipv is not None and operator.index(multipv) < 1:
            raise ValueError(f"multipv must be at least 1, or None for every move, not {multipv}")
        if progress is not None and not callable(progress):
            raise TypeError(f"progress must be a function, not {type(progress).__name__}")
        self.wanted = min(operator.index(multipv or len(self.moves)), len(self.moves))
        self.traits, self.seed, self.progress, self.stop = traits, seed, progress, stop
        self.storage = bytearray(MEGABYTE) if storage is None else storage
        self.root: Estimate | None = None
        self.estimates: dict[AnyMove, Estimate] = {}
        self.priors: dict[AnyMove, float | None] = {}
        self.reported_at = 0.0

    def run(self) -> Analysis:
        try:
            if self.wanted == 1 or self.traits.prior_visits:
                self._search_root(self.effort.share(1 if self.wanted == 1 else _TREE_SHARE))
            else:
                # Alpha-beta's values at two depths do not compare, so this only lists the moves.
                self._search_root(Limit(4 * len(self.moves), None))
            if self.wanted > 1:
                self._deepen()
        except _StoppedError:
            self.progress = self.stop = None
            if self.root is None:
                self._search_root(Limit(1, None))
        analysis = self._analysis(0)
        if self.progress:
            with suppress(StopIteration):
                self.progress(analysis)
        return analysis

    # Which searches to make.

    def _deepen(self) -> None:
        nodes = _FIRST_ROUND_NODES
        while weights := self._weights():
            total, proofs = sum(weights.values()), self._proofs()
            is_last = self.effort.nodes_left() < (_GROWTH + 1) * nodes * total
            for move, weight in weights.items():
                if is_last:
                    limit = self.effort.share(min(weight / total, 1))
                else:
                    limit = Limit(int(nodes * weight), self.effort.share(1).seconds)
                total -= weight
                self._search_again(move, limit)
            # A proof costs less than its share, which another round can use.
            if is_last and (self._proofs() == proofs or self.effort.nodes_left() < 1):
                return
            nodes *= _GROWTH

    def _proofs(self) -> int:
        return sum(each.exact for each in self.estimates.values())

    def _weights(self) -> dict[AnyMove, float]:
        """The next round's moves, each with its part of the effort."""
        assert self.root
        known = [each.pv[0] for each in self._ranked()]
        weights: dict[AnyMove, float] = dict.fromkeys(known[: self.wanted], 1)
        weights |= {move: 1 for move in self.moves if move not in self.estimates}
        if self.traits.prior_visits and not self.root.exact:
            # The tree has compared the moves already, and given its choice the most.
            weights.pop(self.root.pv[0], None)
        else:
            weights |= dict.fromkeys(known[self.wanted :], _OUTSIDER_WEIGHT)
        proved = {move for move, each in self.estimates.items() if each.exact}
        return {move: weight for move, weight in weights.items() if move not in proved}

    def _search_again(self, move: AnyMove, limit: Limit) -> None:
        """Unless that would tell nothing new, or the effort is spent and the lines are there."""
        old, left = self.estimates.get(move), self.effort.nodes_left()
        if old and min(left, limit.nodes or left) <= old.nodes:
            return
        if left >= 1 or len(self.estimates) < self.wanted:
            new = self._estimate_after(move, limit)
            if not old or new.exact or new.visits >= old.visits:
                self.estimates[move] = new
            self._look_up(0)

    def _search_root(self, limit: Limit) -> None:
        found, report = self._estimate(self.board.copy(), limit, self._keep)
        if found.exact and found.pv[0] == PASS:  # its score is the count of the board as it is
            found = replace(self._estimate_after(PASS, limit), owners=found.owners)
        self._keep(found, report)

    def _keep(self, found: Estimate, report: binding.Report | None) -> None:
        """Take in the search of the position, which may still be running."""
        self.root, self.estimates = found, {}
        if self.wanted == 1:
            self.priors = {found.pv[0]: report.choice.prior} if report and report.choice else {}
        elif found.exact and found.value < 0 and found.score is None:  # then every move loses
            self.moves = self.board.legal_moves()
            self.estimates = {move: replace(found, pv=(move,), visits=0) for move in self.moves}
        elif report:
            self._keep_branches(report)
        self.estimates[found.pv[0]] = found

    def _keep_branches(self, report: binding.Report) -> None:
        branches, visits = report.root_moves, report.visits
        self.priors = {each.move: each.prior for each in branches}
        for each in branches:
            if each.visits:
                cost = report.nodes * each.visits // visits
                self.estimates[each.move] = Estimate.of_branch(each, cost)
        # On a wide board, the moves that the search passed over need no look if it has enough.
        tried = [each.move for each in branches if each.value is not None]
        is_wide = len(branches) > max(2 * len(tried), _MOST_NARROW)
        is_enough = len(tried) >= self.wanted and (visits or is_wide)
        self.moves = tried if is_enough else self.board.legal_moves()

    # One search.

    def _estimate_after(self, move: AnyMove, limit: Limit) -> Estimate:
        board = self.board.copy()
        board.push(move)
        found, report = self._estimate(board, limit, None)
        return replace(found.after(move), visits=1 + (report.visits if report else found.visits))

    def _estimate(
        self,
        board: Any,
        limit: Limit,
        keep: Callable[[Estimate, binding.Report | None], None] | None,
    ) -> tuple[Estimate, binding.Report | None]:
        """The best line from here, and its report unless the line starts with a forced move.

        The engine plays a forced move without a value, so this goes on to the first real choice.
        """
        forced: list[AnyMove] = []
        is_proof, retries = True, 0

        def from_start(found: Estimate) -> Estimate:
            for move in reversed(forced):
                found = found.after(move)
            return found if is_proof else replace(found, exact=False)

        def watch(draft: binding.Report) -> None:
            if keep and (found := Estimate.of_search(draft)):
                keep(from_start(found), None if forced else draft)
            self._look_up(draft.nodes)

        while not board.is_over():
            report = self._search(board, limit, watch)
            if found := Estimate.of_search(report):
                return from_start(found), None if forced else report
            is_only = len(board.legal_moves()) == 1
            if is_only or len(report.root_moves) == 1 or retries == _MOST_RETRIES:
                # A solver has shown that the other moves lose, but Go only declines to fill eyes.
                is_proof &= is_only or (report.move != PASS and retries < _MOST_RETRIES)
                forced.append(report.move)
                board.push(report.move)
            else:  # too little effort to value any move
                limit, retries = Limit(max(2 * report.nodes, 1 << retries), None), retries + 1
        return from_start(Estimate.of_end(board, self.traits.final_score(board))), None

    def _search(
        self, board: Any, limit: Limit, watch: Callable[[binding.Report], None]
    ) -> binding.Report:
        report = binding.search(
            board,
            seconds=limit.seconds,
            nodes=limit.nodes,
            seed=self.seed,
            storage=self.storage,
            explain=True,
            watch=watch if self.progress or self.stop else None,
        )
        self.effort.nodes_spent += report.nodes
        return report

    # What the caller sees.

    def _look_up(self, running_nodes: int) -> None:
        """Report, and see whether the caller has had enough."""
        try:
            if self.stop and self.stop.is_set():
                raise StopIteration
            is_due = self.effort.seconds_spent >= self.reported_at + _REPORT_SECONDS
            if self.progress and self.root and is_due:
                self.reported_at = self.effort.seconds_spent
                self.progress(self._analysis(running_nodes))
        except StopIteration:
            self.effort.nodes_spent += running_nodes
            raise _StoppedError from None

    def _ranked(self) -> list[Estimate]:
        assert self.root
        estimates = list(self.estimates.values())
        nodes = max(each.nodes for each in estimates)
        slope = self.traits.calibration(self.board).slope(self.board, nodes)
        if self.traits.prior_visits:
            return ranked_by_tree(
                estimates, self.root, slope, self.wanted, self.traits.prior_visits
            )
        lines = ranked(estimates, self.root if self.root.exact else None, slope)
        return kept_by_score(lines, self.wanted)

    def _analysis(self, running_nodes: int) -> Analysis:
        assert self.root
        lines = tuple(
            Line(
                move=each.pv[0],
                pv=playable(self.board, each.pv),
                value=each.value,
                score=each.score,
                exact=each.exact,
                visits=each.visits if self.traits.prior_visits else None,
                prior=self.priors.get(each.pv[0]),
            )
            for each in self._ranked()[: self.wanted]
        )
        owners, cols = self.root.owners, self.board.shape[1]
        rows = tuple(tuple(owners[start : start + cols]) for start in range(0, len(owners), cols))
        nodes = self.effort.nodes_spent + running_nodes
        return Analysis(lines, nodes, self.effort.seconds_spent, self.board.copy(), rows or None)
