from typing import final

from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove

@final
class Channel:
    inside: int
    outside: int
    received: bytes | None
    def __init__(
        self,
        pipes: tuple[int, int, int],
        request_format: bytes,
        move_length: int,
        time_limit: float,
    ) -> None: ...

def relay(
    board: BaseBoard, moves: list[AnyMove], first: Channel, second: Channel, deadline: float
) -> None: ...
