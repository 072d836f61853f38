"""The warden's program: it starts one process at a time, and later ends all that came of it.

It is a process of its own so that it can still do that when the referee has been killed, which
it sees as the end of its standard input, a socket. It needs only the standard library.

    referee                                         warden
    length and three descriptors, then a request -> starts the process
                                                 <- its id
    one byte, or the end of the stream           -> kills it and its descendants
                                                 <- its wait status
"""

import contextlib
import ctypes
import marshal
import os
import resource
import signal
import socket
import sys
from pathlib import Path
from typing import NoReturn

_WORD = 8
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_prctl = getattr(ctypes.CDLL(None), "prctl", lambda *_: 0)  # Only Linux has it.


def main() -> None:
    # Orphans now become our children, so not even a daemon gets away.
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    referee = socket.socket(fileno=0)
    with contextlib.suppress(ConnectionError, EOFError):
        while True:
            _serve(referee)


def _serve(referee: socket.socket) -> None:
    length, streams, _, _ = socket.recv_fds(referee, _WORD, 3)
    if not length:
        raise EOFError
    request = marshal.loads(referee.recv(int.from_bytes(length, "big"), socket.MSG_WAITALL))
    child = os.fork()
    if child == 0:
        _become(streams, *request)
    try:
        for stream in streams:
            os.close(stream)
        referee.sendall(child.to_bytes(_WORD, "big"))
        referee.recv(1)
    finally:
        status = _end_all(child)
    referee.sendall(status.to_bytes(_WORD, "big"))


def _become(
    streams: list[int], command: list[str], environment: dict[str, str], folder: str, data: int
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OverflowError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (data, data))
        with contextlib.suppress(OSError):  # If memory runs out, the entry goes first.
            os.write(os.open("/proc/self/oom_score_adj", os.O_WRONLY), b"1000")
        os.chdir(folder)
        os.execve(command[0], command, environment)
    except OSError as error:
        os.write(2, os.fsencode(f"{command[0]}: {error.strerror}\n"))
    finally:
        os._exit(127)


def _end_all(child: int) -> int:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for orphan in _children():
                    os.kill(orphan, signal.SIGKILL)
                    os.waitpid(orphan, 0)
    return status


def _children() -> list[int]:
    children = []
    for stat in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(stat.name))
    return children


if __name__ == "__main__":
    main()
