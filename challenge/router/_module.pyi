from array import array
from collections.abc import Iterable
from typing import SupportsIndex, final

from _typeshed import WriteableBuffer
from typing_extensions import CapsuleType

from challenge.router._api.values import Rule

PROTOTYPE: CapsuleType
MAX_RULES: int

def RouterRules(
    allowedValues: Iterable[SupportsIndex],
    numAllowedValues: int,
    numBits: int,
    maxRules: int,
    privStorage: WriteableBuffer,
    storageSize: int,
) -> list[Rule]: ...
def merge_ranges(ranges: array[int]) -> tuple[int, int]: ...
def minimize(
    ranges: array[int],
    bits: int,
    only_buddies: bool,
    seconds: float | None,
    nodes: int | None,
    seed: int,
    storage: WriteableBuffer,
) -> list[Rule]: ...
def check(
    rules: Iterable[Rule], ranges: array[int], bits: int, counting: bool
) -> tuple[int | None, list[int]]: ...

@final
class WideSet:
    def __new__(cls, spans: Iterable[tuple[int, int]], bits: int) -> WideSet: ...
    def shortest(self) -> tuple[list[Rule], array[int]]: ...
    def counterexample(self, prefixes: Iterable[tuple[int, int, bool]]) -> int | None: ...

def take_plain(line: str, listed4: list[int | range], listed6: list[int | range]) -> bool: ...
def buddy_group(value: int, chunk: int) -> int: ...
