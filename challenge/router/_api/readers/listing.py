"""Tells the formats of address lists apart, and joins several lists into one set."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from challenge._core.messages import errors_from
from challenge.router._api.readers.cisco import is_access_list, read_access_list
from challenge.router._api.readers.entries import Contents, Family
from challenge.router._api.readers.exclusions import without
from challenge.router._api.readers.lines import read_lines
from challenge.router._api.readers.providers import is_json, read_json
from challenge.router._api.readers.registries import is_statistics, read_statistics
from challenge.router._api.readers.table import find_headings, read_table
from challenge.router._api.spans import Item, Span, as_item, complement, difference, spans_of, union
from challenge.router._api.values import IPV6_BITS, MAX_BITS, Rule, check_bits

_IPV4_MAPPED = 0xFFFF


@dataclass(frozen=True)
class Listing:
    """The addresses that some texts allow.

    >>> from challenge import router
    >>> listing = router.parse("10.0.0.0/8\\n::1")
    >>> listing.bits, listing.allowed6
    (32, [1])
    """

    __module__ = "challenge.router"

    allowed: list[int | range]
    """Numbers and IPv4 addresses."""
    bits: int
    """Their width."""
    title: tuple[str, ...] = ()
    """Lines above the data that were passed over."""
    allowed6: list[int | range] = field(default_factory=list)
    """IPv6 addresses."""
    match: Literal["source", "destination"] | None = field(default=None, repr=False)
    """Which address of a packet a Cisco list tested."""
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    """Its IPv4 rules with their catch-all, if it was the only text."""
    notes: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """What a user should be told about the texts."""


def parse(text: str, bits: int | None = None, *, deny: bool = False) -> Listing:
    """Read a list of addresses, a CSV table, a provider's JSON, RIR statistics or a Cisco list.

    Args:
        text: in any of these formats.
        bits: overrides a line `bits N` at the top. With neither, addresses have 32 bits.
        deny: the text lists what to block, so all other addresses of both families are allowed.

    Raises:
        ValueError: a line cannot be read. The message gives its number.

    >>> from challenge import router
    >>> router.parse("0x25  # one value", bits=8)
    Listing(allowed=[37], bits=8, title=(), allowed6=[])
    """
    contents = _read(text, bits, deny)
    return _joined([contents], contents.notes, deny)


def parse_all(texts: Mapping[str, str], bits: int | None = None, *, deny: bool = False) -> Listing:
    """Read several texts as one list. The exclusions of each apply to all.

    Args:
        texts: each under the name that messages give it, and in any format of `parse`.
        bits: as in `parse`.
        deny: as in `parse`.

    Raises:
        ValueError: a line cannot be read, or the texts differ in width or in the address tested.

    >>> from challenge import router
    >>> router.parse_all({"staff": "1-9", "leavers": "!3-9"}).allowed
    [range(1, 3)]
    """
    if not texts:
        raise ValueError("there is no text to read")
    found, notes = [], []
    for name, text in texts.items():
        with errors_from(name):
            found.append(contents := _read(text, bits, deny))
        notes += [f"{name}: {note}" for note in contents.notes]
        if not any([*contents.listed.values(), *contents.excluded.values()]):
            # A failed export leaves such a file, and its list would lock everyone out, or no one.
            outcome = f", so all are {'allowed' if deny else 'denied'}" if len(texts) == 1 else ""
            notes.append(f"{name} has no address{outcome}")
    with errors_from(", ".join(texts)):
        return _joined(found, notes, deny)


def _read(text: str, bits: int | None, deny: bool) -> Contents:
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, not {type(text).__name__}")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    width = MAX_BITS if bits is None else check_bits(bits)
    if is_json(text):
        contents = read_json(text, width)
    elif is_access_list(text):
        if deny or width != MAX_BITS:
            raise ValueError(
                "a Cisco list says itself what it denies, on 32 bits: give it as it is"
            )
        contents = read_access_list(text)
    elif is_statistics(text):
        contents = read_statistics(text, width)
    elif headings := find_headings(text):
        contents = read_table(text, headings, width, deny)
    else:
        contents = read_lines(text, None if bits is None else width, deny)
    contents.notes += [f"passed over the title {line[:80]!r}" for line in contents.title]
    starts = (each if isinstance(each, int) else each.start for each in contents.listed[6])
    if any(start >> MAX_BITS == _IPV4_MAPPED for start in starts):
        contents.notes.append("::ffff:a.b.c.d counts as IPv6, and matches no IPv4 packet")
    return contents


def _joined(found: list[Contents], notes: list[str], deny: bool) -> Listing:
    widths = {each.bits for each in found if each.listed[4] or each.excluded[4]} or {found[0].bits}
    if len(widths) > 1:
        raise ValueError(f"the lists have {min(widths)} and {max(widths)} bits; say which is meant")
    matches = {each.match for each in found if each.match}
    if len(matches) > 1:
        raise ValueError("one list tests the source, and another the destination")
    bits = widths.pop()
    return Listing(
        _allowed(found, 4, bits, deny),
        bits,
        tuple(line for each in found for line in each.title),
        _allowed(found, 6, IPV6_BITS, deny),
        matches.pop() if matches else None,
        tuple(found[0].rules) if len(found) == 1 else (),
        tuple(notes),
    )


def _allowed(found: list[Contents], family: Family, bits: int, deny: bool) -> list[Item]:
    listed = [item for each in found for item in each.listed[family]]
    excluded = any(each.excluded[family] for each in found)
    if excluded and not listed:
        everything = "::/0" if family == 6 else f"0-{2**bits - 1}"
        raise ValueError(
            f"there are only exclusions{' for IPv6' * (family == 6)}; "
            f"to {'deny' if deny else 'allow'} all else, add {everything}"
        )
    spans = union(_not_excluded(found, family, bits)) if excluded else spans_of(listed)
    if deny:
        spans = complement(spans, bits)
    return [as_item(*span) for span in spans] if excluded or deny else listed


def _not_excluded(found: list[Contents], family: Family, bits: int) -> Iterator[Span]:
    """Only the text that has an exclusion can make an exception to it."""
    excluding = [each for each in found if each.excluded[family]]
    plain = (item for each in found if not each.excluded[family] for item in each.listed[family])

    def holes(but: Contents | None) -> Iterator[Span]:
        return spans_of(
            item for each in excluding if each is not but for item in each.excluded[family]
        )

    yield from difference(spans_of(plain), holes(None), bits)
    for each in excluding:
        left = without(spans_of(each.listed[family]), spans_of(each.excluded[family]))
        yield from difference(left, holes(each), bits)
