"""Reads the JSON in which cloud providers publish their addresses."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal

from challenge._core.messages import excerpt
from challenge.router._api.readers.entries import Contents

# Where the addresses are, by the keys on the way to them.
_PLACES = {
    "",  # a bare array
    "prefixes.ip_prefix",  # Amazon
    "ipv6_prefixes.ipv6_prefix",
    "prefixes.ipv4Prefix",  # Google
    "prefixes.ipv6Prefix",
    "values.properties.addressPrefixes",  # Microsoft
    "regions.cidrs.cidr",  # Oracle
    "result.ipv4_cidrs",  # Cloudflare
    "result.ipv6_cidrs",
    "addresses",  # Fastly
    "ipv6_addresses",
}
_ADDRESS = re.compile(r"[0-9]+(?:\.[0-9]+){3}|[0-9a-f:]*::[0-9a-f:]*(?:/|$)|(?:\w+:){7}", re.I)
_VERDICTS = {"action", "allow", "deny", "except", "exclude", "enabled", "effect", "policy"}


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\{\s*["}]|\[\s*["{\]])', text))


def read_json(text: str, bits: int) -> Contents:
    contents = Contents(bits)
    try:
        # As pairs, so that a key which comes twice loses nothing; and no number is too long.
        pairs = json.loads(text, object_pairs_hook=tuple, parse_int=Decimal)
        for place, value in _leaves(pairs, ""):
            _read_leaf(contents, place, value)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not any(contents.listed.values()):
        raise ValueError("the JSON has no address where a provider's list has them")
    return contents


def _leaves(value: object, place: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        for each in value:
            yield from _leaves(each, place)
    elif isinstance(value, tuple):
        for key, each in value:
            yield from _leaves(each, f"{place}.{key}" if place else key or '""')
    else:
        yield place, value


def _read_leaf(contents: Contents, place: str, value: object) -> None:
    is_address = isinstance(value, str) and _ADDRESS.match(value.strip())
    try:
        if place in _PLACES:
            if not is_address:
                raise ValueError(f"{excerpt(str(value))!r} is not an address")
            contents.add(str(value).strip())
        elif is_address or place.rpartition(".")[2].lower() in _VERDICTS:
            raise ValueError(
                f"cannot tell what {excerpt(str(value))!r} means here; "
                "pick out the addresses first, with jq for example"
            )
    except ValueError as error:
        raise ValueError(f"under {place[:80]!r}: {error}" if place else str(error)) from None
