"""Kinds of value that several subcommands take."""

import argparse
import re

from challenge._core.types import MEGABYTE

_UNITS = {"": 1, "k": 1024, "m": MEGABYTE, "g": 1024 * MEGABYTE}


def byte_count(text: str) -> int:
    match = re.fullmatch(r"(\d+)\s*([kmg]?)i?b?", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 4194304, 4M or 1G")
    return int(match[1]) * _UNITS[match[2]]
