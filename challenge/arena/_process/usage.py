"""What a process and its descendants use, seen from outside."""

import contextlib
import sys
import time

import psutil

_LINUX = sys.platform == "linux"


class Usage:
    """Follows every process that descends from a warden. Make it before the warden starts one."""

    def __init__(self, warden: int) -> None:
        self._warden = warden
        self._examined = set(psutil.pids())
        self._members: dict[int, psutil.Process] = {}  # parents before their children
        self._own: dict[int, float] = {}
        self._reaped = 0.0
        self._last_seen = 0.0
        self.memory = 0
        """Resident bytes, at the last survey."""

    def seconds(self) -> float:
        """CPU time. This is quick, and misses only processes that are newer than the survey."""
        if _LINUX:
            for pid in self._own:
                with contextlib.suppress(OSError):
                    # The clock that clock_getcpuclockid names: all threads, to the nanosecond.
                    self._own[pid] = time.clock_gettime(~pid << 3 | 2)
        return sum(self._own.values()) + self._reaped

    def survey(self) -> None:
        """Find new processes, and bring all figures up to date."""
        self._adopt_newcomers()
        self._own, self._reaped, self.memory = {}, 0.0, 0
        for pid, process in list(self._members.items()):
            try:
                times, memory = process.cpu_times(), process.memory_info()
            except psutil.Error:
                # Its time has passed to the parent that reaped it.
                del self._members[pid]
                continue
            self._own[pid] = times.user + times.system
            self._reaped += times.children_user + times.children_system
            self.memory += memory.rss

    def has_ended(self, pid: int) -> bool:
        try:
            process = self._members[pid]
            return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        except (KeyError, psutil.Error):
            return True

    def is_asleep(self) -> bool:
        """Whether no thread even wants a processor. One that waits its turn is awake."""
        if not _LINUX:
            # Other systems do not show threads' states, so go by whether any has run.
            before, self._last_seen = self._last_seen, self.seconds()
            return before == self._last_seen
        for process in self._members.values():
            with contextlib.suppress(psutil.Error):
                for thread in process.threads():
                    if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                        return False
        return True

    def _adopt_newcomers(self) -> None:
        pids = set(psutil.pids())
        newcomers = []
        for pid in pids - self._examined:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                newcomers.append((process, process.ppid()))
        self._examined = pids
        while ours := [
            process
            for process, parent in newcomers
            if process.pid not in self._members
            and (parent == self._warden or parent in self._members)
        ]:
            self._members.update((process.pid, process) for process in ours)
