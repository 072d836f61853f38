"""Writes a list of rules, or a set of addresses, for people and programs."""

from __future__ import annotations

import functools
import itertools
import json
import socket
from collections.abc import Iterable, Iterator, Sequence

from challenge.router._api.engine import mean_position
from challenge.router._api.spans import blocks_of
from challenge.router._api.values import IPV6_BITS, MAX_BITS, Allowed, Rule, spans_in


def to_cidr(listed: Allowed, listed6: Allowed = ()) -> str:
    """The fewest CIDR blocks that hold just these addresses, one to a line, in order.

    Args:
        listed: the IPv4 addresses: integers, ranges, IPv4Addresses and IPv4Networks.
        listed6: the IPv6 addresses, in the like forms.

    Raises:
        ValueError: an address is out of range.
        TypeError: an address has the wrong form, or is of the other family.

    >>> from challenge import router
    >>> router.to_cidr([range(0, 3), 3, 4], [1]).split()
    ['0.0.0.0/30', '0.0.0.4/32', '::1/128']
    """
    return join_lines(
        itertools.chain(cidr_blocks(listed, MAX_BITS), cidr_blocks(listed6, IPV6_BITS))
    )


def cidr_blocks(addresses: Allowed, bits: int) -> Iterator[str]:
    for first, length in blocks_of(spans_in(addresses, bits), bits):
        yield f"{format_address(first, bits)}/{length}"


def format_address(value: int, bits: int) -> str:
    """As `ipaddress` would, which is several times slower."""
    family = socket.AF_INET6 if bits == IPV6_BITS else socket.AF_INET
    return socket.inet_ntop(family, value.to_bytes(bits // 8, "big"))


def to_table(rules: Sequence[Rule], bits: int, counts: Sequence[int]) -> str:
    return join_lines(_table_lines(rules, bits, counts))


def to_table6(rules: Sequence[Rule]) -> str:
    width = max(len("rule"), len(str(len(rules))))
    rows = (
        f"{str(number).rjust(width)}  {'allow ' if rule.allow else 'deny  '}  {_network6(rule)}"
        for number, rule in enumerate(rules, 1)
    )
    summary = f"{_plural(len(rules), 'rule')} for IPv6, the shortest list of prefixes"
    return join_lines(itertools.chain([f"{'rule':>{width}}  action  network"], rows, [summary]))


def to_json(
    rules: Sequence[Rule], bits: int, counts: Sequence[int], rules6: Sequence[Rule], method: str
) -> str:
    """The rules are written directly: a million dictionaries would take most of a gigabyte."""
    head = {
        "format": 1,
        "bits": bits,
        "method": method,
        "allowed": sum(counts),
        "mean_scanned": mean_position(counts),
    }
    truth = ("false", "true")
    objects = (
        f'{{"mask": {mask}, "value": {value}, "allow": {truth[allow]}, "admits": {count}}}'
        for (mask, value, allow), count in zip(rules, counts, strict=True)
    )
    objects6 = (
        f'{{"network": "{_network6(each)}", "allow": {truth[each.allow]}}}' for each in rules6
    )
    return (
        f'{json.dumps(head)[:-1]}, "rules": [{_join(", ", objects)}], '
        f'"rules6": [{_join(", ", objects6)}]}}\n'
    )


def join_lines(lines: Iterable[str]) -> str:
    return _join("\n", itertools.chain(lines, [""]))


def _join(separator: str, parts: Iterator[str]) -> str:
    """A batch at a time, as a million short strings take twice the room of their text."""
    batches = iter(lambda: list(itertools.islice(parts, 4096)), [])
    return separator.join(map(separator.join, batches))


def _table_lines(rules: Sequence[Rule], bits: int, counts: Sequence[int]) -> Iterator[str]:
    digits = (bits + 3) // 4
    headings = ("rule", "mask", "value", "pattern", "action", "admits")
    widths = (len(str(len(rules))), digits + 2, digits + 2, bits, 0, len(str(max(counts))))
    layout = "  ".join(
        f"%{side}{max(len(heading), width)}s"
        for side, heading, width in zip(("", "-", "-", "-", "-", ""), headings, widths, strict=True)
    )
    in_hex, above = f"0x%0{digits}X", 1 << bits

    @functools.lru_cache(256)
    def of_mask(mask: int) -> tuple[str, int, str]:
        """Its text, and the length and the tail of the pattern if it is a prefix."""
        length = mask.bit_count()
        is_prefix = mask == above - (above >> length)
        return in_hex % mask, length if is_prefix else -1, "-" * (bits - length)

    yield layout % headings
    for number, (mask, value, allow), count in zip(itertools.count(1), rules, counts):
        shown, length, tail = of_mask(mask)
        pattern = (
            bin(above | value)[3 : 3 + length] + tail
            if length >= 0
            else _pattern(mask, value, bits)
        )
        if allow:
            yield layout % (number, shown, in_hex % value, pattern, "allow", count)
        else:
            yield (layout % (number, shown, in_hex % value, pattern, "deny", "")).rstrip()
    yield (
        f"{_plural(len(rules), 'rule')} for {_plural(sum(counts), 'allowed value')} of "
        f"{_plural(bits, 'bit')}; mean rules scanned: {mean_position(counts):.2f}"
    )


def _pattern(mask: int, value: int, bits: int) -> str:
    pairs = zip(f"{mask:0{bits}b}", f"{value:0{bits}b}", strict=True)
    return "".join(digit if fixed == "1" else "-" for fixed, digit in pairs)


def _network6(rule: Rule) -> str:
    return f"{format_address(rule.value, IPV6_BITS)}/{rule.mask.bit_count()}"


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
