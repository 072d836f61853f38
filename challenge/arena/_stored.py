"""What all the stored JSON shares: its version, and checks on values read back."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from challenge.records._text import decode, read_bytes, write_text

FORMAT = 1
MAX_BYTES = 1 << 30

_T = TypeVar("_T")


def typed(value: object, kind: type[_T]) -> _T:
    if type(value) is not kind:
        raise ValueError(f"expected {kind.__name__}, found {value!r:.40}")
    return value


def number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f"expected a number, found {value!r:.40}")
    return float(value)


def check_format(data: dict[str, Any], newest: int = FORMAT) -> None:
    if typed(typed(data, dict)["format"], int) > newest:
        raise ValueError(f"format {data['format']} is from a newer release of challenge")


@contextmanager
def reading(place: object) -> Iterator[None]:
    """Turn whatever ill-formed JSON causes into a ValueError that names its place."""
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{place}: the key {error} is missing") from None
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{place}: {error}") from None


@contextmanager
def versioned_json(path: Path, newest: int = FORMAT) -> Iterator[dict[str, Any]]:
    """A file's object, if its format is known. Faults found in the block name the file."""
    with reading(path):
        data = read_json(path)
        check_format(data, newest)
        yield data


def as_json(data: dict[str, Any]) -> dict[str, Any]:
    """As it would be read back, with lists for tuples."""
    return typed(json.loads(json.dumps(data)), dict)


def read_log(path: Path) -> bytes:
    return read_bytes(path, MAX_BYTES)


def read_json(path: Path) -> Any:
    """As an editor or a shell's redirection may have saved it."""
    return json.loads(decode(read_log(path)))


def write_json(path: Path, data: object) -> None:
    """Replace the file in one step, so that a crash leaves the old one or the new one."""
    write_text(path, json.dumps(data) + "\n")
