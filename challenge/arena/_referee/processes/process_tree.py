"""The process tree below a supervisor, and what each process in it has used.

A game needs at least two samples of each entry. psutil finds children by reading every process on
the machine, which costs more than all the moves of a short game, and it does not show ignored
signals. So where Linux lists a process's children, this reads /proc for just those.
"""

import os
import signal
from typing import NamedTuple

import psutil

_LISTS_CHILDREN = os.access("/proc/thread-self/children", os.R_OK)
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_READ_BYTES = 4096
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


class ProcessStats(NamedTuple):
    seconds: float
    reaped_seconds: float
    """Of the children that it has waited for."""
    memory: int
    """Resident bytes."""
    has_ended: bool
    ignores_children: bool = False
    """Whether SIGCHLD is ignored, so that its children end without a trace."""


def lists_children() -> bool:
    return _LISTS_CHILDREN


def descendants(ancestor: int) -> dict[int, ProcessStats]:
    """By process id. Parents are read first, so a child that is just reaped never counts twice."""
    return _from_proc(ancestor) if _LISTS_CHILDREN else _from_psutil(ancestor)


def _from_proc(ancestor: int) -> dict[int, ProcessStats]:
    tree = {}
    pids = _children(ancestor, 1)
    for pid in pids:
        # proc_pid_stat(5) numbers these fields from 3.
        if fields := _read(f"/proc/{pid}/stat").rpartition(b")")[2].split():
            user, system, reaped_user, reaped_system = map(int, fields[11:15])
            threads = int(fields[17])
            tree[pid] = ProcessStats(
                (user + system) / _TICKS_PER_SECOND,
                (reaped_user + reaped_system) / _TICKS_PER_SECOND,
                int(fields[21]) * _PAGE_BYTES,
                fields[0] == b"Z" and threads <= 1,
                bool(int(fields[30]) >> (signal.SIGCHLD - 1) & 1),
            )
            pids += _children(pid, threads)
    return tree


def _children(pid: int, threads: int) -> list[int]:
    try:
        tasks = os.listdir(f"/proc/{pid}/task") if threads > 1 else [str(pid)]  # noqa: PTH208
    except OSError:
        return []
    lists = (_read(f"/proc/{pid}/task/{task}/children") for task in tasks)
    return [int(child) for child in b" ".join(lists).split()]


def _read(path: str) -> bytes:
    """Empty if the process has gone."""
    try:
        file = os.open(path, os.O_RDONLY)  # A file object would double the cost.
        try:
            text = part = os.read(file, _READ_BYTES)
            while len(part) > _READ_BYTES // 2:  # The kernel fills a page with whole numbers.
                text += (part := os.read(file, _READ_BYTES))
            return text
        finally:
            os.close(file)
    except OSError:
        return b""


def _from_psutil(ancestor: int) -> dict[int, ProcessStats]:
    tree = {}
    try:
        processes = psutil.Process(ancestor).children(recursive=True)
    except psutil.Error:
        return {}
    for process in processes:
        try:
            has_ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
            times = process.cpu_times()
            tree[process.pid] = ProcessStats(
                times.user + times.system,
                times.children_user + times.children_system,
                process.memory_info().rss,
                has_ended,
            )
        except psutil.Error:
            continue
    return tree
