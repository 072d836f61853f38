"""`challenge router`: a short list of rules for the addresses in some files."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from challenge._cli._output import output_format, refuse_to_overwrite, warn
from challenge._core.binding.calls import check_seconds
from challenge._core.messages import errors_from
from challenge.records._text import decode, read_bytes, source_name, write_text
from challenge.router import (
    Listing,
    Rule,
    admitted,
    minimize,
    parse_all,
    shortest_prefixes,
    to_cidr,
    to_cisco,
    to_nftables,
    to_nftset,
    verify,
)
from challenge.router._api.engine import METHODS
from challenge.router._api.export import to_json, to_table, to_table6
from challenge.router._api.firewalls import HOOKS, MATCHES, check_firewall_options, default_name
from challenge.router._api.prefixes import counted_prefixes
from challenge.router._api.spans import Item, as_item, blocks_of, complement, spans_of
from challenge.router._api.values import IPV6_BITS, MAX_BITS, check_bits

HELP = "find a short list of rules that allows, or blocks, just some addresses"
_FORMATS = ("table", "json", "cisco", "nftables", "cidr", "nftset")
_BY_SUFFIX = {
    ".txt": "table",
    ".json": "json",
    ".acl": "cisco",
    ".cisco": "cisco",
    ".nft": "nftables",
    ".cidr": "cidr",
}
_CONFIGURATION = (".cfg", ".conf", ".rules")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Read addresses, and write a verified list of rules in which the first match decides. "
        "A file has one entry to a line (37, 10-20, 10.0.0.0/8 or 2001:db8::/32; !10.1.0.0/16 "
        "excludes), or is a CSV table, a cloud provider's JSON, a registry's statistics or a "
        "Cisco access list."
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="the addresses, or - for standard input")
    add("--deny", action="store_true", help="the files list what to block; all else is allowed")
    add("--prefixes", action="store_true", help="no wildcard masks: the shortest list of prefixes")
    add("--bits", type=int, metavar="N", help="1 to 32; default: the file's `bits N`, or 32")
    add("--method", choices=METHODS, default="best", help="default: best")
    add("--seconds", type=float, help="CPU time to spend; default: as much as pays")
    add("--seed", type=int, default=0, metavar="N", help="other seeds give other lists")
    add("--max-rules", type=int, metavar="N", help="fail if the list is longer")
    add("--format", choices=_FORMATS, help="default: as the suffix of --out says, or table")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    add("-o", "--out", default="-", metavar="FILE", help="default: standard output")
    add("--name", help="of the access list or chain; default: allowed, or with --deny blocked")
    add("--match", choices=MATCHES, help="which address; default: as a Cisco input, or source")
    add("--hook", choices=HOOKS, help="nftables and nftset: filter the packets at this hook")


def run(arguments: argparse.Namespace) -> int:
    _settle_options(arguments)
    listing = _read(arguments)
    arguments.match = arguments.match or listing.match or "source"
    notes = listing.notes
    write = _as_sets if arguments.format in ("cidr", "nftset") else _as_rules
    with errors_from(", ".join(map(source_name, arguments.files))):
        text = write(listing, arguments)
    if listing.allowed6 and not listing.allowed and not arguments.deny:
        notes += ("no IPv4 address is listed, so all of IPv4 is denied",)
    del listing  # A million entries and two copies of their text need not be held at once.
    write_text(arguments.out, text)
    for note in notes:
        warn(note)
    return 0


def _settle_options(arguments: argparse.Namespace) -> None:
    """Refuse what is wrong before any file is read."""
    check_seconds(arguments.seconds)
    if arguments.name is None:
        arguments.name = default_name(arguments.deny)
    check_firewall_options(arguments.name, arguments.match or "source")
    if arguments.bits is not None:
        check_bits(arguments.bits, "--bits")
    refuse_to_overwrite(arguments.out, arguments.files)
    arguments.format = _format_for(arguments.out, arguments.format)
    if arguments.hook and arguments.format not in ("nftables", "nftset"):
        raise ValueError("--hook is only for --format nftables and nftset")
    if arguments.prefixes and arguments.method == "buddy":
        raise ValueError("--method buddy makes wildcard masks, which --prefixes rules out")


def _format_for(out: str, asked: str | None) -> str:
    suffix = Path(out).suffix.lower()
    if suffix in _CONFIGURATION and asked is None:
        raise ValueError(f"{out}: {suffix} does not say which firewall; give --format")
    if (suffix, asked) == (".nft", "nftset"):
        return "nftset"
    return output_format(out, asked, _BY_SUFFIX) or "table"


def _read(arguments: argparse.Namespace) -> Listing:
    texts = {}
    for path in dict.fromkeys(arguments.files):
        data = read_bytes(path)
        with errors_from(source_name(path)):
            texts[source_name(path)] = decode(data)
    listing = parse_all(texts, arguments.bits, deny=arguments.deny)
    if arguments.deny and listing.bits < MAX_BITS and arguments.format not in ("table", "json"):
        # A firewall sees 32 bits, and a block list must let the wider addresses through.
        wider = range(2**listing.bits, 2**MAX_BITS)
        return replace(listing, allowed=[*listing.allowed, wider], bits=MAX_BITS)
    return listing


def _as_sets(listing: Listing, arguments: argparse.Namespace) -> str:
    """These formats hold what the files list: under --deny, the blocked addresses."""
    families = (listing.allowed, MAX_BITS), (listing.allowed6, IPV6_BITS)
    listed = [_inverted(*family) if arguments.deny else family[0] for family in families]
    if arguments.max_rules is not None:
        blocks = (blocks_of(spans_of(items), IPV6_BITS) for items in listed)
        _check_length(sum(1 for each in blocks for _ in each), arguments.max_rules)
    if arguments.format == "cidr":
        return to_cidr(*listed)
    return to_nftset(*listed, **_nft_options(arguments))


def _inverted(items: list[Item], bits: int) -> list[Item]:
    return [as_item(*span) for span in complement(spans_of(items), bits)]


def _as_rules(listing: Listing, arguments: argparse.Namespace) -> str:
    bits = listing.bits
    counts: Sequence[int] | None = None
    if arguments.prefixes:
        rules, counts = counted_prefixes(listing.allowed, bits)
    else:
        rules = _shortened(listing, arguments)
    rules6 = shortest_prefixes(listing.allowed6, IPV6_BITS)
    has_ipv6 = rules6 != [(0, 0, arguments.deny)]
    _check_length(len(rules) + len(rules6) * has_ipv6, arguments.max_rules)
    if arguments.format == "cisco":
        options = {"name": arguments.name, "match": arguments.match}
        return to_cisco(rules, bits, rules6=rules6 if has_ipv6 else None, **options)
    if arguments.format == "nftables":
        return to_nftables(rules, bits, rules6=rules6, **_nft_options(arguments))
    counts = counts or admitted(rules, listing.allowed, bits)
    if arguments.format == "json":
        method = "prefixes" if arguments.prefixes else arguments.method
        return to_json(rules, bits, counts, rules6, method)
    table = to_table(rules, bits, counts)
    return f"{table}\n{to_table6(rules6)}" if has_ipv6 else table


def _shortened(listing: Listing, arguments: argparse.Namespace) -> list[Rule]:
    rules = minimize(
        listing.allowed,
        listing.bits,
        method=arguments.method,
        seconds=arguments.seconds,
        seed=arguments.seed,
    )
    # The search starts afresh, so a Cisco list that was written with care may beat it.
    is_shorter = arguments.method == "best" and 0 < len(listing.rules) < len(rules)
    if is_shorter and verify(listing.rules, listing.allowed, listing.bits):
        return list(listing.rules)
    return rules


def _check_length(length: int, most: int | None) -> None:
    if most is not None and length > most:
        raise ValueError(f"--max-rules is {most}, but the list found has {length} rules")


def _nft_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {key: getattr(arguments, key) for key in ("deny", "name", "match", "hook")}
