"""Tells a remark, which may be passed over, from a column that changes what an entry means."""

import re

from challenge.router._api.readers.entries import ADDRESS_LIKE

_EXCEPTION = re.compile(r"\b(?:except|exclud|(?:without|but not)\b)", re.IGNORECASE)
_OFF = "not?|false|off|disabled|inactive|minus|expired|removed|revoked"


def _contrary(anywhere: str, as_a_cell: str) -> re.Pattern[str]:
    return re.compile(
        rf"\b(?:{anywhere})|(?:^|[;,\t])[\s\"]*(?:{as_a_cell}|{_OFF})\b", re.IGNORECASE
    )


# By whether the list is one of addresses to deny.
_CONTRARY = {
    False: _contrary(
        r"den(?:y|ied)|reject|forbid|disallow|blocked\b",
        "block|drop|dropped|ban|banned|(?:black|block)list(?:ed)?",
    ),
    True: _contrary(
        r"allow|permit|accept|whitelist|unblock|unban|(?:not|never) (?:block|ban)",
        "pass|ok|trusted",
    ),
}


def takes_back(remark: str, deny: bool) -> bool:
    """Whether it may take the entry back, or a part of it, or add another."""
    return bool(
        _CONTRARY[deny].search(remark) or _EXCEPTION.search(remark) or ADDRESS_LIKE.search(remark)
    )


def is_verdict(cell: str, deny: bool) -> bool:
    """The same for a cell under a heading, where prose that mentions an address is a remark."""
    if len(cell.split()) <= 2 and _CONTRARY[deny].search(cell):
        return True
    exception = _EXCEPTION.search(cell) or re.search(r"\bnot\b|![\s\w:]", cell, re.IGNORECASE)
    return bool(exception and (ADDRESS_LIKE.search(cell) or len(cell.split()) == 1))
