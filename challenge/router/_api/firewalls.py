"""Writes a list of rules for Cisco IOS and for nftables. Loading it replaces the last one."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import Literal

from challenge.router._api.engine import Rules
from challenge.router._api.export import cidr_blocks, format_address, join_lines
from challenge.router._api.prefixes import prefixes_in
from challenge.router._api.values import IPV6_BITS, MAX_BITS, Allowed, Rule, check_bits, live_rule

MATCHES = ("source", "destination")
HOOKS = ("prerouting", "input", "forward", "output", "postrouting")
DEFAULT_NAME = "allowed"

_ALL_BITS = 2**MAX_BITS - 1
_FAMILIES = ("ip", "ip6")
_ELEMENTS_PER_LINE = 256
_NEIGHBOUR_DISCOVERY = (
    "nd-router-solicit, nd-router-advert, nd-neighbor-solicit, nd-neighbor-advert"
)
_MULTICAST_LISTENERS = "mld-listener-query, mld-listener-report, mld2-listener-report"


def to_cisco(
    rules: Rules,
    bits: int,
    *,
    rules6: Rules | None = None,
    name: str = DEFAULT_NAME,
    match: Literal["source", "destination"] = "source",
) -> str:
    """IOS commands that replace a named extended access list, with wildcard masks.

    Args:
        rules: (mask, value, allow) for each rule, in order.
        bits: the width of an address, from 1 to 32. Wider addresses are denied.
        rules6: prefixes of 128 bits, for a second list, `ipv6 access-list NAME_v6`.
        name: of the access list: a letter, then letters, digits, hyphens and underscores.
        match: which address of a packet is tested, "source" or "destination".

    Raises:
        ValueError: `bits`, `name` or `match` is not one of these, or an IPv6 mask is no prefix.

    >>> from challenge import router
    >>> print(router.to_cisco([(0xFF000000, 0x0A000000, True), (0, 0, False)], 32), end="")
    no ip access-list extended allowed
    ip access-list extended allowed
     permit ip 10.0.0.0 0.255.255.255 any
     deny ip any any
    """
    check_firewall_options(name, match)
    return join_lines(_cisco_lines(rules, bits, rules6, name, match))


def to_nftables(
    rules: Rules,
    bits: int,
    *,
    rules6: Rules | None = None,
    deny: bool = False,
    name: str | None = None,
    match: Literal["source", "destination"] = "source",
    hook: str | None = None,
) -> str:
    """A script for `nft -f` that replaces the list of this name, whatever hook that had.

    Args:
        rules: (mask, value, allow) for each rule, in order.
        bits: the width of an address, from 1 to 32. Wider addresses are denied.
        rules6: prefixes of 128 bits. By default IPv6 is denied, or in a block list allowed.
        deny: it is a block list, which leaves what it allows to the firewall's other rules.
        name: the chain is NAME_rules: a letter, then letters, digits, hyphens and underscores.
            By default "allowed", or "blocked" for a block list.
        match: which address of a packet is tested, "source" or "destination".
        hook: where to filter both IPv4 and IPv6, such as "input". Without one, the list is a
            chain to jump to.

    Raises:
        ValueError: `bits`, `name`, `match` or `hook` is not one of these, or an IPv6 mask is
            no prefix.

    >>> from challenge import router
    >>> router.to_nftables([(0xFFFFFFFF, 0x0A000001, True)], 32).splitlines()[-2]
    'add rule ip challenge allowed_rules ip saddr 10.0.0.1 accept'
    """
    script = _Script(name, match, hook, deny)
    return join_lines(script.with_rules(rules, bits, [(0, 0, deny)] if rules6 is None else rules6))


def to_nftset(
    listed: Allowed,
    listed6: Allowed = (),
    *,
    deny: bool = False,
    name: str | None = None,
    match: Literal["source", "destination"] = "source",
    hook: str | None = None,
) -> str:
    """As `to_nftables`, but the chain looks a packet up in a set, NAME_v4 or NAME_v6.

    Args:
        listed: the IPv4 addresses: integers, ranges, IPv4Addresses and IPv4Networks.
        listed6: the IPv6 addresses, in the like forms.
        deny: they are blocked, and all others are left to the firewall's other rules.
        name: as in `to_nftables`.
        match: as in `to_nftables`.
        hook: as in `to_nftables`.

    Raises:
        ValueError: an address is out of range, or an option is not as in `to_nftables`.
        TypeError: an address has the wrong form, or is of the other family.

    >>> from challenge import router
    >>> router.to_nftset([range(256, 512)]).splitlines()[-3]
    'add element ip challenge allowed_v4 { 0.0.1.0/24 }'
    """
    return join_lines(_Script(name, match, hook, deny).with_sets(listed, listed6))


def _cisco_lines(
    rules: Rules, bits: int, rules6: Rules | None, name: str, match: str
) -> Iterator[str]:
    def line(allow: bool, protocol: str, addresses: str) -> str:
        ends = f"{addresses} any" if match == "source" else f"any {addresses}"
        return f" {'permit' if allow else 'deny'} {protocol} {ends}"

    # IOS appends to a list that exists.
    yield from (f"no ip access-list extended {name}", f"ip access-list extended {name}")
    for mask, value, allow in _for_ipv4(rules, bits):
        address = format_address(value, MAX_BITS)
        if mask == _ALL_BITS:
            yield line(allow, "ip", f"host {address}")
        else:
            wildcard = format_address(mask ^ _ALL_BITS, MAX_BITS)
            yield line(allow, "ip", f"{address} {wildcard}" if mask else "any")
    if rules6 is None:
        return
    # The two families may not share a name.
    yield from (f"no ipv6 access-list {name}_v6", f"ipv6 access-list {name}_v6")
    for place, (network, allow) in enumerate(_for_ipv6(rules6)):
        # The implicit denial spares neighbour discovery, but an empty list has none.
        if network or allow or not place:
            yield line(allow, "ipv6", network or "any")


class _Script:
    """The lines of an nftables script. IPv6 comes first, as the last rule of IPv4 catches all."""

    def __init__(self, name: str | None, match: str, hook: str | None, deny: bool) -> None:
        self.name = default_name(deny) if name is None else name
        check_firewall_options(self.name, match, hook)
        self.match, self.hook, self.deny = match, hook, deny
        self.field = "saddr" if match == "source" else "daddr"
        # If a block list accepted, the rules after the jump to it would never be reached.
        self.verdicts = ("drop", "return" if deny and not hook else "accept")

    def with_rules(self, rules: Rules, bits: int, rules6: Rules) -> Iterator[str]:
        yield from self._empty_chains()
        for network, allow in _for_ipv6(rules6):
            yield self._rule("ip6", network, allow)
        for mask, value, allow in _for_ipv4(rules, bits):
            masked = "" if mask == _ALL_BITS else f"& {format_address(mask, MAX_BITS)} == "
            yield self._rule("ip", masked + format_address(value, MAX_BITS) if mask else "", allow)

    def with_sets(self, listed: Allowed, listed6: Allowed) -> Iterator[str]:
        yield from self._empty_chains()
        for family, version, bits, addresses in (
            ("ip6", 6, IPV6_BITS, listed6),
            ("ip", 4, MAX_BITS, listed),
        ):
            name = f"{self.name}_v{version}"
            target = f"{self._table(family)} {name}"
            yield f"add set {target} {{ type ipv{version}_addr; flags interval; }}"
            yield f"flush set {target}"
            blocks = cidr_blocks(addresses, bits)
            while elements := ", ".join(itertools.islice(blocks, _ELEMENTS_PER_LINE)):
                yield f"add element {target} {{ {elements} }}"
            yield self._rule(family, f"@{name}", not self.deny)
            yield self._rule(family, "", self.deny)

    def _table(self, family: str) -> str:
        return f"{'inet' if self.hook else family} challenge"

    def _rule(self, family: str, addresses: str, allow: bool) -> str:
        test = f"{family} {self.field} {addresses} " if addresses else ""
        if self.hook and family == "ip6" and not addresses:
            test = "meta nfproto ipv6 "
        return f"add rule {self._table(family)} {self.name}_rules {test}{self.verdicts[allow]}"

    def _empty_chains(self) -> Iterator[str]:
        yield from (f"add table {family} challenge" for family in (*_FAMILIES, "inet"))
        # The suffix keeps a name such as `input` from being read as a keyword.
        *plain, hooked = (f"{each} challenge {self.name}_rules" for each in (*_FAMILIES, "inet"))
        yield from _remove(hooked)
        for chain in plain:
            # Without a hook it is only emptied, as the user's own chains may jump to it.
            yield from (
                _remove(chain) if self.hook else (f"add chain {chain}", f"flush chain {chain}")
            )
        if self.hook:
            yield f"add chain {hooked} {{ type filter hook {self.hook} priority filter; }}"
            if not self.deny:
                yield from _lock(hooked, self.hook, self.match)
            yield from (f"add rule {hooked} {each}" for each in _always_accepted(self.hook))


def default_name(deny: bool) -> str:
    """They differ, so that loading a block list does not replace an allow list."""
    return "blocked" if deny else DEFAULT_NAME


def check_firewall_options(name: str, match: str, hook: str | None = None) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name):
        raise ValueError(
            f"the name {name!r} must start with a letter, and have at most 64 letters, digits, "
            "hyphens and underscores"
        )
    if match not in MATCHES:
        raise ValueError(f"match must be 'source' or 'destination', not {match!r}")
    if hook is not None and hook not in HOOKS:
        raise ValueError(f"hook must be one of {', '.join(HOOKS)}, not {hook!r}")


def _remove(chain: str) -> list[str]:
    """Deleting what does not exist is an error, so it is added first."""
    return [f"{verb} chain {chain}" for verb in ("add", "flush", "delete")]


def _lock(chain: str, hook: str, match: str) -> list[str]:
    """Fail if another allow list tests the same address at this hook.

    A packet must pass every chain of a hook, so two lists would allow only what they share. Each
    list therefore jumps to an empty chain, its lock, which cannot be deleted while that holds.
    nft quotes the line that fails, comment and all, and loads nothing.
    """
    lock = f"{hook}_{match}_lock"
    return [
        f"add chain inet challenge {lock}",
        f"delete chain inet challenge {lock}  # busy if a list of another name has this hook: "
        "join the two lists",
        f"add chain inet challenge {lock}",
        f"add rule {chain} jump {lock}",
    ]


def _always_accepted(hook: str) -> list[str]:
    """What a host needs to work, whoever is on the list."""
    # Not `ct state established`: an address that leaves the list must lose its connections too.
    tests = ["ct direction reply", "ct state related"]
    if hook != "forward":
        inbound = hook in ("prerouting", "input")
        tests += [
            "iif lo" if inbound else "oif lo",
            # IPv6 keeps its addresses and finds its neighbours through packets that ct ignores.
            f"icmpv6 type {{ {_NEIGHBOUR_DISCOVERY} }} ip6 hoplimit 255",
            f"icmpv6 type {{ {_MULTICAST_LISTENERS} }} ip6 daddr ff02::/16",
            f"ip6 saddr fe80::/10 udp dport {546 if inbound else 547}",  # DHCPv6
        ]
    return [f"{test} accept" for test in tests]


def _for_ipv4(rules: Rules, bits: int) -> Iterator[Rule]:
    """The list on 32 bits. It denies every address that is too wide for `bits`."""
    bits = check_bits(bits)
    higher = _ALL_BITS ^ 2**bits - 1
    for mask, value, allow in filter(None, (live_rule(rule, bits) for rule in rules)):
        if not mask and not (allow and higher):
            yield Rule(0, 0, allow)
            return
        yield Rule(mask | higher, value, allow)
    yield Rule(0, 0, False)


def _for_ipv6(rules: Rules) -> Iterator[tuple[str, bool]]:
    """Each rule's network and action, up to the catch-all, whose network is empty."""
    for first, free, allow in prefixes_in(rules, IPV6_BITS):
        if free == IPV6_BITS:
            yield "", allow
            return
        yield f"{format_address(first, IPV6_BITS)}/{IPV6_BITS - free}", allow
    yield "", False
