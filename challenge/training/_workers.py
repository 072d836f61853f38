"""Where self-play and gates run: on threads, on a Dask cluster, or on the caller's executor."""

import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TypeVar

from challenge._core.binding.calls import search_check
from challenge._core.threads import usable_cores
from challenge.arena._referee.dask_executor import DaskExecutor
from challenge.arena._referee.plan import at_least
from challenge.arena._referee.processes.context import RunContext
from challenge.arena._referee.runner import _BACKLOG

_T = TypeVar("_T")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    backlog: int
    """How many tasks it is handed at a time."""

    def as_they_end(
        self, tasks: Iterable[tuple[int, Callable[[], _T]]]
    ) -> Generator[tuple[int, _T], None, None]:
        """Each task's number and result. Closing the generator cancels those that wait."""
        waiting = iter(tasks)
        running: dict[Future[_T], int] = {}
        try:
            while True:
                for number, task in itertools.islice(waiting, self.backlog - len(running)):
                    running[self.executor.submit(task)] = number
                if not running:
                    return
                done = wait(running, return_when=FIRST_COMPLETED).done
                # A failure is raised only once the good results are kept.
                for future in sorted(done, key=lambda each: each.exception() is not None):
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def open_workers(
    jobs: int | None,
    executor: Executor | None,
    scheduler: str | None,
    notify: Callable[[str], object],
) -> Iterator[Workers]:
    if executor is not None and scheduler is not None:
        raise ValueError("give an executor or a scheduler, not both")
    if jobs is not None:
        jobs = at_least(1, jobs, "jobs")
    if executor is not None:
        yield Workers(executor, jobs or _BACKLOG)
    elif scheduler is not None:
        with DaskExecutor(scheduler, notify) as cluster:
            yield Workers(cluster, jobs or _BACKLOG)
    else:
        # The engines release the GIL, and threads cannot outlive a run that is killed.
        threads, context = jobs or usable_cores(), RunContext()
        with (
            ThreadPoolExecutor(
                threads, "challenge-training", search_check.set, (context.check_cancelled,)
            ) as pool,
            closing(context),  # Before the threads are waited for, so that their searches give up.
        ):
            yield Workers(pool, 2 * threads)
