"""What the referee needs of any kind of player."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.types import AnyMove, Side, Size
from challenge.arena._errors import Forfeit
from challenge.arena._referee.processes.context import RunContext
from challenge.records._record import swap_option

OUTPUT_BYTES = 4096


@dataclass(frozen=True)
class PlayerConfig:
    """What a player is started with: its side of one game, and its limits."""

    game: Game
    size: Size
    side: Side
    seed: int
    time_limit: float
    """CPU seconds for the game."""
    storage: int
    memory: int
    """Bytes, beside those of the storage."""
    context: RunContext
    variables: dict[str, str]
    """Added to the environment of a program."""
    tick_rate: float = 1.0
    output_bytes: int = OUTPUT_BYTES
    """How much to keep of what it prints."""
    debug: bool = False
    """Whether a file is built with line numbers and the sanitizers."""
    swap: bool = False

    def board_after(self, moves: Iterable[AnyMove]) -> BaseBoard:
        return self.game.board_after(self.size, moves, **swap_option(self.swap))


class Player(ABC):
    """An entry during one game. Any method but `close` may raise Forfeit."""

    @abstractmethod
    def get_ready(self) -> None:
        """Load, free of charge."""

    @abstractmethod
    def choose(self, moves: Sequence[AnyMove]) -> AnyMove | None:
        """The next move after these, not yet checked against the rules; None to resign."""

    @abstractmethod
    def seconds(self) -> float:
        """The CPU time charged so far."""

    @abstractmethod
    def check_limits(self) -> None:
        """Measure in full what it has used, at the end of the game."""

    @abstractmethod
    def close(self) -> str:
        """Leave nothing running, and return the last that it printed."""


def last_move(game: Game, moves: Sequence[AnyMove]) -> tuple[AnyMove, bool]:
    """The prototype's view of a game: the opponent's move, and newGame."""
    return moves[-1] if moves else game.no_move, len(moves) < 2


def accepted(game: Game, legal: int, *numbers: int) -> AnyMove:
    """The move in a prototype's answer."""
    if not legal:
        raise Forfeit("called a legal move illegal")
    return game.move_from(numbers)
