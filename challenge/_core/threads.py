"""How many threads a solver is given."""

import operator
import os

_MOST = 64  # MAX_WORKERS in search/abdada.pxd


def check_threads(threads: int) -> int:
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    return min(operator.index(threads), _MOST)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
