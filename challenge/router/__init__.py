"""Router Rules, as MacTech's Programmer's Challenge set it in November 1996."""

from challenge.router import _module
from challenge.router._api.engine import (
    Verdict,
    admitted,
    buddy_group,
    mean_scanned,
    minimize,
    verify,
)
from challenge.router._api.export import to_cidr
from challenge.router._api.firewalls import to_cisco, to_nftables, to_nftset
from challenge.router._api.prefixes import shortest_prefixes
from challenge.router._api.readers.listing import Listing, parse, parse_all
from challenge.router._api.values import Rule

RouterRules = _module.RouterRules

__all__ = [
    "Listing",
    "RouterRules",
    "Rule",
    "Verdict",
    "admitted",
    "buddy_group",
    "mean_scanned",
    "minimize",
    "parse",
    "parse_all",
    "shortest_prefixes",
    "to_cidr",
    "to_cisco",
    "to_nftables",
    "to_nftset",
    "verify",
]
