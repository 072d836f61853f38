"""Reads a Cisco IOS access list, as configured or as `show access-lists` prints it.

The first match decides, in the order of the sequence numbers, and the rest is denied. A line that
tests anything but one address cannot be kept in a set of addresses, so it is refused.
"""

from __future__ import annotations

import heapq
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_network
from typing import Literal

from challenge._core.messages import printable
from challenge._core.titles import title_length
from challenge.router._api.readers.entries import Contents, Family
from challenge.router._api.readers.lines import may_be_entry
from challenge.router._api.spans import Span, as_item, union
from challenge.router._api.values import IPV6_BITS, MAX_BITS, Rule

MAX_RUNS = 1 << 21
"""Of consecutive addresses, in all the rules of a list."""

_BITS: dict[Family, int] = {4: MAX_BITS, 6: IPV6_BITS}
_START = re.compile(
    r"^[ \t]*(?:(?:ip(?:v6)? )?access-list|(?:standard ip|extended ip|ipv6) access list)[ \t]",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER = re.compile(
    r"(?P<no>no )?(?:ip access-list (?:standard |extended )?|(?:standard|extended) ip access list "
    r"|(?P<six>ipv6) access[- ]list )(?P<name>\S+)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?P<no>no )?access-list (?P<name>[0-9]+)(?: (?P<rest>.*))?", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?:(?:sequence )?(?P<before>[0-9]{1,10}) )?(?P<action>permit|deny) (?P<test>.*?)"
    r"(?P<log> log(?:-input)?)?(?: \([0-9]+ match(?:es)?\))?(?: sequence (?P<after>[0-9]{1,10}))?"
)
_IDLE = re.compile(
    r"[!#].*|(?:(?:sequence )?[0-9]+ )?remark\b.*|end|exit|conf(?:igure)? t(?:erminal)?"
    r"|[\w.-]+[#>] ?(?:sh.*)?|",
    re.IGNORECASE,
)
_ANY = (0, 0)


@dataclass
class _AccessList:
    name: str
    family: Family
    number: int
    """Of its first line."""
    rules: dict[int, Rule] = field(default_factory=dict)
    """By sequence number."""
    highest: int = 0
    runs: int = 0


def is_access_list(text: str) -> bool:
    return "access" in text.lower() and bool(_START.search(text))


def read_access_list(text: str) -> Contents:
    reader = _Reader()
    numbered = enumerate((" ".join(line.split()) for line in text.split("\n")), 1)
    lines = [each for each in numbered if not _IDLE.fullmatch(each[1])]
    start = title_length((line for _, line in lines), _is_configuration)
    reader.contents.title = tuple(line for _, line in lines[:start])
    for number, line in lines[start:]:
        try:
            reader.read_line(number, line)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    return reader.finish()


def _is_configuration(line: str) -> bool:
    return bool(re.search("access[- ]list|permit|deny", line, re.IGNORECASE)) or may_be_entry(line)


class _Reader:
    """Takes one list of each family."""

    def __init__(self) -> None:
        self.contents = Contents()
        self.lists: dict[Family, _AccessList] = {}
        self.current: _AccessList | None = None

    def read_line(self, number: int, line: str) -> None:
        if header := _HEADER.fullmatch(line):
            self._open(header, 6 if header["six"] else 4, number)
        elif numbered := _NUMBERED.fullmatch(line):
            self._open(numbered, 4, number)
            if not _IDLE.fullmatch(numbered["rest"] or ""):
                self._add(numbered["rest"], line)
        else:
            self._add(line, line)

    def finish(self) -> Contents:
        for family, found in self.lists.items():
            if not found.rules:
                raise ValueError(f"line {found.number}: the list {found.name!r} has no rule")
            rules = [found.rules[sequence] for sequence in sorted(found.rules)]
            rules.append(Rule(0, 0, False))
            del rules[next(place for place, rule in enumerate(rules, 1) if not rule.mask) :]
            permitted = union(_permitted(rules, _BITS[family]))
            self.contents.listed[family] = [as_item(*span) for span in permitted]
            if family == 4:
                self.contents.rules = rules
        return self.contents

    def _open(self, header: re.Match[str], family: Family, number: int) -> None:
        name, known = header["name"], self.lists.get(family)
        if header["no"]:
            if known:
                raise ValueError("`no` takes back lines above it; give the list as it stands")
            self.current = None
        elif known and known.name != name:
            raise ValueError(f"{name[:80]!r} is a second access list; give one at a time")
        else:
            self.current = self.lists.setdefault(family, _AccessList(name, family, number))

    def _add(self, statement: str, line: str) -> None:
        found, shown = self.current, repr(printable(line[:100]))
        parts = _STATEMENT.fullmatch(statement.lower())
        if not parts or not found:
            raise ValueError(f"{shown} is no rule of an IOS access list; give the list alone")
        source, destination = _read_test(parts["test"], found.family, shown)
        if source != _ANY or destination != _ANY:
            self._set_match("source" if source != _ANY else "destination", shown)
        sequence = int(parts["before"] or parts["after"] or found.highest + 10)
        if sequence in found.rules:
            raise ValueError(f"the sequence number {sequence} comes twice")
        rule = Rule(*max(source, destination), parts["action"] == "permit")
        found.rules[sequence], found.highest = rule, max(found.highest, sequence)
        found.runs += 1 << _gaps(rule.mask, _BITS[found.family]).bit_count()
        if found.runs > MAX_RUNS:
            raise ValueError(
                f"the wildcards make more than {MAX_RUNS:,} separate runs of addresses"
            )
        if parts["log"] and not self.contents.notes:
            self.contents.notes.append("`log` is not carried over to the new list")

    def _set_match(self, match: Literal["source", "destination"], shown: str) -> None:
        if self.contents.match not in (None, match):
            raise ValueError(
                f"{shown} tests the {match}, and lines above the {self.contents.match}"
            )
        self.contents.match = match


def _read_test(test: str, family: Family, shown: str) -> tuple[tuple[int, int], tuple[int, int]]:
    """The mask and value of the source, and of the destination."""
    words = test.replace(", wildcard bits", "").split()
    refusal = ValueError(
        f"{shown} tests more than one address, such as a protocol or a port, "
        "so the list cannot be shortened as a set of addresses"
    )
    if words[:1] == ["ip" if family == 4 else "ipv6"]:
        del words[0]
        ends = _take_address(words, family), _take_address(words, family)
    elif words and re.fullmatch(r"any|host|.*[.:].*", words[0]):
        if len(words) == 1 and words[0] != "any" and "/" not in words[0]:
            words.insert(0, "host")
        source = _take_address(words, family)
        ends = source, _take_address(words, family) if family == 6 else _ANY
    else:
        raise refusal
    if words or _ANY not in ends:
        raise refusal
    return ends


def _take_address(words: list[str], family: Family) -> tuple[int, int]:
    """Take `any`, a host, a prefix, or an address and its wildcard off the front."""
    every_bit = 2 ** _BITS[family] - 1
    if words[:1] == ["any"]:
        del words[0]
        return _ANY
    if words and "/" in words[0]:
        network = ip_network(words[0], strict=False)
        if network.version != family or not words.pop(0).partition("/")[2].isdigit():
            raise ValueError(f"expected an IPv{family} address and a prefix length")
        return int(network.netmask), int(network.network_address)
    if len(words) < 2:
        raise ValueError("an address or its wildcard is missing")
    first, second = words.pop(0), words.pop(0)
    if first == "host":
        return every_bit, int(IPv4Address(second) if family == 4 else IPv6Address(second))
    if family == 6 or "." not in first:
        raise ValueError(f"cannot read {first[:80]!r} as `any`, a host or a network")
    address, mask = int(IPv4Address(first)), int(IPv4Address(second)) ^ every_bit
    if address and mask and not (mask & mask + 1 or address & mask):
        raise ValueError(f"{second} is a netmask, as on an ASA or a PIX, and IOS takes a wildcard")
    # IOS clears the bits that the wildcard frees.
    return mask, address & mask


def _gaps(mask: int, bits: int) -> int:
    """The free bits above the lowest literal."""
    return ((1 << bits) - 1) & ~(mask | mask - 1)


def _runs(rule: Rule, rank: int, bits: int) -> Iterator[tuple[int, int, int]]:
    """(first address, rank, the address after the last), in order."""
    gaps, size, subset = _gaps(rule.mask, bits), rule.mask & -rule.mask or 1 << bits, 0
    for _ in range(1 << gaps.bit_count()):
        yield rule.value | subset, rank, (rule.value | subset) + size
        subset = subset - gaps & gaps


def _permitted(rules: list[Rule], bits: int) -> Iterator[Span]:
    """A sweep over the runs of a list with a catch-all. The open ones are a heap by rank."""
    runs = heapq.merge(*(_runs(rule, rank, bits) for rank, rule in enumerate(rules)))
    opened: list[tuple[int, int]] = []
    address = 0
    for start, rank, stop in itertools.chain(runs, [(1 << bits, 0, 0)]):
        while address < start:
            while opened[0][1] <= address:
                heapq.heappop(opened)
            end = min(start, opened[0][1])
            if rules[opened[0][0]].allow:
                yield address, end - 1
            address = end
        heapq.heappush(opened, (rank, stop))
