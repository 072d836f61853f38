"""Reads the regional registries' statistics files (the RIR statistics exchange format).

    registry|country|type|start|value|date|status

The value of an IPv4 record is a count of addresses, and that of an IPv6 record a prefix length.
"""

from __future__ import annotations

import re
from ipaddress import IPv4Address

from challenge._core.messages import excerpt
from challenge._core.titles import title_length
from challenge.router._api.readers.entries import ADDRESS_LIKE, Contents
from challenge.router._api.readers.lines import may_be_entry
from challenge.router._api.spans import as_item

_RECORD = re.compile(r"^[ \t]*[a-z]+\|[a-z*]*\|(?:asn|ipv4|ipv6)\|", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(r"[0-9.]{1,5}\|[a-z]+\|[0-9]*\|([0-9]{1,9})\|.*", re.IGNORECASE)


def is_statistics(text: str) -> bool:
    return "|" in text and bool(_RECORD.search(text))


def read_statistics(text: str, bits: int) -> Contents:
    numbered = enumerate((line.partition("#")[0].strip() for line in text.split("\n")), 1)
    lines = [each for each in numbered if each[1]]
    start = title_length(
        (line for _, line in lines), lambda line: "|" in line or may_be_entry(line)
    )
    contents = Contents(bits, title=tuple(line for _, line in lines[:start]))
    announced = records = unassigned = 0
    for number, line in lines[start:]:
        fields = [field.strip().lower() for field in line.split("|")]
        if version := _VERSION.fullmatch(line):
            announced += int(version[1])
        elif fields[5:6] != ["summary"] or ADDRESS_LIKE.search(line):
            try:
                _read_record(contents, line, fields)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None
            records += 1
            unassigned += fields[2] != "asn" and fields[6] in ("available", "reserved")
    if records < announced:
        contents.notes.append(f"has {records:,} of the {announced:,} records that it announces")
    if unassigned:
        contents.notes.append(f"available or reserved blocks count like the others: {unassigned:,}")
    return contents


def _read_record(contents: Contents, line: str, fields: list[str]) -> None:
    if len(fields) < 7 or not _RECORD.match(line) or not re.fullmatch("[0-9]{1,10}", fields[4]):
        raise ValueError(
            f"cannot read {excerpt(line)!r} as registry|country|type|start|value|date|status"
        )
    kind, start, value = fields[2], fields[3], int(fields[4])
    if kind == "ipv4":
        first = int(IPv4Address(start))
        if not value or first + value > 1 << contents.bits:
            raise ValueError(f"{value} addresses from {start} are no block of {contents.bits} bits")
        contents.listed[4].append(as_item(first, first + value - 1))
    elif kind == "ipv6" and ":" in start and start[0] != "!":
        contents.add(f"{start}/{value}")
    elif kind == "ipv6" or ADDRESS_LIKE.search(start):
        raise ValueError(f"{excerpt(start)!r} is not of the type {kind}")
