"""Time management: a player's clock, with Canadian byo-yomi, and each move's share of it.

A GTP clock counts wall time, but the engine counts its own CPU time, which runs slower on a busy
machine. So the allowance shrinks with the share of the CPU that the last moves got, and an alarm
ends a search that is late all the same.
"""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from challenge._core.board.protocol import BaseBoard
from challenge._core.levels import Level
from challenge._core.types import AnyMove
from challenge._opponent import Opponent

_LAG_SECONDS = 0.15
"""Kept back for the controller's own delays, and for a search to notice its alarm."""
_LEAST_SECONDS = 0.001
_EMERGENCY_LEVEL = Level(nodes=20)


@dataclass
class Clock:
    """Main time, then Canadian byo-yomi: `period` seconds for every `stones` moves."""

    left: float
    period: float = 0.0
    stones: int = 0
    stones_left: int = 0
    """The moves to make in the time left; 0 in main time."""
    counts_periods: bool = False
    """Whether time_left gives the periods left, in place of the stones."""

    def allowance(self, moves_to_come: int) -> tuple[float, float]:
        """The seconds to aim at for this move, and the most that it may take."""
        left = self.left
        if self.stones_left:
            aim = left / self.stones_left
        else:
            overtime = self.period / self.stones if self.stones else 0.0
            aim, left = left / moves_to_come + overtime, left + overtime
        most = min(2 * aim, max(0.9 * left - _LAG_SECONDS, 0.3 * left))
        return min(0.9 * aim, 0.8 * most), most

    def spend(self, seconds: float) -> None:
        """Keep time for a controller that sends no time_left."""
        self.left -= seconds
        if not self.stones_left and self.left <= 0 and self.stones:
            self.left, self.stones_left = self.left + self.period, self.stones
        if self.stones_left:
            self.stones_left -= 1
            if not self.stones_left:
                self.left, self.stones_left = self.period, self.stones
        self.left = max(self.left, 0.0)


class _LateError(Exception):
    pass


class TimeManager:
    def __init__(self) -> None:
        self.cpu_share = 1.0

    def choose(self, opponent: Opponent, board: BaseBoard, aim: float, most: float) -> AnyMove:
        """A move in about `aim` seconds of wall time. The level's own limits still hold."""
        seconds = min(aim * self.cpu_share, opponent.level.seconds or aim)
        if seconds < _LEAST_SECONDS:
            return opponent.choose(board, _EMERGENCY_LEVEL)
        wall, cpu = time.monotonic(), time.thread_time()
        try:
            with _alarm(most):
                return opponent.choose(board, replace(opponent.level, seconds=seconds))
        except _LateError:
            return opponent.choose(board, _EMERGENCY_LEVEL)
        finally:
            wall, cpu = time.monotonic() - wall, time.thread_time() - cpu
            # A shorter move fits in one of the scheduler's slices, and shows nothing.
            if wall > 0.02:
                share = min(1.0, cpu / wall)
                self.cpu_share = max(0.05, min(share, (share + self.cpu_share) / 2))


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _LateError

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
