"""Arithmetic on sets of addresses of any width, held as spans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

Span = tuple[int, int]
"""A first address and a last one."""

Item = int | range
"""One address, or a run of them."""


def as_item(first: int, last: int) -> Item:
    return first if first == last else range(first, last + 1)


def spans_of(items: Iterable[Item]) -> Iterator[Span]:
    return ((each, each) if isinstance(each, int) else (each[0], each[-1]) for each in items)


def edges_of(spans: Iterable[Span]) -> list[int]:
    """The first address of each run of the union, and the one after its last, in order."""
    starts, stops = [], []
    for first, last in spans:
        starts.append(first)
        stops.append(last + 1)
    # Sorted apart, they leave a gap just where as many spans have stopped as have started.
    starts.sort()
    stops.sort()
    edges = starts[:1]
    for stop, start in zip(stops, starts[1:], strict=False):
        if stop < start:
            edges += stop, start
    return edges + stops[-1:]


def _between(edges: Iterable[int]) -> Iterator[Span]:
    pairs = iter(edges)
    return ((first, stop - 1) for first, stop in zip(pairs, pairs, strict=True) if first < stop)


def union(spans: Iterable[Span]) -> Iterator[Span]:
    return _between(edges_of(spans))


def complement(spans: Iterable[Span], bits: int) -> Iterator[Span]:
    return _between([0, *edges_of(spans), 1 << bits])


def difference(spans: Iterable[Span], others: Iterable[Span], bits: int) -> Iterator[Span]:
    return complement([*complement(spans, bits), *others], bits)


def blocks_of(spans: Iterable[Span], bits: int) -> Iterator[tuple[int, int]]:
    """The fewest CIDR blocks that make the union: each one's first address and prefix length."""
    for first, last in union(spans):
        while first <= last:
            free = min(first & -first or 1 << bits, last + 1 - first).bit_length() - 1
            yield first, bits - free
            first += 1 << free
