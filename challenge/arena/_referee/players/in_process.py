"""Players that are called in the referee's thread."""

import operator
import reprlib
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from challenge._core.binding.calls import search_check
from challenge._core.types import AnyMove
from challenge.arena._entries.entry import Agent
from challenge.arena._errors import Cancelled, Forfeit, out_of_time
from challenge.arena._referee.players.foreign import quoted
from challenge.arena._referee.players.player import Player, PlayerConfig

_Answer = TypeVar("_Answer")


class ThreadPlayer(Player):
    """It is charged its thread's CPU time. Only a search of this package can be cut short."""

    def __init__(self, config: PlayerConfig) -> None:
        self._config = config
        self._seconds = self._called_at = 0.0

    def seconds(self) -> float:
        return self._seconds

    def check_limits(self) -> None:
        """Its memory is the caller's, and its time was checked after each move."""

    def close(self) -> str:
        return ""

    def _timed(self, function: Callable[..., _Answer], *arguments: Any) -> _Answer:
        outer_check = search_check.set(self._check_search)
        self._called_at = time.thread_time()
        try:
            return function(*arguments)
        finally:
            self._seconds += time.thread_time() - self._called_at
            search_check.reset(outer_check)

    def _check_search(self) -> None:
        self._config.context.check_cancelled()
        if self._seconds + time.thread_time() - self._called_at > self._config.time_limit:
            raise out_of_time(self._config.time_limit)


class FunctionPlayer(ThreadPlayer):
    """A function from a board to a move."""

    def __init__(self, function: Callable[[Any], AnyMove], config: PlayerConfig) -> None:
        super().__init__(config)
        self._function = function
        self._board = config.board_after([])
        self._moves_known = 0

    def get_ready(self) -> None:
        """It has nothing to load."""

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove:
        for move in moves[self._moves_known :]:
            self._board.push(move)
        self._moves_known = len(moves)
        return self._timed(self._function, self._board.copy())


class AgentPlayer(FunctionPlayer):
    """The user's function, whose exception or malformed answer costs it the game."""

    def __init__(self, agent: Agent, config: PlayerConfig) -> None:
        super().__init__(agent.choose, config)
        self._traceback = ""

    def choose(self, moves: Sequence[AnyMove]) -> AnyMove:
        try:
            answer: Any = super().choose(moves)
        except (Forfeit, Cancelled):
            raise
        except (Exception, SystemExit) as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals is globals():
                frames = frames.tb_next
            self._traceback = "".join(traceback.format_exception(type(error), error, frames))
            reason = f"raised {type(error).__name__}: {error}".removesuffix(": ")
            raise Forfeit(quoted(reason.encode(errors="replace"))) from None
        game = self._config.game
        try:
            numbers = [operator.index(number) for number in game.move_numbers(answer)]
        except TypeError:
            numbers = []
        if len(numbers) != len(game.move_numbers(game.no_move)):
            raise Forfeit(f"gave a malformed answer: {reprlib.repr(answer)}")
        return game.move_from(numbers)

    def close(self) -> str:
        return self._traceback
