"""The shortest ordered list of prefixes, for IPv6 and for equipment without wildcard masks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import SupportsIndex

from challenge.router import _module
from challenge.router._api.values import IPV6_BITS, Allowed, Rule, check_bits, live_rule, spans_in


def shortest_prefixes(allowed: Allowed, bits: int) -> list[Rule]:
    """The shortest list whose masks are all prefixes, verified. The first match decides.

    Args:
        allowed: the allowed values: integers, ranges, and addresses and networks of `ipaddress`.
        bits: the width of an address, from 1 to 128. IPv6 has 128.

    Raises:
        ValueError: a value does not fit in `bits`, or `bits` is out of range.
        TypeError: a value has the wrong form, or is of the other family.

    >>> from challenge import router
    >>> router.shortest_prefixes(range(1, 128), 8)
    [Rule(mask=255, value=0, allow=False), Rule(mask=128, value=0, allow=True), \
Rule(mask=0, value=0, allow=False)]
    """
    return counted_prefixes(allowed, bits)[0]


def counted_prefixes(allowed: Allowed, bits: int) -> tuple[list[Rule], Sequence[int]]:
    """The list, and what each rule admits if `bits` is under 64."""
    return _wide_set(allowed, bits).shortest()


def wrong_address(
    rules: Iterable[Iterable[SupportsIndex]], allowed: Allowed, bits: int
) -> int | None:
    """An address that a list of prefixes gets wrong or leaves undecided."""
    return _wide_set(allowed, bits).counterexample(prefixes_in(rules, bits))


def prefixes_in(
    rules: Iterable[Iterable[SupportsIndex]], bits: int
) -> Iterator[tuple[int, int, bool]]:
    """(first address, free bits, allow) for each rule that can match."""
    every_bit = 2**bits - 1
    for mask, value, allow in filter(None, (live_rule(rule, bits) for rule in rules)):
        free = mask ^ every_bit
        if free & free + 1:
            raise ValueError(f"a mask of {bits} bits must be a prefix, and {mask:#x} is not")
        yield value, free.bit_length(), allow


def _wide_set(allowed: Allowed, bits: int) -> _module.WideSet:
    bits = check_bits(bits, most=IPV6_BITS)
    return _module.WideSet(spans_in(allowed, bits), bits)
