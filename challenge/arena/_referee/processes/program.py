"""A foreign program that answers lines with lines, kept within an entry's limits."""

import contextlib
import fcntl
import os
import select
import signal
import termios
import time
from collections.abc import Callable

from challenge._core.types import MEGABYTE
from challenge.arena._errors import Crash, Forfeit, out_of_time
from challenge.arena._referee.processes.context import RunContext
from challenge.arena._referee.processes.process_tree import lists_children
from challenge.arena._referee.processes.usage import Usage

_SAMPLE_SECONDS = 0.05
_START_SECONDS = 10.0  # the least that a program gets to load in, free of charge
_SLEEP_GRACE_SECONDS = 1.0
_PIPE_BYTES = 65536
_ABORT_SECONDS = 20.0  # to look up the names and lines of its stack


class Program:
    def __init__(
        self,
        command: list[str],
        variables: dict[str, str],
        *,
        context: RunContext,
        time_limit: float,
        memory: int,
        output_bytes: int,
        is_sanitized: bool,
        is_fork_server: bool,
    ) -> None:
        self.overhead = 0.0
        """CPU seconds that the program has spent for the referee, which are not charged."""
        self.idle_seconds = 0.0
        """How long it has slept since it last printed, with all its input read."""
        self._context = context
        self._time_limit = time_limit
        self._memory = memory
        self._allowance = max(time_limit, _START_SECONDS)
        self._asleep = self._last_seconds = 0.0
        self._exit_code: int | None = None
        self._unread = b""
        self._output, self._output_bytes = bytearray(), output_bytes
        self._bytes_since_sample = 0

        self._supervisor = (
            context.acquire_supervisor(command[0], variables.get("LD_PRELOAD"))
            if is_fork_server and lists_children()
            else context.acquire_supervisor(None, None)
        )
        (stdin, self._requests), (self._replies, stdout) = os.pipe(), os.pipe()
        self._stderr, stderr = os.pipe()
        self._usage = Usage(self._supervisor.pid, self._supervisor.task_clock)
        try:
            # The samples enforce the memory limit. This stops a program that outruns them.
            # AddressSanitizer reserves terabytes.
            data_limit = -1 if is_sanitized else 2 * memory + 2048 * MEGABYTE
            self._pid = self._supervisor.start(
                command, variables, (stdin, stdout, stderr), data_limit
            )
        except BaseException:
            self._supervisor.close()
            self._close_descriptors()
            raise
        finally:
            for stream in (stdin, stdout, stderr):
                os.close(stream)
        os.set_blocking(self._requests, False)
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._poll.register(self._stderr, select.POLLIN)
        self._open_pipes = {self._replies, self._stderr}
        self._next_sample = time.monotonic() + _SAMPLE_SECONDS

    @property
    def output(self) -> str:
        """The last that the program printed."""
        return self._output.decode(errors="replace")

    @property
    def unfinished_line(self) -> bytes:
        return self._unread

    @property
    def pipes(self) -> tuple[int, int, int]:
        """Our ends of its standard streams."""
        return self._requests, self._replies, self._stderr

    @property
    def quiet_until(self) -> float:
        """Until then, on the monotonic clock, another may talk to it through `pipes`."""
        return self._next_sample if self._exit_code is None and not self._unread else 0.0

    def take_over(self, received: bytes) -> None:
        """Another has sent it a line, and has read this much of the answer."""
        self._unread += received

    def is_reading(self) -> bool:
        """Whether it is known to wait for input."""
        return self._usage.is_reading()

    def keep_output(self, data: bytes) -> None:
        self._output += data
        del self._output[: -self._output_bytes]

    def start_clock(self) -> None:
        """The program is ready. From here on all its CPU time counts."""
        self._usage.reset()
        self._allowance = self._time_limit
        self._asleep = 0.0

    def seconds(self) -> float:
        if self._exit_code is None:
            self._last_seconds = max(0.0, self._usage.seconds() - self.overhead)
        return self._last_seconds

    def send(self, line: bytes) -> None:
        """`line` has its end."""
        if self._exit_code is not None:
            return
        self.idle_seconds = 0.0
        try:
            os.write(self._requests, line)
        except BlockingIOError:
            raise Forfeit("does not read its input") from None
        except BrokenPipeError:
            pass  # receive() finds out how it ended.

    def receive(self, check: Callable[[], None] = lambda: None) -> bytes:
        """The next line of standard output. Raises Forfeit if the program breaks a limit first.

        `check` is called now and then during the wait.
        """
        while True:
            if (wait := self._next_sample - time.monotonic()) <= 0:
                self._watch()
                check()
                wait = _SAMPLE_SECONDS
            line, newline, rest = self._unread.partition(b"\n")
            if newline or len(line) > _PIPE_BYTES:
                self._unread = rest
                return line
            if self._replies in self._open_pipes:
                self._read(wait)
            else:
                self._await_end(wait)
                self._check_alive()

    def check_limits(self) -> None:
        """Sample the whole process tree, which costs too much to do after every move."""
        if self._exit_code is not None:
            return
        self._usage.sample()
        if self._usage.uses_more_memory_than(self._memory):
            raise Forfeit(f"used more than {self._memory / MEGABYTE:.0f} MB of memory")
        if self.seconds() > self._allowance:
            raise out_of_time(self._allowance)

    def abort(self) -> None:
        """End it by SIGABRT, and wait for its last words."""
        if self._exit_code is None:
            os.kill(self._pid, signal.SIGABRT)
            self.close(_ABORT_SECONDS)

    def close(self, patience: float = 0.0) -> None:
        """End the program and all that it started, after waiting this long for it to quit."""
        if self._exit_code is not None:
            return
        self._exit_code = -signal.SIGKILL
        try:
            self._await_end(patience)
            self._exit_code = self._supervisor.stop()
            for _ in range(16):  # Enough to empty the largest pipe.
                if self._open_pipes:
                    self._read(0)
        except (ChildProcessError, ConnectionError):
            # The supervisor was killed, so ending the program is left to us.
            with contextlib.suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
            self._supervisor.close()
        except BaseException:
            self._supervisor.close()
            raise
        else:
            self._context.release_supervisor(self._supervisor)
        finally:
            self._close_descriptors()

    def _watch(self) -> None:
        self._context.check_cancelled()
        self.check_limits()
        self._check_alive()
        # Sleep is sampled, not read off the wall clock, which on a busy machine would count
        # waiting for a processor too. Waiting for us to empty a pipe is not sleep either.
        is_idle = False
        if self._usage.is_asleep():
            self._read(0)
            if b"\n" not in self._unread and self._bytes_since_sample < _PIPE_BYTES // 2:
                self._asleep += _SAMPLE_SECONDS
                is_idle = not self._bytes_since_sample and self._has_read_its_input()
        self.idle_seconds = self.idle_seconds + _SAMPLE_SECONDS if is_idle else 0.0
        if self._asleep > self._allowance + _SLEEP_GRACE_SECONDS:
            raise Forfeit(f"ran out of time: it slept or waited for over {self._allowance:g} s")
        self._bytes_since_sample = 0
        self._next_sample = time.monotonic() + _SAMPLE_SECONDS

    def _has_read_its_input(self) -> bool:
        return not any(fcntl.ioctl(self._requests, termios.FIONREAD, bytes(4)))

    def _check_alive(self) -> None:
        if not self._usage.has_ended(self._pid):
            return
        self._read(0)
        if b"\n" in self._unread:
            return  # Its last words come first.
        self.check_limits()
        self.close()
        self.keep_output(self._unread)
        assert self._exit_code is not None
        if self._exit_code >= 0:
            raise Forfeit(f"exited with status {self._exit_code}")
        name = f"signal {-self._exit_code}"
        with contextlib.suppress(ValueError):
            name = signal.Signals(-self._exit_code).name
        raise Crash(f"crashed with {name} ({signal.strsignal(-self._exit_code)})")

    def _await_end(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._usage.sample()
            if self._usage.has_ended(self._pid):
                return
            self._read(0.001)

    def _read(self, wait: float) -> None:
        for pipe, _ in self._poll.poll(wait * 1000):
            data = os.read(pipe, _PIPE_BYTES)
            self._bytes_since_sample += len(data)
            if not data:
                self._poll.unregister(pipe)
                self._open_pipes.remove(pipe)
            elif pipe == self._replies:
                self._unread += data
            else:
                self.keep_output(data)

    def _close_descriptors(self) -> None:
        for pipe in (self._requests, self._replies, self._stderr):
            os.close(pipe)
