"""What the games of one run share within one process."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from challenge.arena._errors import Cancelled
from challenge.arena._referee.processes.supervisor import Supervisor

_T = TypeVar("_T")


class RunContext:
    """A pool of supervisors, which are slow to start; finished builds; cancellation."""

    def __init__(self, keeps_supervisors: bool = True) -> None:
        self._keeps_supervisors = keeps_supervisors
        self._closed = False
        self._idle: list[Supervisor] = []
        self._builds: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # Nobody closes the copy that another process gets, so it must keep nothing.
        return RunContext, (False,)

    def check_cancelled(self) -> None:
        if self._closed:
            raise Cancelled

    def built(self, build: Callable[..., _T], *inputs: Hashable) -> _T:
        """`build(*inputs)`. Even to find a build in the cache takes longer than a short game."""
        if (build, inputs) not in self._builds:
            self._builds[build, inputs] = build(*inputs)
        return cast(_T, self._builds[build, inputs])

    def acquire_supervisor(self, fork_server: str | None, preload: str | None) -> Supervisor:
        with self._lock:
            self.check_cancelled()
            for supervisor in reversed(self._idle):
                if supervisor.kind == (fork_server, preload is not None):
                    self._idle.remove(supervisor)
                    return supervisor
        return Supervisor(fork_server, preload)

    def release_supervisor(self, supervisor: Supervisor) -> None:
        with self._lock:
            if self._keeps_supervisors and not self._closed:
                self._idle.append(supervisor)
                return
        supervisor.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        while self._idle:
            self._idle.pop().close()
