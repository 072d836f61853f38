"""The CPU time, memory and sleep of a process tree, sampled from outside."""

import contextlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from challenge.arena._referee.processes.process_tree import ProcessStats, descendants
from challenge.arena._referee.processes.task_clock import TaskClock

_LINUX = sys.platform == "linux"
_MEMORY_SAMPLES = 3
# The ends of the names of the kernel functions that wait for a pipe, a child and a signal.
_PIPE_WAITS = "pipe_read", "pipe_wait"
_CHILD_WAITS = "do_wait", "sigsuspend"


class Usage:
    """Follows every process that descends from a supervisor."""

    def __init__(self, supervisor: int, task_clock: TaskClock) -> None:
        self._supervisor = supervisor
        self._tree: dict[int, ProcessStats] = {}
        self._own: dict[int, float] = {}
        self._departed: dict[int, float] = {}
        self._ended = self._last_seen = 0.0
        self._task_clock = task_clock
        self._may_lose_children = False
        self._sampled_before, self._counted_before = 0.0, task_clock.seconds()

    def reset(self) -> None:
        """Count the seconds from now."""
        self.sample()
        self._sampled_before, self._counted_before = (
            self._sampled_seconds(),
            self._task_clock.seconds(),
        )

    def seconds(self) -> float:
        """CPU time. This is quick, and misses only processes that are newer than the sample."""
        seconds = self._sampled_seconds() - self._sampled_before
        # The task clock also runs while a hypervisor has the processor, so it is second choice.
        if self._may_lose_children:
            return max(seconds, self._task_clock.seconds() - self._counted_before)
        return seconds

    def sample(self) -> None:
        """Find new processes, and bring all figures up to date."""
        self._tree = tree = descendants(self._supervisor)
        self._departed.update((pid, own) for pid, own in self._own.items() if pid not in tree)
        for pid in tree:
            self._departed.pop(pid, None)  # One sample missed it as it changed parents.
        self._own = {pid: stats.seconds for pid, stats in tree.items()}
        # Two views of the children that have ended: a parent has none of those it did not wait for.
        reaped = sum(stats.reaped_seconds for stats in tree.values())
        self._ended = max(reaped, sum(self._departed.values()))
        if len(tree) > 1 or any(stats.ignores_children for stats in tree.values()):
            self._may_lose_children = True

    def uses_more_memory_than(self, limit: int) -> bool:
        """Resident bytes at the last sample, with a page that processes share counted once."""
        if sum(stats.memory for stats in self._tree.values()) <= limit:
            return False
        # A process that ends during a sample leaves its share to those that are read after it.
        return len(self._tree) == 1 or all(
            self._proportional_memory() > limit for _ in range(_MEMORY_SAMPLES)
        )

    def has_ended(self, pid: int) -> bool:
        """As of the last sample."""
        return pid not in self._tree or self._tree[pid].has_ended

    def is_asleep(self) -> bool:
        """Whether no thread even wants a processor. One that waits its turn is awake."""
        if not _LINUX:
            # Other systems do not show threads' states, so go by whether any has run.
            before, self._last_seen = self._last_seen, self.seconds()
            return before == self._last_seen
        for thread in self._threads():
            with contextlib.suppress(psutil.Error):
                if psutil.Process(thread).status() == psutil.STATUS_RUNNING:
                    return False
        return True

    def is_reading(self) -> bool:
        """Whether every thread is known to wait for a pipe, or for a child that does."""
        try:
            waits = [Path(f"/proc/{thread}/wchan").read_text() for thread in self._threads()]
        except OSError:
            return False
        names = [wait.partition(".")[0] for wait in waits]
        return bool(names) and all(name.endswith(_PIPE_WAITS + _CHILD_WAITS) for name in names)

    def _sampled_seconds(self) -> float:
        if _LINUX:
            for pid in self._own:
                try:
                    # The clock that clock_getcpuclockid names: all threads, to the nanosecond.
                    self._own[pid] = time.clock_gettime(~pid << 3 | 2)
                except OSError:
                    continue
        return sum(self._own.values()) + self._ended

    def _proportional_memory(self) -> int:
        """The sum of the proportional set sizes (PSS). It walks every page, so it is slow."""
        total = 0
        for pid, stats in self._tree.items():
            try:
                process = psutil.Process(pid)
                if not _borrows_memory(process):
                    total += getattr(process.memory_full_info(), "pss", stats.memory)
            except psutil.AccessDenied:
                total += stats.memory
            except psutil.Error:
                continue
        return total

    def _threads(self) -> Iterator[int]:
        for pid, stats in self._tree.items():
            if not stats.has_ended:
                with contextlib.suppress(psutil.Error):
                    yield from (thread.id for thread in psutil.Process(pid).threads())


def _borrows_memory(process: psutil.Process) -> bool:
    """Between vfork and exec a child shows its parent's pages as its own, and the parent waits."""
    parent = process.parent()
    if not _LINUX or parent is None or parent.memory_info().vms != process.memory_info().vms:
        return False
    threads = (psutil.Process(thread.id) for thread in parent.threads())
    return any(thread.status() == psutil.STATUS_DISK_SLEEP for thread in threads)
