"""The kinds of word that GTP commands take."""

import math
import re

from challenge._core.messages import excerpt
from challenge._core.types import Side
from challenge.records._go_rules import UNSTATED, rules_named

COLOURS = {"b": Side.FIRST, "black": Side.FIRST, "w": Side.SECOND, "white": Side.SECOND}


def side_from(colour: str) -> Side:
    if colour.lower() not in COLOURS:
        raise ValueError(f"syntax error: {excerpt(colour)} is not a colour")
    return COLOURS[colour.lower()]


def rules_from(name: str) -> str:
    """The name as SGF's RU would have it."""
    if rules_named(name) is UNSTATED or not re.fullmatch(r"[\w-]{2,20}", name):
        raise ValueError(
            f"unknown rules {excerpt(name)}: take chinese, japanese, korean, aga or new_zealand"
        )
    return name.upper() if len(name) <= 3 else name.title()


def count_from(text: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text):
        raise ValueError(f"syntax error: {excerpt(text)} is not a count")
    return int(text)


def number_from(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not abs(number) <= 2**31:
        raise ValueError(f"syntax error: {excerpt(text)} is not a number in range")
    return number
