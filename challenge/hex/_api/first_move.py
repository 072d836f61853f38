"""What a first move is worth, which is all that the swap rule asks of the engine.

A swap leaves the same position with the players changed, so H swaps just if the plain game is
better for V. V then does best with the cell that makes it most even. The search knows no swap.

On a wide board one stone is lost in the noise of a search. But its worth comes from how far it is
from the edges, so it is judged on a smaller *model* board, in the cell that is as far from them.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from challenge._core.analysis.effort import Effort, Limit
from challenge._core.binding import board as binding
from challenge._core.storage.pages import new_storage
from challenge._core.types import MEGABYTE, Move, Side, SolveProgress
from challenge.hex._api.board import Board
from challenge.hex._api.levels import is_central
from challenge.hex._module import SWAP

MODEL_SIZE = 9
SOLVER_STORAGE = 16 * MEGABYTE
_SOLVABLE_SIZE = 7
_RECHECK_EFFORT = 8
"""By default, in moves' worth of nodes: no later move matters as much as the swap."""
_NETWORK_NODES = 800
_CLEAR_VALUE = 0.5
_KEPT = 3
"""One in so many candidates goes on to the next round."""


@dataclass(frozen=True)
class Verdict:
    """On the plain game after a first move."""

    value: float
    """For H, in the search's units."""
    exact: bool
    line: tuple[Move, ...]
    """H's reply, and what follows. A model's is of no use, and left out."""
    nodes: int

    @property
    def is_answer(self) -> bool:
        """Whether it tells H's move, which is SWAP if the value is below 0."""
        return self.value < 0 or bool(self.line)


class Judge:
    def __init__(
        self,
        board: Board,
        seconds: float | None,
        nodes: int | None,
        seed: int,
        storage: Any,
        weights: Any = None,
    ) -> None:
        """For a board that is empty, or on which H may swap."""
        self.board, self.size, self.seed = board, board.size, operator.index(seed)
        self.model_size = min(self.size, MODEL_SIZE)
        self.move_nodes = binding.default_nodes(Board(self.model_size))
        self._may_recheck = board._may_swap() and self.size <= MODEL_SIZE
        default = self.move_nodes * (1 + _RECHECK_EFFORT * self._may_recheck)
        self.effort = Effort(nodes, seconds, _NETWORK_NODES if weights else default)
        self.storage = bytearray(MEGABYTE) if storage is None else storage
        self._weights, self._has_limit = weights, (seconds, nodes) != (None, None)
        self.watch: Callable[[int], None] | None = None
        """Called now and then, with the nodes that `effort` does not have yet."""
        self.latest: Verdict | None = None
        """Of the last search, which may still be running."""
        self.verdicts: dict[Move, Verdict] = {}
        """By the model's cell."""
        self.ranking: list[Move] = []
        """The model's cells, the fairest first."""

    def model_cell(self, cell: Move) -> Move:
        """A half turn changes nothing, so it is in the model's upper half."""
        middle, last = self.model_size // 2, self.model_size - 1
        row, col = (max(min(each, middle), each - self.size + self.model_size) for each in cell)
        return min((row, col), (last - row, last - col))

    def real_cell(self, cell: Move) -> Move:
        """One that the model's cell stands for. The seed chooses the half of the board."""
        middle, gap = self.model_size // 2, self.size - self.model_size
        row, col = (each + (0, gap // 2, gap)[(each >= middle) + (each > middle)] for each in cell)
        return (self.size - 1 - row, self.size - 1 - col) if self.seed % 2 else (row, col)

    def judge_stone(self, share: float = 1) -> Verdict:
        """Of the board's stone. On a small board, a doubtful case is looked at again."""
        stone = self.board.cells(Side.FIRST)[0]
        limit = self.effort.share(share if self._is_real else 0.5)
        # More than a move's nodes are for that, the reply or the other lines, if any.
        if self._may_recheck or not self._is_real or share < 1:
            limit = capped(limit, self.move_nodes)
        verdict = self._search(stone if self._is_real else self.model_cell(stone), limit)
        # Where a proof is in reach, no value is clear enough to do without it.
        is_clear = verdict.exact or (
            self.size > _SOLVABLE_SIZE and abs(verdict.value) >= _CLEAR_VALUE
        )
        if is_clear or not self._may_recheck or self.effort.nodes_left() < self.move_nodes:
            return verdict
        if self.size > _SOLVABLE_SIZE:
            return self._search(stone, self.effort.share(share), new_storage(SOLVER_STORAGE))
        self.latest = self._prove(self.board._without_swap_rule(), share) or verdict
        return self.latest

    def limit_for_reply(self) -> Limit:
        """What is left for H's search of the board itself."""
        limit = self.effort.share(1)
        return limit if self._has_limit else capped(limit, binding.default_nodes(self.board))

    def _prove(self, board: Board, share: float) -> Verdict | None:
        nodes, seconds = self.effort.share(share)

        def check(found: SolveProgress) -> None:
            if nodes and found.nodes > nodes:
                raise TimeoutError
            self._look_up(found.nodes)

        with suppress(TimeoutError):
            solution = binding.solve(board, new_storage(SOLVER_STORAGE), seconds, check)
            # The checks go by the clock, and the answer must not.
            if not nodes or solution.nodes <= nodes:
                self.effort.nodes_spent += solution.nodes
                return Verdict(solution.score, True, solution.line, solution.nodes)
        self.effort.nodes_spent += nodes or 0
        return None

    @property
    def _is_real(self) -> bool:
        """Whether to search the board itself. Other weights may know no other size."""
        return self.size == self.model_size or self._weights is not None

    def _search(self, stone: Move, limit: Limit, storage: Any = None) -> Verdict:
        board = Board(self.size if self._is_real else self.model_size)
        board.push(stone)

        def verdict_of(report: binding.Report) -> Verdict:
            value = report.value
            if value is None:  # There was no time to value anything.
                value = -0.5 if is_central(stone, board.size) else 0.5
            if not self._is_real:
                return Verdict(value, False, (), report.nodes)
            return Verdict(value, report.exact, report.line, report.nodes)

        def watch(draft: binding.Report) -> None:
            if draft.value is not None:
                self.latest = verdict_of(draft)
            self._look_up(draft.nodes)

        report = binding.search(
            board,
            nodes=limit.nodes,
            seconds=limit.seconds,
            seed=self.seed,
            storage=self.storage if storage is None else storage,
            weights=self._weights,
            watch=watch if self.watch else None,
        )
        self.effort.nodes_spent += report.nodes
        self.latest = verdict_of(report)
        return self.latest

    def _look_up(self, running_nodes: int) -> None:
        if self.watch:
            self.watch(running_nodes)

    def rank_openings(self) -> None:
        """In passes of growing length, until the effort is used."""
        size, nodes = self.model_size, self.move_nodes
        cells = [divmod(index, size) for index in range((size * size + 1) // 2)]
        while True:
            self._halve(cells, nodes)
            is_proved = all(each.exact for each in self.verdicts.values())
            if is_proved or self.effort.nodes_left() < nodes:
                return
            nodes *= 4

    def _halve(self, cells: list[Move], nodes: int) -> None:
        """Successive halving: the rounds share the nodes, and each has fewer candidates."""
        counts = [len(cells)]
        while counts[-1] > _KEPT:
            counts.append(math.ceil(counts[-1] / _KEPT))
        ranking, is_first_pass = list(cells), not self.ranking
        for done, count in enumerate(counts):
            for place, cell in enumerate(ranking[:count]):
                part = 1 / ((len(counts) - done) * count - place)
                self._search_again(
                    cell, capped(self.effort.share(part), nodes // (len(counts) * count))
                )
            ranking[:count] = sorted(ranking[:count], key=self._unfairness)
            # Until a later pass is over, the last one knows better.
            if is_first_pass or done == len(counts) - 1:
                self.ranking = sorted(ranking, key=lambda cell: self.verdicts[cell].exact)

    def _search_again(self, cell: Move, limit: Limit) -> None:
        """Unless that would tell nothing new."""
        old = self.verdicts.get(cell)
        if not old or not (old.exact or old.nodes >= (limit.nodes or 0)):
            self.verdicts[cell] = self._search(
                self.real_cell(cell) if self._is_real else cell, limit
            )
            self._look_up(0)

    def _unfairness(self, cell: Move) -> tuple[float, int]:
        """Of proved losses, the one that is hardest to prove gives the best chances."""
        verdict = self.verdicts[cell]
        return abs(verdict.value), -verdict.nodes


def early_move(judge: Judge) -> Move:
    """V's fair opening, or H's answer to the first stone."""
    if not judge.board._may_swap():
        judge.rank_openings()
        return judge.real_cell(judge.ranking[0])
    verdict = judge.judge_stone()
    if verdict.is_answer:
        return SWAP if verdict.value < 0 else verdict.line[0]
    limit = judge.limit_for_reply()
    move: Move = binding.search(
        judge.board,
        nodes=limit.nodes,
        seconds=limit.seconds,
        seed=judge.seed,
        storage=judge.storage,
    ).move
    return move


def capped(limit: Limit, nodes: int) -> Limit:
    return Limit(max(min(limit.nodes or nodes, nodes), 1), limit.seconds)
