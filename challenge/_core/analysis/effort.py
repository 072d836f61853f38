"""The nodes and seconds of an analysis, which its searches share."""

import math
import operator
import time
from typing import NamedTuple

from challenge._core.binding.calls import check_seconds


class Limit(NamedTuple):
    nodes: int | None
    seconds: float | None


class Effort:
    def __init__(self, nodes: int | None, seconds: float | None, default_nodes: int) -> None:
        self._seconds = check_seconds(seconds)
        self._nodes = None if nodes is None else operator.index(nodes)
        if self._nodes is None and self._seconds is None:
            self._nodes = default_nodes
        elif self._nodes is not None and self._nodes < 1:
            raise ValueError(f"nodes must be at least 1, not {nodes}")
        self._started = time.thread_time()
        self.nodes_spent = 0

    @property
    def seconds_spent(self) -> float:
        return time.thread_time() - self._started

    def share(self, part: float) -> Limit:
        """A part of what is left, and never nothing."""
        nodes, seconds = self._nodes, self._seconds
        return Limit(
            None if nodes is None else max(int((nodes - self.nodes_spent) * part), 1),
            None if seconds is None else max((seconds - self.seconds_spent) * part, 1e-6),
        )

    def nodes_left(self) -> float:
        """With a limit on time, at the pace so far."""
        left = math.inf if self._nodes is None else self._nodes - self.nodes_spent
        if self._seconds is None:
            return left
        spent = max(self.seconds_spent, 1e-6)
        return min(left, (self._seconds - spent) * max(self.nodes_spent, 1) / spent)
