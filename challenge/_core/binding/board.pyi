import os
from collections.abc import Callable
from typing import Literal, final

from _typeshed import WriteableBuffer
from typing_extensions import Self, disjoint_base

from challenge._core.binding.calls import CheckedWeights
from challenge._core.types import AnyMove, RootMove, Solution, SolveProgress

@disjoint_base
class BoardBinding:
    @property
    def moves(self) -> list[AnyMove]: ...
    def perft(self, depth: int) -> int: ...
    def playouts(self, count: int, *, seed: int | None = None) -> tuple[int, int, int]: ...

@final
class Report:
    def __new__(cls, board: BoardBinding) -> Self: ...
    @property
    def move(self) -> AnyMove: ...
    @property
    def value(self) -> float | None: ...
    @property
    def scale(self) -> Literal["outcome", "score", "heuristic"] | None: ...
    @property
    def exact(self) -> bool: ...
    @property
    def nodes(self) -> int: ...
    @property
    def line(self) -> tuple[AnyMove, ...]: ...
    @property
    def root_moves(self) -> list[RootMove]: ...
    @property
    def choice(self) -> RootMove | None: ...
    @property
    def visits(self) -> int: ...
    @property
    def owners(self) -> list[float]: ...

def default_nodes(board: BoardBinding) -> int: ...
def check_weights(
    board: BoardBinding, name: str, data: bytes, storage_size: int
) -> CheckedWeights: ...
def search(
    board: BoardBinding,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int = 0,
    storage: WriteableBuffer | None = None,
    weights: str | os.PathLike[str] | bytes | None = None,
    explore: bool = False,
    explain: bool = False,
    watch: Callable[[Report], object] | None = None,
) -> Report: ...
def solve(
    board: BoardBinding,
    storage: WriteableBuffer,
    seconds: float | None,
    progress: Callable[[SolveProgress], object] | None,
) -> Solution: ...
