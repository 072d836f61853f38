"""Rules and sets of addresses, as Python callers give and get them."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Iterable, Iterator
from ipaddress import (
    IPv4Address,
    IPv4Interface,
    IPv4Network,
    IPv6Address,
    IPv6Interface,
    IPv6Network,
)
from typing import NamedTuple, SupportsIndex

from challenge.router._api.spans import Span

MAX_BITS = 32
IPV6_BITS = 128
MAX_RANGES = 1 << 24
_TOO_MANY = f"there are more than {MAX_RANGES:,} separate values and ranges"

Addresses = SupportsIndex | range | IPv4Address | IPv4Network | IPv6Address | IPv6Network
Allowed = Iterable[Addresses]


class Rule(NamedTuple):
    """Decides an address if `address & mask == value` and no earlier rule has.

    >>> from challenge import router
    >>> mask, value, allow = router.Rule(0xBD, 0x01, True)
    >>> 0x43 & mask == value
    True
    """

    mask: int
    value: int
    allow: bool


Rule.__module__ = "challenge.router"


def check_bits(bits: SupportsIndex, name: str = "bits", most: int = MAX_BITS) -> int:
    if not 1 <= operator.index(bits) <= most:
        raise ValueError(f"{name} must be from 1 to {most}, not {bits}")
    return operator.index(bits)


def does_not_fit(value: int, bits: int) -> ValueError:
    shown = value if value.bit_length() <= 128 else f"a number of {value.bit_length()} bits"
    return ValueError(f"{shown} does not fit in {bits} bits: values go from 0 to {2**bits - 1}")


def pack_ranges(allowed: Allowed, bits: int) -> array[int]:
    """The set for the compiled module: words with a first address above a last one."""
    packed = array("Q")
    follower = -1
    for first, last in spans_in(allowed, bits):
        if first == follower:
            packed[-1] += last + 1 - first
        elif len(packed) < MAX_RANGES:
            packed.append(first << MAX_BITS | last)
        else:
            raise ValueError(_TOO_MANY)
        follower = last + 1
    return packed


def spans_in(allowed: Allowed, bits: int) -> Iterator[Span]:
    if isinstance(allowed, str):
        raise TypeError("allowed must hold values, not text; read text with router.parse")
    for item in [allowed] if isinstance(allowed, range | IPv4Network | IPv6Network) else allowed:
        if isinstance(item, int):
            first = last = item
        elif not isinstance(item, range):
            first, last = _span_of(item, bits)
        elif not item:
            continue
        elif item.step == 1:
            first, last = item.start, item.stop - 1
        elif item.step == -1:
            first, last = item.stop + 1, item.start
        elif item[MAX_RANGES:]:
            raise ValueError(_TOO_MANY)
        else:
            yield from spans_in(iter(item), bits)
            continue
        if first < 0 or last >> bits:
            raise does_not_fit(first if first < 0 else last, bits)
        yield first, last


def _span_of(item: object, bits: int) -> Span:
    if isinstance(item, IPv4Interface | IPv6Interface):
        raise TypeError(f"the interface {item} is ambiguous: give its .ip or its .network")
    if hasattr(item, "__index__"):
        return operator.index(item), operator.index(item)
    version = 6 if bits == IPV6_BITS else 4
    if isinstance(item, IPv4Network | IPv6Network) and item.version == version:
        first = int(item.network_address)
        return first, first | (1 << item.max_prefixlen - item.prefixlen) - 1
    if isinstance(item, IPv4Address | IPv6Address) and item.version == version:
        return int(item), int(item)
    raise TypeError(
        f"an allowed value of {bits} bits must be an int, a range, an IPv{version}Address or an "
        f"IPv{version}Network, not {type(item).__name__}"
    )


def live_rule(rule: Iterable[SupportsIndex], bits: int) -> Rule | None:
    """The rule as it acts on addresses of this width, or None if it can match none."""
    try:
        mask, value, allow = rule
    except (TypeError, ValueError):
        raise TypeError(f"a rule must be (mask, value, allow), not {rule!r:.80}") from None
    # The word "deny" is true, and must not become a rule that allows.
    if allow not in (False, True) and not hasattr(allow, "__index__"):
        raise TypeError(f"a rule's allow must be True or False, not {allow!r:.80}")
    mask, value = operator.index(mask), operator.index(value)
    if bits == MAX_BITS and -(2**31) <= value < 0:
        # As a 32-bit long holds it.
        value += 2**MAX_BITS
    mask &= 2**bits - 1
    return None if value & ~mask else Rule(mask, value, bool(allow))
