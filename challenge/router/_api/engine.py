"""Making a list of rules, and checking one."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, SupportsIndex

from challenge._core.types import MEGABYTE
from challenge.router import _module
from challenge.router._api.prefixes import wrong_address
from challenge.router._api.values import (
    IPV6_BITS,
    MAX_BITS,
    Allowed,
    Rule,
    check_bits,
    does_not_fit,
    live_rule,
    pack_ranges,
)

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Rules = Iterable[Iterable[SupportsIndex]]

METHODS = ("best", "buddy")

# With these, no window is cut smaller for want of room.
_BYTES_PER_BLOCK = 80
_ROOM_FOR_A_WINDOW = 8 * MEGABYTE
_BLOCKS_IN_A_MEGABYTE = 256


@dataclass(frozen=True)
class Verdict:
    """What `verify` found. It is true if the list is correct.

    >>> from challenge import router
    >>> bool(router.Verdict(None)), bool(router.Verdict(counterexample=4))
    (True, False)
    """

    __module__ = "challenge.router"

    counterexample: int | None
    """An address that the list gets wrong, or leaves undecided."""

    def __bool__(self) -> bool:
        return self.counterexample is None


def minimize(
    allowed: Allowed,
    bits: int,
    *,
    method: Literal["best", "buddy"] = "best",
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
) -> list[Rule]:
    """A short, verified list of rules that allows these addresses and denies all others.

    Args:
        allowed: the allowed values: integers, ranges, IPv4Addresses and IPv4Networks.
        bits: the width of an address, from 1 to 32.
        method: "best" for simulated annealing, or "buddy" for the 1996 winner's method.
        seconds: CPU time to search for. Without it, the same set always gives the same list.
        nodes: steps to anneal for, about a thousand million to a second.
        seed: other seeds give other lists.
        storage: a writable buffer of at least 1 MB; by default one that is large enough.

    Raises:
        ValueError: a value does not fit in `bits`, or another argument is out of range.
        TypeError: a value has the wrong form.
        StorageError: the storage is too small for these values, or is in use.

    >>> from challenge import router
    >>> router.minimize([0x01, 0x03, 0x41, 0x43], 8)
    [Rule(mask=189, value=1, allow=True), Rule(mask=0, value=0, allow=False)]
    """
    if method not in METHODS:
        raise ValueError(f"method must be 'best' or 'buddy', not {method!r}")
    bits = check_bits(bits)
    ranges, blocks = _merged(allowed, bits)
    if blocks >= _module.MAX_RULES:
        raise ValueError(f"the set makes {blocks:,} aligned blocks; the limit is 16,777,215")
    if storage is None:
        small = blocks <= _BLOCKS_IN_A_MEGABYTE
        storage = bytearray(MEGABYTE if small else _ROOM_FOR_A_WINDOW + _BYTES_PER_BLOCK * blocks)
    return _module.minimize(ranges, bits, method == "buddy", seconds, nodes, seed, storage)


def verify(rules: Rules, allowed: Allowed, bits: int) -> Verdict:
    """Check exactly that the list allows these addresses and denies all others.

    Args:
        rules: (mask, value, allow) for each rule, in order.
        allowed: the allowed values: integers, ranges, and addresses and networks of `ipaddress`.
        bits: the width of an address, from 1 to 128. Above 32, every mask must be a prefix.

    Raises:
        ValueError: a value does not fit in `bits`, or `bits` or a mask is not as above.
        TypeError: a rule or a value has the wrong form.

    >>> from challenge import router
    >>> router.verify([(0xFE, 2, True), (0, 0, False)], [2], 8)
    Verdict(counterexample=3)
    """
    bits = check_bits(bits, most=IPV6_BITS)
    if bits > MAX_BITS:
        return Verdict(wrong_address(rules, allowed, bits))
    ranges, _ = _merged(allowed, bits)
    live = filter(None, (live_rule(rule, bits) for rule in rules))
    return Verdict(_module.check(live, ranges, bits, False)[0])


def admitted(rules: Rules, allowed: Allowed, bits: int) -> list[int]:
    """How many addresses each rule of a correct list lets in.

    Args:
        rules: (mask, value, allow) for each rule, in order.
        allowed: the allowed values: integers, ranges, IPv4Addresses and IPv4Networks.
        bits: the width of an address, from 1 to 32.

    Raises:
        ValueError: the list is not correct, or a value does not fit in `bits`.
        TypeError: a rule or a value has the wrong form.

    >>> from challenge import router
    >>> router.admitted([(0xFE, 2, True), (0xFF, 9, True), (0, 0, False)], [2, 3, 9], 8)
    [2, 1, 0]
    """
    bits = check_bits(bits)
    ranges, _ = _merged(allowed, bits)
    live = [live_rule(rule, bits) for rule in rules]
    counterexample, counts = _module.check(filter(None, live), ranges, bits, True)
    if counterexample is not None:
        raise ValueError(f"the list is wrong for the address {counterexample}")
    each = iter(counts)
    return [next(each) if rule else 0 for rule in live]


def mean_scanned(rules: Rules, allowed: Allowed, bits: int) -> float:
    """The mean number of rules read to let an allowed address in, the deciding one included.

    Args:
        rules: (mask, value, allow) for each rule, in order.
        allowed: the allowed values: integers, ranges, IPv4Addresses and IPv4Networks.
        bits: the width of an address, from 1 to 32.

    Raises:
        ValueError: the list is not correct, or a value does not fit in `bits`.
        TypeError: a rule or a value has the wrong form.

    >>> from challenge import router
    >>> router.mean_scanned([(0xFF, 2, True), (0xFF, 9, True), (0, 0, False)], [2, 9], 8)
    1.5
    """
    return mean_position(admitted(rules, allowed, bits))


def mean_position(counts: Sequence[int]) -> float:
    return sum(place * count for place, count in enumerate(counts, 1)) / max(sum(counts), 1)


def buddy_group(value: int, chunk: int) -> int:
    """The group under which the buddy method files a value.

    Args:
        value: at most 32 bits.
        chunk: the chunk size: 1, 2, 4 or 8 bits.

    Raises:
        ValueError: either is out of range.

    >>> from challenge import router
    >>> router.buddy_group(0b1101_1001_0001_0111, 4) == int("3213", 5)
    True
    """
    if operator.index(value) >> MAX_BITS:
        raise does_not_fit(operator.index(value), MAX_BITS)
    return _module.buddy_group(value, chunk)


def _merged(allowed: Allowed, bits: int) -> tuple[array[int], int]:
    """Sorted ranges that do not touch, and the number of aligned blocks in them."""
    ranges = pack_ranges(allowed, bits)
    count, blocks = _module.merge_ranges(ranges)
    del ranges[count:]
    return ranges, blocks
