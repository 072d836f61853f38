"""The supervisor, a child subreaper: it starts one program at a time, and ends its process tree.

It is a process of its own so that it can still do that when the referee has been killed, which
it sees as the end of its standard input, a socket. It needs only the standard library.

    referee                                         supervisor
    length and three descriptors, then a request -> starts the process
                                                 <- its id, or minus an errno
    one byte, or the end of the stream           -> kills it and its descendants
                                                 <- its wait status

A request is strings that each end in a zero byte: the limit on the program's data, how many words
its command has, those words, and then NAME=VALUE for its environment.
"""

# ruff: noqa: PTH123, PTH208 (pathlib would be a third of a supervisor's time to start)
import contextlib
import ctypes
import os
import resource
import signal
import socket
import sys

_WORD = 8
_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    if sys.platform == "linux":
        # Orphans now become our children, so not even a daemon gets away.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    referee = socket.socket(fileno=0)
    environment = dict(os.environb)
    with contextlib.suppress(ConnectionError, EOFError):
        while True:
            _serve(referee, environment)


def _serve(referee: socket.socket, environment: dict[bytes, bytes]) -> None:
    length, streams, _, _ = socket.recv_fds(referee, _WORD, 3)
    if not length:
        raise EOFError
    request = referee.recv(int.from_bytes(length, "big"), socket.MSG_WAITALL)
    data_limit, count, *strings = request.split(b"\0")[:-1]
    command, settings = strings[: int(count)], strings[int(count) :]
    variables = dict(setting.partition(b"=")[::2] for setting in settings)
    try:
        child = _spawn(command, environment | variables, streams)
    except OSError as error:
        referee.sendall((-(error.errno or 1)).to_bytes(_WORD, "big", signed=True))
        return
    try:
        _confine(child, int(data_limit))
        referee.sendall(child.to_bytes(_WORD, "big"))
        referee.recv(1)
    finally:
        status = _end_all(child)
    referee.sendall(status.to_bytes(_WORD, "big"))


def _spawn(command: list[bytes], environment: dict[bytes, bytes], streams: list[int]) -> int:
    try:
        for stream in streams:
            os.set_inheritable(stream, False)
        return os.posix_spawn(
            command[0],
            command,
            environment,
            file_actions=[(os.POSIX_SPAWN_DUP2, old, new) for new, old in enumerate(streams)],
            setpgroup=0,
            setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
        )
    finally:
        for stream in streams:
            os.close(stream)


def _confine(child: int, data_limit: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(OSError, ValueError, OverflowError):  # It is lower already.
            resource.prlimit(child, resource.RLIMIT_DATA, (data_limit, data_limit))
        with contextlib.suppress(OSError), open(f"/proc/{child}/oom_score_adj", "wb", 0) as score:
            score.write(b"1000")  # If memory runs out, the entry goes first.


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
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(pid))
    return children


if __name__ == "__main__":
    main()
