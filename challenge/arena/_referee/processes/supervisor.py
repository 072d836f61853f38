"""The referee's end of a supervisor process. supervisor_main.py says what one does."""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from challenge.arena._errors import EntryError
from challenge.arena._referee.processes.task_clock import TaskClock

_PROGRAM = Path(__file__).with_name("supervisor_main.py")
_WORD = 8


class Supervisor:
    def __init__(self, fork_server: str | None = None, preload: str | None = None) -> None:
        """A fork server can start only itself, and has to have any preloaded library already."""
        self.kind = fork_server, preload is not None
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(None)
        with theirs:
            theirs.settimeout(None)
            # In its own session Ctrl-C does not reach an entry, which would look like a crash.
            self._process = subprocess.Popen(
                [fork_server] if fork_server else [sys.executable, "-I", "-S", str(_PROGRAM)],
                env=None if preload is None else os.environ | {"LD_PRELOAD": preload},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        self.pid = self._process.pid
        self.task_clock = TaskClock(self.pid)

    def start(
        self, command: list[str], variables: dict[str, str], streams: Sequence[int], data_limit: int
    ) -> int:
        """Run a program on these standard streams, and return its process id.

        It gets the folder and the environment that the supervisor was made in, and these variables.
        """
        strings = [str(data_limit), str(len(command)), *command, *map("=".join, variables.items())]
        request = os.fsencode("\0".join(strings) + "\0")
        if request.count(0) > len(strings):
            raise EntryError(f"cannot run {command[0]}: its command has a zero byte")
        message = len(request).to_bytes(_WORD, "big") + request
        if rest := message[socket.send_fds(self._socket, [message], streams) :]:
            self._socket.sendall(rest)
        pid = self._receive()
        if pid < 0:
            raise EntryError(f"cannot run {command[0]}: {os.strerror(-pid)}")
        return pid

    def stop(self) -> int:
        """End the program and all its descendants. Returns its exit code, or minus its signal."""
        self._socket.sendall(b".")
        return os.waitstatus_to_exitcode(self._receive())

    def close(self) -> None:
        with self._socket, contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self.task_clock.close()

    def _receive(self) -> int:
        word = self._socket.recv(_WORD, socket.MSG_WAITALL)
        if len(word) < _WORD:
            raise ChildProcessError("the process that watches over an entry was killed")
        return int.from_bytes(word, "big", signed=True)
