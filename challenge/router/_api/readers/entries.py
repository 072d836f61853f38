"""Reads one entry: a number, an address of either family, a range or a block."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Interface, IPv6Address
from typing import Literal

from challenge.router import _module
from challenge.router._api.spans import Item, as_item
from challenge.router._api.values import IPV6_BITS, MAX_BITS, Rule

Family = Literal[4, 6]
Entry = tuple[Family, Item]

ADDRESS_LIKE = re.compile(r"[0-9]\.[0-9]+\.[0-9]|::|(?::[0-9a-f]+){7}", re.IGNORECASE)

_LONGEST_ENTRY = 200
_RANGE = re.compile(r"((?:[0-9]|[0-9a-fA-F]*:)\S*?)\s*(?:-|–|\.\.)\s*(\S+)")
_NUMBER = re.compile(r"([0-9]+)|0x([0-9a-f]+)|0b([01]+)", re.IGNORECASE)
_DOTTED = re.compile(r"[0-9]+(?:\.[0-9]+){3}")
_COLONS = re.compile(r"[0-9a-fA-F]*(?::[0-9a-fA-F.]*){2,}")
_FORMS = "37, 0x25, 10-20, 10.0.0.1, 10.0.0.0/8 or 2001:db8::/32"


def _by_family() -> dict[Family, list[Item]]:
    return {4: [], 6: []}


@dataclass
class Contents:
    """What a reader found in one text. Plain numbers count as family 4."""

    bits: int = MAX_BITS
    listed: dict[Family, list[Item]] = field(default_factory=_by_family)
    excluded: dict[Family, list[Item]] = field(default_factory=_by_family)
    title: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    match: Literal["source", "destination"] | None = None
    rules: list[Rule] = field(default_factory=list)

    def add(self, text: str) -> None:
        """An entry, or after ! an exclusion."""
        if text[:1] == "!":
            family, item = read_entry(text[1:].strip(), self.bits, text)
            self.excluded[family].append(item)
        elif self.bits < MAX_BITS or not _module.take_plain(text, self.listed[4], self.listed[6]):
            family, item = read_entry(text, self.bits, text)
            self.listed[family].append(item)


def read_entry(text: str, bits: int, entry: str) -> Entry:
    """`entry` is the text with its sign, for messages."""
    if len(entry) > _LONGEST_ENTRY:
        raise ValueError(f"longer than {_LONGEST_ENTRY} characters; put one value on each line")
    if ";" in text:
        raise ValueError(
            f"cannot read {entry!r}: a line holds one value; "
            "start an exclusion with ! on a line of its own, and a comment with #"
        )
    if "/" in text:
        first, last = _read_block(text, bits, entry)
    elif ends := _RANGE.fullmatch(text):
        first, last = _read_value(ends[1], entry), _read_value(ends[2], entry)
        if _address_bits(ends[1]) != _address_bits(ends[2]):
            raise ValueError(
                f"the range {entry} has an address at one end only, or one of each family; "
                "write out both"
            )
        if first > last:
            raise ValueError(f"the range {entry} ends before it starts")
    else:
        first = last = _read_value(text, entry)
    if ":" not in text and last >> bits:
        raise ValueError(f"{entry} does not fit in {bits} bits")
    return 6 if ":" in text else 4, as_item(first, last)


def _address_bits(word: str) -> int | None:
    return IPV6_BITS if ":" in word else MAX_BITS if "." in word else None


def _read_value(word: str, entry: str) -> int:
    if number := _NUMBER.fullmatch(word):
        return int(word, 10 if number[1] else 0)
    if _DOTTED.fullmatch(word):
        return int(IPv4Address(word))
    if _COLONS.fullmatch(word):
        return int(IPv6Address(word))
    if entry[:1] == "!":
        raise ValueError(
            f"cannot read the exclusion {entry!r}; if it is a comment, start it with #"
        )
    raise ValueError(f"cannot read {entry!r}: a line holds one value, such as {_FORMS}")


def _read_block(text: str, bits: int, entry: str) -> tuple[int, int]:
    base, _, length = (part.strip() for part in text.partition("/"))
    first, number = _read_value(base, entry), _read_value(length, entry)
    width = _address_bits(base) or bits
    if ":" in text and _address_bits(length):
        raise ValueError(f"{entry} needs a prefix length after the /")
    if "." in length:
        network = IPv4Interface((first, length)).network
        # ipaddress also takes a wildcard mask, but 0.0.0.0 means opposite things as the two.
        if int(network.netmask) != number:
            raise ValueError(f"{length} is not a netmask")
        free = int(network.hostmask)
    elif number <= width:
        free = 2 ** (width - number) - 1
    else:
        raise ValueError(f"the prefix length of {entry} is above {width}")
    if first & free:
        kind = IPv6Address if ":" in base else IPv4Address if "." in base else int
        raise ValueError(
            f"{entry} has bits set beyond its prefix; the block starts at {kind(first & ~free)}"
        )
    return first, first | free
