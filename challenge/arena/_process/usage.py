"""What a process and its descendants use, seen from outside."""

import contextlib
import sys
import time

import psutil

from challenge.arena._process.census import Member, descendants

_LINUX = sys.platform == "linux"


class Usage:
    """Follows every process that descends from a warden."""

    def __init__(self, warden: int) -> None:
        self._warden = warden
        self._members: dict[int, Member] = {}
        self._own: dict[int, float] = {}
        self._reaped = 0.0
        self._last_seen = 0.0
        self.memory = 0
        """Resident bytes, at the last survey."""

    def seconds(self) -> float:
        """CPU time. This is quick, and misses only processes that are newer than the survey."""
        if _LINUX:
            for pid in self._own:
                try:
                    # The clock that clock_getcpuclockid names: all threads, to the nanosecond.
                    self._own[pid] = time.clock_gettime(~pid << 3 | 2)
                except OSError:
                    continue
        return sum(self._own.values()) + self._reaped

    def survey(self) -> None:
        """Find new processes, and bring all figures up to date."""
        self._members = members = descendants(self._warden)
        self._own = {pid: member.seconds for pid, member in members.items()}
        self._reaped = sum(member.reaped_seconds for member in members.values())
        self.memory = sum(member.memory for member in members.values())

    def has_ended(self, pid: int) -> bool:
        """As of the last survey."""
        return pid not in self._members or self._members[pid].has_ended

    def is_asleep(self) -> bool:
        """Whether no thread even wants a processor. One that waits its turn is awake."""
        if not _LINUX:
            # Other systems do not show threads' states, so go by whether any has run.
            before, self._last_seen = self._last_seen, self.seconds()
            return before == self._last_seen
        for pid in self._members:
            with contextlib.suppress(psutil.Error):
                for thread in psutil.Process(pid).threads():
                    if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                        return False
        return True
