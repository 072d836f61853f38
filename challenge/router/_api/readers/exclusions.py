"""Takes exclusions, such as `!10.1.0.0/16`, out of a set of addresses."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterable

from challenge.router._api.spans import Span


def without(allowed: Iterable[Span], excluded: Iterable[Span]) -> list[Span]:
    """What is left, in order. As in PF's tables, an entry inside a wider exclusion stays.

    A sweep over the ends of the spans. Between two ends, the narrowest allowed span counts if it
    lies within every exclusion that is open there.
    """
    holes = set(excluded)
    spans = [(*span, False) for span in holes] + [(*span, True) for span in set(allowed) - holes]
    spans.sort(reverse=True)
    ends = sorted({end for first, last, _ in spans for end in (first, last + 1)})
    narrowest: list[tuple[int, int, int]] = []  # A heap of (width, first, last).
    latest_start: list[Span] = []  # The exclusions as a stack,
    earliest_end: list[int] = []  # and their last addresses as a heap.
    left: list[Span] = []
    for start, stop in itertools.pairwise(ends):
        while spans and spans[-1][0] == start:
            first, last, allow = spans.pop()
            if allow:
                heapq.heappush(narrowest, (last - first, first, last))
            else:
                latest_start.append((first, last))
                heapq.heappush(earliest_end, last)
        while narrowest and narrowest[0][2] < start:
            heapq.heappop(narrowest)
        while latest_start and latest_start[-1][1] < start:
            latest_start.pop()
        while earliest_end and earliest_end[0] < start:
            heapq.heappop(earliest_end)
        if not narrowest:
            continue
        _, first, last = narrowest[0]
        if not earliest_end or (latest_start[-1][0] <= first and last <= earliest_end[0]):
            touches = left and left[-1][1] == start - 1
            left.append((left.pop()[0] if touches else start, stop - 1))
    return left
