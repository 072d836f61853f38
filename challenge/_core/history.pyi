from typing_extensions import disjoint_base

from challenge._core.types import Move

@disjoint_base
class History:
    @property
    def moves(self) -> list[Move]: ...
