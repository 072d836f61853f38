"""A reader yields an error in place of a bad game, and goes on. One that it raises ends all."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from challenge._core.messages import errors_from, excerpt
from challenge.records._source import Window

Item = TypeVar("Item")

_PIECE_OF_A_GAME = r"(?m)(?<![A-Za-z])(?:A?[BW]|GM|SZ|KM|HA|BO)\s{0,9}\[|^(?:[a-h][1-8] ?){3,}$"


class StrayTextError(ValueError):
    """A fault between games. It takes no game's number, and may belong to either neighbour."""


def attempt(place: str, function: Callable[..., Item], *arguments: Any) -> Item | ValueError:
    """The function's result, or its error with this place before the message."""
    try:
        return function(*arguments)
    except ValueError as error:
        return placed(place, error)


def placed(place: str, error: ValueError) -> ValueError:
    if not place:
        return error
    try:
        with errors_from(place):
            raise error
    except ValueError:
        return error


def are_several(items: Iterable[Item]) -> tuple[bool, Iterator[Item]]:
    """Whether there is more than one, and the same items. A file's only game needs no number."""
    rest = iter(items)
    first = list(itertools.islice(rest, 2))
    is_several = len(first) > 1 and not any(isinstance(each, StrayTextError) for each in first)
    return is_several, itertools.chain(first, rest)


def stray_text(window: Window, stop: int, *, has_columns: bool = False) -> Iterator[ValueError]:
    """Prose around the games of a file is skipped, but a stray ) must not turn moves into prose.

    Only beside games of Connect Four can a number be moves.
    """
    piece = re.compile(_PIECE_OF_A_GAME + "|^[1-7]{4,}$" * has_columns)
    if match := piece.search(window.text, window.position, stop):
        line = window.line + window.text.count("\n", window.position, match.start())
        found = excerpt(window.text[match.start() : stop])
        yield StrayTextError(f"line {line}: {found!r} stands outside any game's brackets")
